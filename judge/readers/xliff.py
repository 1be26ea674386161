"""XLIFF 1.2 and 2.x, with SDLXLIFF and memoQ's dialect. Each `<file>` is a document."""

from collections.abc import Iterator
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers import inline
from judge.readers.markup import XML_LANG, Element, all_text, child, children, name, read_xml
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = read_xml(path, options.encoding)
    if name(root) != "xliff":
        raise InputError(f"{path}: the root element is <{name(root)}>, so this is not XLIFF.")
    documents = []
    files = list(children(root, "file"))
    for number, file in enumerate(files, 1):
        first_target = next(file.iter("{*}target"), None)
        pair = options.pair(
            f"{path}, line {file.sourceline}",
            file.get("source-language") or root.get("srcLang"),
            file.get("target-language")
            or root.get("trgLang")
            or (first_target.get(XML_LANG) if first_target is not None else None),
        )
        units = [
            unit
            for element in file.iter("{*}trans-unit", "{*}unit")
            if _translatable(element)
            for unit in (_version_2(element) if name(element) == "unit" else _version_1(element, path))
        ]
        part = f"{number} {file.get('original') or file.get('id') or ''}".strip() if len(files) > 1 else ""
        documents.append(join(units, pair, part))
    return documents


def _translatable(unit: Element) -> bool:
    if unit.get("restype") == "x-gettext-domain-header":
        return False
    stated = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, stated), "yes").strip().lower() != "no"


def _version_1(unit: Element, path: Path) -> Iterator[Unit]:
    id = unit.get("id") or f"line {unit.sourceline}"
    source, target = child(unit, "source"), child(unit, "target")
    if source is None:
        raise InputError(f"{path}, line {unit.sourceline}: unit {id} has no <source>.")
    sources, targets = _marked(child(unit, "seg-source")), _marked(target)
    if not sources or (target is not None and _text_outside(target, targets)):
        yield inline.unit(id, source, target)
        return
    for mark in sources | targets:
        yield inline.unit(f"{id}/{mark}", sources.get(mark), targets.get(mark))


def _marked(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _text_outside(target: Element, marks: dict[str, Element]) -> bool:
    inside = "".join(all_text(mark) for mark in marks.values())
    return sum(map(str.isalpha, all_text(target))) > sum(map(str.isalpha, inside))


def _version_2(unit: Element) -> Iterator[Unit]:
    id = unit.get("id") or f"line {unit.sourceline}"
    codes = {data.get("id", ""): all_text(data) for store in children(unit, "originalData") for data in store}
    segments = list(children(unit, "segment"))
    for number, segment in enumerate(segments, 1):
        full = id if len(segments) == 1 else f"{id}/{segment.get('id') or number}"
        yield inline.unit(full, child(segment, "source"), child(segment, "target"), codes)
