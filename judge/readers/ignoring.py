"""Leave files, keys, sections and text out on purpose, and count what was left out."""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from judge.documents import Document, Ignored, Link, Segment, Span, covered_length, masked, shifted
from judge.problems import InputError
from judge.readers.patterns import Pattern
from judge.readers.units import units_of, with_units
from judge.windows.alignment import align
from judge.windows.structure import Structure, structures

log = logging.getLogger(__name__)

_HTML_HEADING = re.compile(r"h(?P<level>[1-6])\[\d+\]")
_ANDROID_KIND = re.compile(r"\A(?:array|plurals)/")
_HEADING_ID = re.compile(r"\{(?:#|/\*)\s?(?P<id>[\w.-]+)")


def leave_out(
    documents: Sequence[Document], patterns: Sequence[Pattern], unread: Collection[str] = ()
) -> list[Document]:
    """Each document that is left says what the whole input lost. `unread` are the files that a reader passed over."""
    counts = {count.pattern: count for count in documents[0].ignored}
    for pattern in (each for each in patterns if each.written not in counts):
        files = {file for file in unread if pattern.names_file(file, file.removesuffix(PurePath(file).suffix))}
        parts = characters = 0
        kept = []
        for document in documents:
            rest, lost = _rest_of(document, pattern)
            if rest is None or (lost and not rest.source.strip()):
                files.add(document.file or document.id)
            else:
                kept.append(rest)
                parts += len(lost)
                characters += sum(end - start for start, end in lost)
        if not kept:
            raise InputError(f"--ignore {pattern.written}: this leaves nothing to judge.")
        if not files and not parts:
            log.warning("--ignore %s: no file, key, heading or text matches it.", pattern.written)
        counts[pattern.written] = Ignored(pattern.written, len(files), parts, characters)
        documents = kept
    return [replace(document, ignored=tuple(counts.values())) for document in documents]


def _rest_of(document: Document, pattern: Pattern) -> tuple[Document | None, list[Span]]:
    """With the stretches of its source that it lost."""
    suffix = PurePath(document.file).suffix
    paths = document.file, document.doc, document.doc + suffix, f"{document.doc}.{document.source_lang}{suffix}"
    if pattern.names_file(*paths):
        return None, []
    if not pattern.applies_to(*paths):
        # Its "#" may be part of a name, as in "C# notes".
        pattern = Pattern(pattern.written, "", pattern.written, None)
    source, _ = structures(document)
    spans = list(_sections(list(_headings(document, source)), pattern, len(document.source)))
    if document.segments:
        lost = {each.id: each.source for each in document.segments if _is_named(each, document, pattern, spans)}
        if not lost:
            return document, []
        return with_units(document, [unit for unit in units_of(document) if unit.id not in lost]), list(lost.values())
    if regex := pattern.regex:
        sentences = [(piece.start, piece.end) for piece in source.pieces(document.source_lang)]
        spans = [span for span in sentences if regex.search(document.source[slice(*span)].strip())]
        spans = _with_merged(document, spans) if spans else []
    return _without(document, spans) if spans else document, spans


def _with_merged(document: Document, sentences: Sequence[Span]) -> list[Span]:
    """Those that the translation has merged with one of them go too."""
    links = align(document, "simplemma").links
    translated = [link.source for link in links if link.target[0] < link.target[1]]
    merged = [span for span in translated if covered_length(span, sentences)]
    return sorted([*merged, *(span for span in sentences if not covered_length(span, merged))])


def _is_named(segment: Segment, document: Document, pattern: Pattern, sections: Sequence[Span]) -> bool:
    if pattern.regex:
        return pattern.regex.search(document.source[slice(*segment.source)]) is not None
    # A page's attributes follow all its blocks.
    is_in_section = "@" not in segment.id and covered_length(segment.source, sections) > 0
    return is_in_section or pattern.names(segment.id, segment.key, _ANDROID_KIND.sub("", segment.id))


@dataclass(frozen=True, slots=True)
class _Heading:
    start: int
    level: int
    names: tuple[str, ...]


def _headings(document: Document, source: Structure) -> Iterator[_Heading]:
    for segment in document.segments:
        if heading := _HTML_HEADING.fullmatch(segment.id):
            yield _Heading(segment.source[0], int(heading["level"]), (source.text[slice(*segment.source)],))
    for block in source.blocks:
        if block.kind == "heading":
            written = source.text[block.start : block.end].partition("\n")[0]
            marks = [mark for mark in source.marks_in((block.start, block.end)) if mark.kind != "inline"]
            shown = masked(written, (shifted(mark.span, -block.start) for mark in marks))
            title = " ".join(re.sub(r"[`*]", "", shown).strip("#").split())
            slug = "-".join(re.sub(r"[^\w -]", "", title).split())
            yield _Heading(block.start, block.size, (title, slug, *_HEADING_ID.findall(written)))


def _sections(headings: Sequence[_Heading], pattern: Pattern, length: int) -> Iterator[Span]:
    """From each named heading to the next that is not below it."""
    opening = None
    for heading in headings:
        if opening and heading.level <= opening.level:
            yield opening.start, heading.start
            opening = None
        if not opening and pattern.names(*heading.names):
            opening = heading
    if opening:
        yield opening.start, length


def _without(document: Document, spans: Sequence[Span]) -> Document:
    reference = document.reference and _without_counterparts(replace(document, translation=document.reference), spans)
    translation = _without_counterparts(document, spans)
    return replace(document, source=_cut(document.source, spans), translation=translation, reference=reference)


def _without_counterparts(document: Document, spans: Sequence[Span]) -> str:
    """The translation without what renders these stretches of the source, or was added inside them."""

    def is_inside(link: Link) -> bool:
        start, end = link.source
        if start == end:
            return covered_length((start - 1, start), spans) > 0
        return 2 * covered_length(link.source, spans) > end - start

    links = align(document, "simplemma").links
    return _cut(document.translation, [link.target for link in links if is_inside(link)])


def _cut(text: str, spans: Sequence[Span]) -> str:
    """Line ends stay, so that errors keep their line numbers."""
    parts = []
    position = 0
    for start, end in spans:
        parts += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end
    return "".join([*parts, text[position:]])
