"""Findings as notes in an XLIFF file. They are put into its text, as writing a parsed tree would change other bytes."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import escape

from rapidfuzz import fuzz

from judge.exports.own_files import Note, line_end_of
from judge.readers.bilingual.xliff import OWN_NOTE

_UNITS = ("trans-unit", "unit")
# The children of a unit that its notes go after in XLIFF 1.2, and before in XLIFF 2.
_TEXTS = ("source", "seg-source", "target")
_AFTER_NOTES = ("originalData", "segment", "ignorable")
_TAG = re.compile(r"<(?!!)[^<>]*>")


@dataclass(slots=True)
class _Node:
    """An element with its byte offsets."""

    tag: str
    attributes: dict[str, str]
    start: int
    line: int = 0
    end: int = 0
    children: list["_Node"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def is_own_note(self) -> bool:
        return self.name == "note" and OWN_NOTE in (self.attributes.get("from"), self.attributes.get("category"))


@dataclass(frozen=True, slots=True, order=True)
class _Splice:
    start: int
    end: int
    text: bytes = b""


def with_notes(text: str, notes: Sequence[Note]) -> str:
    """In the place of those of an earlier hand-back."""
    content = text.lstrip()
    lead = text[: len(text) - len(content)]
    data = content.encode()
    units = _units(data, first_line=lead.count("\n") + 1)
    by_id: dict[str, list[_Node]] = {}
    for unit in units:
        by_id.setdefault(unit.attributes.get("id", ""), []).append(unit)
    texts: dict[int, list[str]] = {}
    for note in notes:
        unit = _unit_of(note, by_id, data)
        texts.setdefault(unit.start, []).append(note.text)

    line_end = line_end_of(text).encode()
    pieces, position = [], 0
    for splice in sorted(each for unit in units for each in _splices(unit, texts.get(unit.start, []), data, line_end)):
        pieces += [data[position : splice.start], splice.text]
        position = splice.end
    return lead + b"".join([*pieces, data[position:]]).decode()


def _unit_of(note: Note, by_id: dict[str, list[_Node]], data: bytes) -> _Node:
    """A segment's id is its unit's, and may go on after a slash or a hash. Of namesakes, the nearest and likest."""
    id = note.segment
    possible = [id, *(id[:cut] for cut in reversed(range(len(id))) if id[cut] in "/#"), ""]
    namesakes = [unit for each in possible for unit in by_id.get(each, ())]
    distance = min(abs(unit.line - note.line) for unit in namesakes)
    nearest = [unit for unit in namesakes if abs(unit.line - note.line) == distance]
    return max(nearest, key=lambda unit: _likeness(note, unit, data))


def _likeness(note: Note, unit: _Node, data: bytes) -> float:
    segments = [child for child in unit.children if child.name == "segment"] or [unit]
    written = (
        b"".join(data[side.start : side.end] for side in segment.children if side.name in ("source", "target"))
        for segment in segments
    )
    return max(fuzz.ratio(note.wording, html.unescape(_TAG.sub("", each.decode()))) for each in written)


def _units(data: bytes, first_line: int) -> list[_Node]:
    parser = expat.ParserCreate("utf-8")
    units: list[_Node] = []
    open_nodes = [_Node("", {}, 0)]
    waiting: list[_Node] = []

    def mark_end(*_: object) -> None:
        """Expat does not say where a tag ends, only where the next thing starts."""
        while waiting:
            waiting.pop().end = parser.CurrentByteIndex

    def start(tag: str, attributes: dict[str, str]) -> None:
        mark_end()
        node = _Node(tag, attributes, parser.CurrentByteIndex, parser.CurrentLineNumber + first_line - 1)
        open_nodes[-1].children.append(node)
        open_nodes.append(node)
        if node.name in _UNITS:
            units.append(node)

    def end(_: str) -> None:
        mark_end()
        waiting.append(open_nodes.pop())

    parser.StartElementHandler, parser.EndElementHandler, parser.DefaultHandler = start, end, mark_end
    parser.Parse(data, True)
    return units


def _splices(unit: _Node, texts: Sequence[str], data: bytes, line_end: bytes) -> list[_Splice]:
    holder = next((child for child in unit.children if child.name == "notes"), unit)
    earlier = [child for child in holder.children if child.is_own_note]
    if holder is not unit and len(earlier) == len(holder.children):
        # An empty <notes> is not valid.
        earlier, holder = [holder], unit
    removals = [_Splice(each.start - len(_indent(each, data, line_end)), each.end) for each in earlier]
    if not texts:
        return removals

    prefix = unit.tag.removesuffix(unit.name)
    attribute = "from" if unit.name == "trans-unit" else "category"
    notes = [f'<{prefix}note {attribute}="{OWN_NOTE}">{escape(text)}</{prefix}note>'.encode() for text in texts]
    if unit.name == "unit" and holder is unit:
        following = next(child for child in unit.children if child.name in _AFTER_NOTES)
        indent = _indent(following, data, line_end)
        place = following.start - len(indent)
        return [
            *removals,
            _Splice(
                place, place, indent + b"".join([f"<{prefix}notes>".encode(), *notes, f"</{prefix}notes>".encode()])
            ),
        ]
    last = [child for child in holder.children if child.name in (*_TEXTS, "note") and not child.is_own_note][-1]
    indent = _indent(last, data, line_end)
    return [*removals, _Splice(last.end, last.end, b"".join(indent + note for note in notes))]


def _indent(node: _Node, data: bytes, line_end: bytes) -> bytes:
    """The line end and the spaces before an element that starts its line, or else nothing."""
    start = node.start
    while data[start - 1 : start] in (b" ", b"\t"):
        start -= 1
    return data[start - len(line_end) : node.start] if data.endswith(line_end, 0, start) else b""
