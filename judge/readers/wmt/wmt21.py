"""The SGML of the WMT21 Terminology task: tokenised segments with `<term>` tags."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import line_at, read_text
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

# These files are not well-formed XML: `&` and `<` stand bare in the text. So only the known tags are tags.
_TAG = re.compile(
    r'<(?P<name>/?(?:srcset|refset|tstset|doc|seg|term))\b(?P<attributes>(?:[^>"]|"[^"]*")*+)>', re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"(\w+)\s*=\s*(?:\"([^\"]*)\"|'([^']*)')")
# What these files state in the place of a language that they leave open.
_ANY_LANGUAGE = "any"


@dataclass(frozen=True, slots=True)
class TaggedTerm:
    """Tokens `start` to `end` of a segment, and the renderings that the terminology allows there."""

    start: int
    end: int
    source: str
    renderings: tuple[str, ...]
    inflected: bool


@dataclass(frozen=True, slots=True)
class TaggedSegment:
    tokens: tuple[str, ...]
    terms: tuple[TaggedTerm, ...]


@dataclass(frozen=True, slots=True)
class TaggedFile:
    """`segments` is keyed by document and segment id. `attributes` are those of the set and its first document."""

    segments: dict[tuple[str, str], TaggedSegment]
    attributes: dict[str, str]


@dataclass(frozen=True, slots=True)
class _OpenTerm:
    start: int
    attributes: dict[str, str]


@dataclass(frozen=True, slots=True)
class _OpenSegment:
    id: str
    tokens: list[str] = field(default_factory=list)
    terms: list[TaggedTerm] = field(default_factory=list)


class _SgmlParser:
    def __init__(self, text: str, path: Path) -> None:
        self._text = text
        self._path = path
        self._position = 0
        self._file = TaggedFile({}, {})
        self._doc = ""
        self._segment: _OpenSegment | None = None
        self._open_terms: list[_OpenTerm] = []

    def parse(self) -> TaggedFile:
        for tag in _TAG.finditer(self._text):
            if self._segment:
                self._segment.tokens.extend(html.unescape(self._text[self._position : tag.start()]).split())
            self._position = tag.end()
            attributes = _attributes(tag["attributes"])
            match tag["name"].lower():
                case "seg":
                    self._open_segment(attributes.get("id", ""))
                case "/seg":
                    self._close_segment()
                case "term":
                    self._open_term(attributes)
                case "/term":
                    self._close_term()
                case _:
                    self._doc = attributes.get("docid", self._doc)
                    for key, value in attributes.items():
                        self._file.attributes.setdefault(key, value)
        if self._segment:
            raise self._fault("a segment is not closed")
        if not self._file.segments:
            raise self._fault("no <seg> elements")
        return self._file

    def _open_segment(self, id: str) -> None:
        if self._segment or (self._doc, id) in self._file.segments:
            raise self._fault("a segment is repeated, or the one before it is not closed")
        self._segment = _OpenSegment(id)

    def _close_segment(self) -> None:
        segment = self._segment
        if segment is None or self._open_terms:
            raise self._fault("the <seg> and <term> tags do not pair up")
        terms = sorted(segment.terms, key=lambda term: term.start)
        self._file.segments[self._doc, segment.id] = TaggedSegment(tuple(segment.tokens), tuple(terms))
        self._segment = None

    def _open_term(self, attributes: dict[str, str]) -> None:
        start = len(self._segment.tokens) if self._segment else 0
        self._open_terms.append(_OpenTerm(start, attributes))

    def _close_term(self) -> None:
        if not self._open_terms:
            raise self._fault("</term> closes nothing")
        opened = self._open_terms.pop()
        if self._segment is None:
            return
        renderings = [rendering.strip() for rendering in opened.attributes.get("tgt", "").split("|")]
        term = TaggedTerm(
            start=opened.start,
            end=len(self._segment.tokens),
            source=opened.attributes.get("src", ""),
            renderings=tuple(filter(None, renderings)),
            inflected="tgt_lemma" in opened.attributes.get("type", ""),
        )
        self._segment.terms.append(term)

    def _fault(self, cause: str) -> InputError:
        return InputError(f"{self._path}, line {line_at(self._text, self._position)}: {cause}.")


def _attributes(text: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(text)
    return {key.lower(): html.unescape(double_quoted or single_quoted) for key, double_quoted, single_quoted in found}


def parse(path: Path, encoding: str | None = None) -> TaggedFile:
    return _SgmlParser(read_text(path, encoding), path).parse()


def parallel(path: Path, other: Path, encoding: str | None) -> tuple[TaggedFile, TaggedFile]:
    """Two files, which must have the same segments."""
    first = parse(path, encoding)
    second = parse(other, encoding)
    if unmatched := first.segments.keys() ^ second.segments.keys():
        doc, id = min(unmatched)
        raise InputError(f"{path} and {other} differ: only one has segment {id} of document {doc}.")
    return first, second


def read(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    outputs, sources = parallel(path, source, options.encoding)
    references = None
    if reference:
        _, references = parallel(path, reference, options.encoding)
    source_lang = _language(sources, "srclang") or _language(sources, "origlang")
    pair = options.pair(path, source_lang, _language(outputs, "trglang"))

    units_by_doc: dict[str, list[Unit]] = defaultdict(list)
    for (doc, id), segment in sources.segments.items():
        target_text = " ".join(outputs.segments[doc, id].tokens)
        reference_text = " ".join(references.segments[doc, id].tokens) if references else None
        units_by_doc[doc].append(Unit(id, " ".join(segment.tokens), target_text, reference=reference_text))
    system = outputs.attributes.get("sysid", "")
    return [join(units, pair, doc, system) for doc, units in units_by_doc.items()]


def _language(file: TaggedFile, attribute: str) -> str | None:
    stated = file.attributes.get(attribute, _ANY_LANGUAGE)
    return None if stated.lower() == _ANY_LANGUAGE else stated
