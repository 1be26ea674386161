"""Markdown that no longer renders as its source does: a table, a heading, a list, a footnote, a link or bold text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from judge.documents import Link
from judge.rules.stretches import Fault, is_empty, quote
from judge.windows.markdown import shows_asterisks
from judge.windows.structure import Structure
from judge.windows.words import has_words

_NAMES = {"heading": "a heading", "row": "a table", "item": "a list"}
_STRAY_BACKTICKS = re.compile(r"(?<!\\)`+")
_BROKEN_LINK = re.compile(r"[\]］]\s*[(（](?=\s*(?:https?:|[#./]|[\w-]+[./]\w))")
_IN_BRACKETS = re.compile(r"\[([^\[\]\n]+)\]")


def faults(links: Sequence[Link], source: Structure, target: Structure) -> Iterator[Fault]:
    changes = (_change(link, source, target) for link in _whole_blocks(links, source, target))
    yield from _joined(filter(None, changes))
    yield from _broken_references(source, target)
    in_source = {fault.explanation for fault in _stray_markup(source)}
    yield from (fault for fault in _stray_markup(target) if fault.explanation not in in_source)
    if (settings := source.marks_of("settings")) and not target.marks_of("settings") and has_words(target.words):
        yield Fault("rendering", "The front matter is lost, or no longer is one.", source=settings[0].span)


def _whole_blocks(links: Sequence[Link], source: Structure, target: Structure) -> Iterator[Link]:
    """The links joined until a block ends on both sides. Whole blocks that only the source has are a gap."""
    first = None
    for link in links:
        ends_source, ends_target = source.blocks_in(link.source), target.blocks_in(link.target)
        if first or not (is_empty(link.target) and ends_source):
            first = first or link
            if ends_target and (ends_source or (first is link and is_empty(link.source))):
                yield Link((first.source[0], link.source[1]), (first.target[0], link.target[1]))
                first = None


def _change(link: Link, source: Structure, target: Structure) -> Fault | None:
    for kind, name in _NAMES.items():
        wanted = [block.size for block in source.blocks_in(link.source) if block.kind == kind]
        given = [block.size for block in target.blocks_in(link.target) if block.kind == kind]
        if wanted == given:
            continue
        fault = Fault("rendering", "", link.target, None if is_empty(link.source) else link.source, severity="minor")
        if len(given) > len(wanted):
            return replace(fault, explanation=f"This has more {kind}s than its source.")
        if not given:
            fault = replace(fault, explanation=f"This does not render as {name}, as its source does.")
        elif len(given) < len(wanted):
            fault = replace(fault, explanation=f"This has {len(given)} of its source's {len(wanted)} {kind}s.")
        elif kind == "row":
            fault = replace(fault, explanation=f"This row has {given[0]} cells, and its source {wanted[0]}.")
        else:
            return replace(fault, explanation=f"This heading is of level {given[0]}, and its source of {wanted[0]}.")
        # Translators do join the items of a list into a paragraph.
        return fault if kind == "item" else replace(fault, severity=None)
    return None


def _joined(found: Iterable[Fault]) -> list[Fault]:
    """A broken table or list is one fault."""
    joined: list[Fault] = []
    for fault in found:
        last = joined[-1] if joined and joined[-1].explanation == fault.explanation else None
        if last and last.target and fault.target and last.target[1] == fault.target[0]:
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
        found = (each.finditer(side.text, block.start, block.end) for each in (_BROKEN_LINK, _STRAY_BACKTICKS))
        if stray := next((each for each in chain(*found) if side.words.startswith(each[0], each.start())), None):
            yield Fault("rendering", f"{quote(stray[0])} shows as text: a link or code is broken.", stray.span())
        elif "**" in words and shows_asterisks(side.text[block.start : block.end]):
            span = block.start + words.index("**"), block.start + words.rindex("**") + len("**")
            yield Fault("rendering", '"**" shows as text, and makes nothing bold.', span, severity="minor")
