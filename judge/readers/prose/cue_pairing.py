"""Pair the cues of subtitles with those of their source."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.problems import InputError

log = logging.getLogger(__name__)

_SAME_MOMENT = 100
"""Milliseconds. Two or three frames, by which tools round a cue's times."""
_LEAST_SHARED = 0.5
"""Two cues say the same if they are on the screen together for more than this share of the shorter one."""
_MOST_AT_ONCE = 4
"""Cues on the screen together."""
_LEAST_PAIRED = 0.5
"""If a smaller share of the translation's cues have a source, it was timed for another cut of the film."""


@dataclass(frozen=True, slots=True)
class Cue:
    """`number` is its place in the file, from 1. Times are milliseconds."""

    number: int
    line: int
    start: int
    end: int
    text: str
    tags: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CueGroup:
    sources: list[Cue] = field(default_factory=list)
    targets: list[Cue] = field(default_factory=list)


def paired(sources: Sequence[Cue], targets: Sequence[Cue], path: Path) -> list[CueGroup]:
    """By time, so that a cue that is lost, split or merged moves no other. `path` is the translation's."""
    if len(sources) == len(targets) and _is_shifted_evenly(sources, targets):
        return _in_order(sources, targets)
    groups = list(_by_time(sorted(sources, key=_start), sorted(targets, key=_start)))
    without_source = [cue for group in groups if not group.sources for cue in group.targets]
    if len(without_source) <= len(targets) * (1 - _LEAST_PAIRED):
        return groups
    line = without_source[0].line
    if len(sources) != len(targets):
        raise InputError(
            f"{path}, line {line}: its times are not the source's, and it has {len(targets)} cues for "
            f"{len(sources)}. Time both for the same video."
        )
    log.warning("%s, line %d: its times are not the source's, so the cues are paired in order.", path, line)
    return _in_order(sources, targets)


def _start(cue: Cue) -> int:
    return cue.start


def _in_order(sources: Sequence[Cue], targets: Sequence[Cue]) -> list[CueGroup]:
    return [CueGroup([source], [target]) for source, target in zip(sources, targets, strict=True)]


def _is_shifted_evenly(sources: Sequence[Cue], targets: Sequence[Cue]) -> bool:
    """As by a logo before the film, or not at all."""
    shifts = [target.start - source.start for source, target in zip(sources, targets, strict=True)]
    return max(shifts) - min(shifts) <= _SAME_MOMENT


def _by_time(sources: list[Cue], targets: list[Cue]) -> Iterator[CueGroup]:
    source_index = target_index = 0
    while source_index < len(sources) or target_index < len(targets):
        source, target = _at(sources, source_index), _at(targets, target_index)
        if source and target and _coincide(source, target) and not _fits_later(sources, source_index, target):
            group = _group_from(sources, targets, source_index, target_index)
        elif source and (target is None or source.start <= target.start):
            group = CueGroup([source], [])
        else:
            group = CueGroup([], [targets[target_index]])
        source_index += len(group.sources)
        target_index += len(group.targets)
        yield group


def _fits_later(sources: list[Cue], index: int, target: Cue) -> bool:
    """Cues may overlap, so a lost one can be on the screen with the translation of the next."""
    following = sources[index + 1 : index + 1 + _MOST_AT_ONCE]
    return not _have_same_times(sources[index], target) and any(_have_same_times(cue, target) for cue in following)


def _group_from(sources: list[Cue], targets: list[Cue], source_index: int, target_index: int) -> CueGroup:
    """It grows while one side's next cue is shown with the other side's last, and has no partner of its own."""
    group = CueGroup([sources[source_index]], [targets[target_index]])
    while not _have_same_times(group.sources[-1], group.targets[-1]):
        source = _at(sources, source_index + len(group.sources))
        target = _at(targets, target_index + len(group.targets))
        if source and target and abs(source.start - target.start) <= _SAME_MOMENT:
            return group
        if source and _coincide(source, group.targets[-1]):
            group.sources.append(source)
        elif target and _coincide(target, group.sources[-1]):
            group.targets.append(target)
        else:
            break
    return group


def _have_same_times(one: Cue, other: Cue) -> bool:
    return abs(one.start - other.start) <= _SAME_MOMENT and abs(one.end - other.end) <= _SAME_MOMENT


def _at(cues: list[Cue], index: int) -> Cue | None:
    return cues[index] if index < len(cues) else None


def _coincide(one: Cue, other: Cue) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    shorter = min(one.end - one.start, other.end - other.start)
    return one.start == other.start or shared > shorter * _LEAST_SHARED
