"""Markdown that no longer renders as its source does: a table, a heading, a list, a footnote, a link or bold text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.documents import Link
from judge.rules.stretches import Fault, is_empty, quote
from judge.windows.markdown import Block, shows_asterisks
from judge.windows.structure import Structure

_NAMES = {"heading": "a heading", "row": "a table", "item": "a list"}
_STRAY_MARKUP = re.compile(r"[\]］]\s*[(（]|`+")
_IN_BRACKETS = re.compile(r"\[([^\[\]\n]+)\]")


def faults(links: Sequence[Link], source: Structure, target: Structure) -> Iterator[Fault]:
    yield from _joined(_changed_blocks(links, source, target), target)
    yield from _broken_references(source, target)
    in_source = {fault.explanation for fault in _stray_markup(source)}
    yield from (fault for fault in _stray_markup(target) if fault.explanation not in in_source)


def _changed_blocks(links: Sequence[Link], source: Structure, target: Structure) -> Iterator[Fault]:
    for link in links:
        if not is_empty(link.target):
            given = target.blocks_over(link.target)
            changes = (_change(block, given) for block in source.blocks_in(link.source) if block.kind in _NAMES)
            if fault := next(filter(None, changes), None):
                yield replace(fault, target=link.target, source=link.source)


def _change(wanted: Block, given: Sequence[Block]) -> Fault | None:
    sizes = [block.size for block in given if block.kind == wanted.kind]
    if not sizes:
        explanation = f"This does not render as {_NAMES[wanted.kind]}, as its source does."
        return Fault("rendering", explanation, severity="minor" if wanted.kind == "item" else None)
    if wanted.size in sizes:
        return None
    if wanted.kind == "row":
        return Fault("rendering", f"This row has {sizes[0]} cells, and its source {wanted.size}.")
    return Fault(
        "rendering", f"This heading is of level {sizes[0]}, and its source of {wanted.size}.", severity="minor"
    )


def _joined(found: Iterator[Fault], target: Structure) -> list[Fault]:
    """A broken table or list is one fault."""
    joined: list[Fault] = []
    for fault in found:
        last = joined[-1] if joined else None
        if (
            last
            and last.target
            and fault.target
            and (last.explanation, last.target[1]) == (fault.explanation, fault.target[0])
        ):
            joined[-1] = replace(last, target=(last.target[0], fault.target[1]))
        else:
            joined.append(fault)
    return joined


def _broken_references(source: Structure, target: Structure) -> Iterator[Fault]:
    """Footnotes, and links that are defined elsewhere. Their labels may be translated."""
    wanted, defined = ({mark.value: mark for mark in side.marks_of("definition")} for side in (source, target))
    as_in_source = {mark.value for mark in source.marks_of("label")} - wanted.keys() | {""}
    labels = reversed(target.marks_of("label")) if wanted else ()
    undefined = {mark.value: mark for mark in labels if mark.value not in defined and mark.value not in as_in_source}
    for label, mark in undefined.items():
        yield Fault("rendering", f"Nothing defines {quote(label)}, so it shows as text.", mark.span)
    source_uses, uses = (Counter(_IN_BRACKETS.findall(side.text.casefold())) for side in (source, target))
    unused = [mark for label, mark in defined.items() if uses[label] == 1 and source_uses[label] != 1]
    # A label that was mistyped also leaves its definition unused.
    for mark in unused[len(undefined) :]:
        yield Fault("rendering", f"Nothing refers to {quote(mark.value)}, so it does not show.", mark.span)


def _stray_markup(side: Structure) -> Iterator[Fault]:
    for block in side.blocks:
        words = side.words[block.start : block.end]
        if stray := _STRAY_MARKUP.search(side.words, block.start, block.end):
            if side.text[stray.start() - 1] != "\\":
                yield Fault("rendering", f"{quote(stray[0])} shows as text: a link or code is broken.", stray.span())
        elif "**" in words and shows_asterisks(side.text[block.start : block.end]):
            span = block.start + words.index("**"), block.start + words.rindex("**") + len("**")
            yield Fault("rendering", '"**" shows as text, and makes nothing bold.', span, severity="minor")
