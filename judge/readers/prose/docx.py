"""The text of a Word document: body, tables, text boxes, SmartArt, notes, headers and footers."""

from collections.abc import Iterator
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import zip_members
from judge.readers.markup import Element, children, name, parse_xml

# In the order in which they are read. A diagram's `drawing` part repeats the text of its `data` part.
_PART_KINDS = ("document", "footnotes", "endnotes", "header", "footer", "diagrams/data")
_PART_NAME = rf"word/({'|'.join(_PART_KINDS)})\d*\.xml"
# Tracked deletions, the older copy of each text box, formatting, and phonetic guides.
_HIDDEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_text(path: Path) -> str:
    """Paragraphs with a blank line between them, as if all tracked changes were accepted."""
    parts = zip_members(path, _PART_NAME)
    if not any(part.startswith("word/document") for part in parts):
        raise InputError(f"{path}: has no word/document.xml, so it is not a Word document.")
    paragraphs: list[str] = []
    for kind in _PART_KINDS:
        for part in sorted(parts, key=lambda part: (len(part), part)):
            if part.startswith(f"word/{kind}"):
                paragraphs += _paragraphs(parse_xml(parts[part], f"{path} ({part})"))
    return "\n\n".join(paragraphs)


def _paragraphs(element: Element) -> Iterator[str]:
    """The paragraphs that have text, each followed by those of its text boxes."""
    for inner in children(element):
        if name(inner) == "p":
            text_boxes: list[Element] = []
            text = "".join(_runs(inner, text_boxes)).strip()
            if text:
                yield text
            for text_box in text_boxes:
                yield from _paragraphs(text_box)
        elif name(inner) not in _HIDDEN:
            yield from _paragraphs(inner)


def _runs(element: Element, text_boxes: list[Element]) -> Iterator[str]:
    """The bits of a paragraph's own text. Its text boxes are added to `text_boxes`."""
    for inner in children(element):
        kind = name(inner)
        if kind == "t":
            yield inner.text or ""
        elif kind in _CHARACTERS:
            yield _CHARACTERS[kind]
        elif kind == "txbxContent":
            text_boxes.append(inner)
        elif kind not in _HIDDEN:
            yield from _runs(inner, text_boxes)
