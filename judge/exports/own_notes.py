"""Put notes into a file's text, in the place of an earlier hand-back's. Writing a parsed file would change more."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from judge.readers.bilingual.xliff import OWN_NOTE

_PO_MARK = f"# {OWN_NOTE}: "
_INDENT = r"(?:(?:\r\n|\r|\n)[ \t]*+)?"
_OWN_NOTE = re.compile(rf"""{_INDENT}<(?:\w+:)?note\b[^>]*\s(?:from|category)=["']{OWN_NOTE}["'][^>]*>[^<]*</[^>]*>""")
# Not valid, and so only ever what is left of ours.
_EMPTY_NOTES = re.compile(rf"{_INDENT}<(?:\w+:)?notes>\s*</[^>]*>")
# In well-formed XML: a tag, or something else that may hold what looks like one.
_MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!][^>]*>|(?P<indent>{_INDENT})"""
    r"""<(?P<closes>/?)(?P<prefix>(?:[^\s/>:]+:)?)(?P<name>[^\s/>]+)(?:"[^"]*"|'[^']*'|[^>])*+>""",
    re.DOTALL,
)


@dataclass(slots=True)
class _Element:
    name: str
    first_tag: re.Match[str]
    last_tag: re.Match[str]
    children: list["_Element"] = field(default_factory=list)


def in_po(text: str, notes: Mapping[int, Sequence[str]]) -> str:
    """`notes` are by the line of their `msgid`."""
    separator = "\n" if "\n" in text else "\r"
    line_end = "\r" if "\r\n" in text else ""
    lines = text.split(separator)
    by_start = {_entry_start(lines, line - 1): own for line, own in notes.items()}
    kept = []
    for index, line in enumerate(lines):
        kept += [f"{_PO_MARK}{note}{line_end}" for note in by_start.get(index, ())]
        if not line.startswith(_PO_MARK):
            kept.append(line)
    return separator.join(kept)


def _entry_start(lines: Sequence[str], msgid: int) -> int:
    """Above the entry's context and comments, as gettext wants a translator's comments first."""
    start = msgid
    while start and lines[start - 1].strip()[:1] in ('"', ""):
        start -= 1
    start = start - 1 if start and lines[start - 1].lstrip().startswith("msgctxt") else msgid
    while start and (above := lines[start - 1].lstrip()).startswith("#") and not above.startswith("#~"):
        start -= 1
    return start


def in_xliff(text: str, notes: Mapping[int, Sequence[str]]) -> str:
    """`notes` are by the number of their unit in the file, from 0."""
    text = _EMPTY_NOTES.sub("", _OWN_NOTE.sub("", text))
    pieces, position = [], 0
    for number, unit in enumerate(_units(text)):
        if notes.get(number):
            place, written = _insertion(unit, notes[number])
            pieces += [text[position:place], written]
            position = place
    return "".join(pieces) + text[position:]


def _units(text: str) -> Iterator[_Element]:
    open_elements: list[_Element] = []
    for tag in (each for each in _MARKUP.finditer(text) if each["name"]):
        if not tag["closes"]:
            open_elements.append(_Element(tag["name"], tag, tag))
        if tag["closes"] or tag[0].endswith("/>"):
            element = open_elements.pop()
            element.last_tag = tag
            if element.name in ("trans-unit", "unit"):
                yield element
            elif open_elements:
                open_elements[-1].children.append(element)


def _insertion(unit: _Element, texts: Sequence[str]) -> tuple[int, str]:
    """Notes go after a unit's texts in XLIFF 1.2, and before them in XLIFF 2."""
    prefix, attribute = unit.first_tag["prefix"], "from" if unit.name == "trans-unit" else "category"
    notes = [f'<{prefix}note {attribute}="{OWN_NOTE}">{escape(text)}</{prefix}note>' for text in texts]
    if unit.name == "trans-unit":
        *_, last = (each for each in unit.children if each.name in ("source", "seg-source", "target", "note"))
        return last.last_tag.end(), "".join(last.first_tag["indent"] + note for note in notes)
    first = next(each for each in unit.children if each.name in ("notes", "originalData", "segment", "ignorable"))
    if first.name == "notes" and first.children:
        return first.last_tag.start(), "".join(notes)
    return first.first_tag.start(), f"{first.first_tag['indent']}<{prefix}notes>{''.join(notes)}</{prefix}notes>"
