"""The text of a Word document: body, tables, text boxes, notes, headers and footers."""

from collections.abc import Iterator
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import read_bytes
from judge.readers.markup import Element, name, parse_xml, unpack

_PARTS = ("document", "footnotes", "endnotes", "header", "footer")
# Tracked deletions, the older copy of each text box, formatting, and phonetic guides.
_HIDDEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_text(path: Path) -> str:
    """Paragraphs with a blank line between them, as if all tracked changes were accepted."""
    parts = unpack(read_bytes(path), path, rf"word/({'|'.join(_PARTS)})\d*\.xml")
    if not any(part.startswith("word/document") for part in parts):
        raise InputError(f"{path}: has no word/document.xml, so it is not a Word document.")
    paragraphs: list[str] = []
    for kind in _PARTS:
        for part in sorted(part for part in parts if part.startswith(f"word/{kind}")):
            paragraphs += _paragraphs(parse_xml(parts[part], f"{path} ({part})"))
    return "\n\n".join(paragraphs)


def _paragraphs(element: Element) -> Iterator[str]:
    for inner in element:
        if name(inner) == "p":
            boxes: list[Element] = []
            if text := "".join(_runs(inner, boxes)).strip():
                yield text
            for box in boxes:
                yield from _paragraphs(box)
        elif name(inner) not in _HIDDEN:
            yield from _paragraphs(inner)


def _runs(element: Element, boxes: list[Element]) -> Iterator[str]:
    for inner in element:
        kind = name(inner)
        if kind == "t":
            yield inner.text or ""
        elif kind in _CHARACTERS:
            yield _CHARACTERS[kind]
        elif kind == "txbxContent":
            boxes.append(inner)
        elif kind not in _HIDDEN:
            yield from _runs(inner, boxes)
