"""XLIFF 1.2 and 2.x, with SDLXLIFF and memoQ's dialect. Each `<file>` is a document."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.bilingual import inline
from judge.readers.bilingual.xliff_facts import described
from judge.readers.markup import (
    XML_LANG,
    Element,
    all_text,
    child,
    children,
    descendants,
    first_descendant,
    name,
    place_of,
    read_xml,
)
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = read_xml(path, options.encoding)
    if name(root) != "xliff":
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not XLIFF.")
    files = list(children(root, "file"))
    documents = []
    for number, file in enumerate(files, 1):
        pair = _language_pair(root, file, path, options)
        original = file.get("original") or file.get("id") or ""
        doc = f"{number} {original}".strip() if len(files) > 1 else ""
        documents.append(join(_units(file, path), pair, doc))
    return documents


def _language_pair(root: Element, file: Element, path: Path, options: ReadOptions) -> LanguagePair:
    """Version 1 states the languages on the file, and version 2 on the root."""
    source_lang = file.get("source-language") or root.get("srcLang")
    target_lang = file.get("target-language") or root.get("trgLang")
    if not target_lang and (first_target := first_descendant(file, "target")) is not None:
        target_lang = first_target.get(XML_LANG)
    return options.pair(place_of(file, path), source_lang, target_lang)


def _units(file: Element, path: Path) -> Iterator[Unit]:
    for element in descendants(file, "trans-unit", "unit"):
        if not _is_translatable(element):
            continue
        id = element.get("id") or f"line {element.sourceline}"
        if name(element) == "unit":
            yield from _version_2_units(element, id)
        else:
            yield from _version_1_units(element, id, path)


def _is_translatable(unit: Element) -> bool:
    """The nearest `translate` attribute decides."""
    if unit.get("restype") == "x-gettext-domain-header":
        return False
    for element in (unit, *unit.iterancestors()):
        if translate := element.get("translate"):
            return translate.strip().lower() != "no"
    return True


def _version_1_units(unit: Element, id: str, path: Path) -> Iterator[Unit]:
    """The unit's marked segments, or the whole unit if they do not hold all its text."""
    source = child(unit, "source")
    target = child(unit, "target")
    if source is None:
        raise InputError(f"{place_of(unit, path)}: unit {id} has no <source>.")
    source_segments = _marked_segments(child(unit, "seg-source"))
    target_segments = _marked_segments(target)
    if not source_segments or (target is not None and _has_text_outside(target, target_segments)):
        yield described(inline.unit(id, source, target), unit)
        return
    for mark_id in source_segments | target_segments:
        mark = source_segments.get(mark_id)
        sentence = inline.unit(f"{id}/{mark_id}", mark, target_segments.get(mark_id))
        yield described(_without_ends(sentence), unit, mark)


def _without_ends(sentence: Unit) -> Unit:
    """Each language has its own way of separating the sentences of a unit."""
    return replace(sentence, ends=None)


def _marked_segments(element: Element | None) -> dict[str, Element]:
    if element is None:
        return {}
    return {mark.get("mid", ""): mark for mark in descendants(element, "mrk") if mark.get("mtype") == "seg"}


def _has_text_outside(target: Element, segments: dict[str, Element]) -> bool:
    return _letter_count(target) > sum(map(_letter_count, segments.values()))


def _letter_count(element: Element) -> int:
    return sum(map(str.isalpha, all_text(element)))


def _version_2_units(unit: Element, id: str) -> Iterator[Unit]:
    codes = {}
    for original_data in children(unit, "originalData"):
        for data in children(original_data):
            codes[data.get("id", "")] = all_text(data)
    segments = list(children(unit, "segment"))
    for number, segment in enumerate(segments, 1):
        segment_id = id if len(segments) == 1 else f"{id}/{segment.get('id') or number}"
        texts = inline.unit(segment_id, child(segment, "source"), child(segment, "target"), codes)
        yield described(texts if len(segments) == 1 else _without_ends(texts), unit, segment)
