"""SRT and WebVTT: a segment for each cue, or for each run of cues that the translation cuts otherwise.

The parsers at hand give no lines, and take a cue with a broken time for text of the cue before.
"""

import html
import logging
import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from judge.documents import Document, overlap
from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})[,.](\d{1,3})"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(r"\d+:\d\d[\d:,.]*\s*-+\s?>|.*-->\s*\d")
_OTHER_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(
    r"</?(?P<name>[ibu]|c|v|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<[\d:.]{9,13}>|\{\\[^{}]{1,200}\}", re.I
)
_SAME_MOMENT = 100
"""Milliseconds. Two or three frames, by which tools round a cue's times."""
_MOST_AT_ONCE = 4
"""Cues on the screen together."""


@dataclass(frozen=True, slots=True)
class _Cue:
    """`number` is its place in the file, from 1. Times are milliseconds."""

    number: int
    line: int
    start: int
    end: int
    text: str
    tags: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _CueGroup:
    sources: list[_Cue]
    targets: list[_Cue]


def read(file: PairedFile) -> list[Document]:
    encoding = file.options.encoding
    sources = _cues(file.source, encoding)
    if not any(cue.text for cue in sources):
        raise InputError(f"{file.source}: the source has no cue with text.")
    reference_groups = _paired(sources, _cues(file.reference, encoding), file.reference) if file.reference else []
    references = {group.sources[0]: group.targets for group in reference_groups if group.sources}
    units = []
    for group in _paired(sources, _cues(file.translation, encoding), file.translation):
        numbers = [cue.number for cue in group.sources or group.targets]
        id = str(numbers[0]) if len(numbers) == 1 else f"{numbers[0]}-{numbers[-1]}"
        is_one_to_one = len(group.sources) == len(group.targets) == 1
        unit = Unit(
            id if group.sources else f"extra {id}",
            _text(group.sources),
            _text(group.targets),
            group.sources[0].tags if is_one_to_one else (),
            group.targets[0].tags if is_one_to_one else (),
            reference=_text([each for cue in group.sources for each in references.get(cue, ())]),
            line=group.targets[0].line if group.targets else None,
        )
        units.append(unit)
    return [join(units, file.options.pair(file.translation), "")]


def _text(cues: Sequence[_Cue]) -> str:
    return " ".join(cue.text for cue in cues if cue.text)


def _paired(sources: list[_Cue], targets: list[_Cue], path: Path) -> list[_CueGroup]:
    """By time, so that a cue that is lost, split or merged moves no other. `path` is the translation's."""
    in_order = [_CueGroup([source], [target]) for source, target in zip(sources, targets, strict=False)]
    shifts = [target.start - source.start for source, target in zip(sources, targets, strict=False)]
    # Shifted evenly, as by a logo before the film, or not at all.
    if len(sources) == len(targets) and max(shifts) - min(shifts) <= _SAME_MOMENT:
        return in_order
    groups = _by_time(sorted(sources, key=attrgetter("start")), sorted(targets, key=attrgetter("start")))
    without_source = [group.targets[0] for group in groups if not group.sources]
    # Otherwise it was timed for another cut of the film.
    if len(without_source) <= len(targets) / 2:
        return groups
    cause = f"{path}, line {without_source[0].line}: its times are not the source's"
    if len(sources) != len(targets):
        raise InputError(f"{cause}, and it has {len(targets)} cues for {len(sources)}. Time both for the same video.")
    log.warning("%s, so the cues are paired in order.", cause)
    return in_order


def _by_time(sources: list[_Cue], targets: list[_Cue]) -> list[_CueGroup]:
    """Each cue joins the one of the other side whose times are most like its own."""
    by_source = {source: _CueGroup([source], []) for source in sources}
    by_target = {}
    for target in targets:
        # Of two sources with the same times, the first that is free.
        partners = sorted(_shown_with(target, sources), key=lambda source: bool(by_source[source].targets))
        source = min(partners, key=lambda source: _distance(source, target), default=None)
        by_target[target] = by_source[source] if source else _CueGroup([], [])
        by_target[target].targets.append(target)
    # Cues may overlap, so a lost one can be on the screen with the translation of the next, which has that one's times.
    recut = [
        each for each, group in by_target.items() if all(_distance(own, each) > _SAME_MOMENT for own in group.sources)
    ]
    for source in sources:
        merged = min(_shown_with(source, recut), key=lambda target: _distance(source, target), default=None)
        if merged and not by_source[source].targets:
            del by_source[source]
            insort(by_target[merged].sources, source, key=attrgetter("start"))
    groups = [*by_source.values(), *(group for group in by_target.values() if not group.sources)]
    return sorted(groups, key=lambda group: (group.sources or group.targets)[0].start)


def _shown_with(cue: _Cue, others: list[_Cue]) -> list[_Cue]:
    """Those that are on the screen with it for more than half of the shorter one's time."""
    index = bisect_left(others, cue.start, key=attrgetter("start"))
    return [
        other
        for other in others[max(0, index - _MOST_AT_ONCE) : index + _MOST_AT_ONCE]
        if other.start == cue.start
        or overlap((cue.start, cue.end), (other.start, other.end))
        > min(cue.end - cue.start, other.end - other.start) / 2
    ]


def _distance(one: _Cue, other: _Cue) -> int:
    return max(abs(one.start - other.start), abs(one.end - other.end))


def _cues(path: Path, encoding: str | None) -> list[_Cue]:
    """A cue's text runs to the next cue. A blank line inside it, which editors leave, does not end it."""
    lines = [line.strip() for line in split_lines(read_text(path, encoding))]
    is_webvtt = bool(lines) and lines[0].startswith("WEBVTT")
    found: list[tuple[int, re.Match[str], list[str]]] = []
    is_in_other_block = False
    for number, (before, line, after) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1):
        is_name = _LIKE_TIMING.match(after) and (line.isdecimal() or (is_webvtt and not before))
        if timing := _TIMING.fullmatch(line):
            text: list[str] = []
            found.append((number, timing, text))
            is_in_other_block = False
        elif _LIKE_TIMING.match(line):
            raise InputError(f"{path}, line {number}: not a cue's times, such as 00:00:01,000 --> 00:00:03,000.")
        elif not line or (is_webvtt and not before and _OTHER_BLOCK.match(line)):
            is_in_other_block = bool(line)
        elif not is_name and not is_in_other_block:
            if not found or (not before and line.isdecimal()):
                raise InputError(f"{path}, line {number}: a cue without its times. Add them, or take it out.")
            text.append(line)

    cues = []
    for number, (line_number, timing, text) in enumerate(found, 1):
        start, end = _milliseconds(timing.groups("0")[:4]), _milliseconds(timing.groups("0")[4:])
        if end < start:
            raise InputError(f"{path}, line {line_number}: the cue ends before it starts.")
        written = "\n".join(text)
        # One pair of tags may span two lines, or each line have its own.
        styles = {name.lower() for name in _TAG.findall(written)}
        tags = tuple(tag for style in "ibu" if style in styles for tag in (f"<{style}>", f"</{style}>"))
        # Lines break where the screen ends. Only each speaker's dash keeps its line.
        shown = re.sub(r"\n(?![-–—])", " ", _TAG.sub("", written))
        cues.append(_Cue(number, line_number, start, end, (html.unescape(shown) if is_webvtt else shown).strip(), tags))
    return cues


def _milliseconds(parts: Sequence[str]) -> int:
    hours, minutes, seconds, fraction = parts
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))
