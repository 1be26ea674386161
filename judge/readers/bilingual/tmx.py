"""TMX translation memories."""

from dataclasses import dataclass, replace
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.bilingual import inline
from judge.readers.markup import (
    Element,
    all_text,
    child,
    children,
    descendants,
    line_of,
    name,
    place_of,
    read_xml,
    stated_language,
)
from judge.readers.read_options import ReadOptions
from judge.readers.units import join


@dataclass(frozen=True, slots=True)
class _MemoryEntry:
    """A `<tu>`, with its `<seg>` in each language."""

    id: str
    place: str
    segments: dict[str, Element | None]
    note: str
    line: int


def read(path: Path, options: ReadOptions) -> list[Document]:
    """One document, or one for each variant of the target language if the memory has several."""
    root = read_xml(path, options.encoding)
    if name(root) != "tmx":
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not TMX.")
    entries = [_entry(element, number, path) for number, element in enumerate(descendants(root, "tu"), 1)]
    offered = sorted(set().union(*(entry.segments for entry in entries)))

    source = options.source_lang or _header_language(root)
    if source is None:
        raise InputError(
            f"{path}: the header names no source language (found: {', '.join(offered)}). Give --source-lang."
        )
    targets = _target_languages(source, options.target_lang, offered, path)
    for wanted in (source, *targets):
        if not any(languages.same(wanted, language) for language in offered):
            raise InputError(f"{path}: no text in {languages.name(wanted)} (found: {', '.join(offered)}).")
    return [_document(entries, LanguagePair(source, target), offered) for target in targets]


def _entry(element: Element, number: int, path: Path) -> _MemoryEntry:
    segments: dict[str, Element | None] = {}
    for variant in children(element, "tuv"):
        place = place_of(variant, path)
        language = languages.tag(stated_language(variant), place)
        if language in segments:
            raise InputError(f"{place}: the unit has two texts in {language}. Keep one.")
        segments[language] = child(variant, "seg")
    note = "\n".join(all_text(each).strip() for each in children(element, "note"))
    return _MemoryEntry(element.get("tuid") or str(number), place_of(element, path), segments, note, line_of(element))


def _header_language(root: Element) -> str | None:
    header = child(root, "header")
    return None if header is None else languages.recognise(header.get("srclang", ""))


def _target_languages(source: str, given: str | None, offered: list[str], path: Path) -> list[str]:
    if given and languages.is_variant(given):
        return [given]
    others = [language for language in offered if not languages.same(language, source)]
    if not others:
        # A memory from one variant of a language to another.
        others = [language for language in offered if language != source]
    if given:
        variants = [language for language in others if languages.same(language, given)]
        return [given] if given in variants else _rival_variants(variants) or [given]
    codes = {languages.base(language) for language in others}
    if len(codes) != 1:
        raise InputError(f"{path}: holds {', '.join(offered) or 'no text'}. Choose one with --target-lang.")
    return others if len(others) == 1 else _rival_variants(others) or list(codes)


def _rival_variants(offered: list[str]) -> list[str]:
    return [language for language in offered if languages.rivals_of(language, offered)]


def _document(entries: list[_MemoryEntry], pair: LanguagePair, offered: list[str]) -> Document:
    rivals = languages.rivals_of(pair.target, offered) - {pair.source}
    # Where variants share units, a unit without this one is an omission. Where they never do, it is another's unit.
    shares_units = any(pair.target in entry.segments and rivals.intersection(entry.segments) for entry in entries)
    units = []
    for entry in entries:
        source = languages.closest(pair.source, entry.segments, entry.place)
        others = entry.segments.keys() - {source}
        target = languages.closest(pair.target, others - rivals, entry.place)
        if target is None and others & rivals and not shares_units:
            continue
        source_segment = entry.segments[source] if source else None
        target_segment = entry.segments[target] if target else None
        unit = inline.unit(entry.id, source_segment, target_segment)
        units.append(replace(unit, note=entry.note, line=entry.line))
    return join(units, pair, "")
