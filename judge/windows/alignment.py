"""Align a translation with its source, in time and memory that grow linearly."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from judge.documents import Document, Link
from judge.windows.anchors import Side, sides
from judge.windows.bead_scores import LONGEST_BEAD, size_misfit
from judge.windows.beads import ORIGIN, Corner, best_path
from judge.windows.landmarks import landmarks

# Pieces of each side that are searched at once. Time and memory grow with its square.
_BLOCK = 320
# The share of a block whose path is kept. The rest is left to the next block, which sees what follows.
_KEPT_SHARE = 0.6

# With fewer lines, two texts may have equally many by chance.
_MIN_LINES = 8
# Standard deviations of size. A line past the first may have shifted, and pieces below the second plainly pair up.
_SHIFTED_MISFIT = 4.0
_PLAIN_MISFIT = 2.5

# Line ends are evidence only if the translation has about as many of them for its size as the source.
_MIN_LINE_RATIO = 0.45
_MAX_LINE_RATIO = 2.2
# The letters of one more line, which steadies that ratio in short texts.
_TYPICAL_LINE_SIZE = 200


# A side whose pieces are on average so many times the other's has few sentence marks. Those that are as large as so
# many of the other's are cut. No part is expected to be smaller than a short sentence, in English letters.
_COARSE = 1.8
_LEAST_PARTS = 3
_LEAST_SENTENCE_SIZE = 15
# Elsewhere a piece is cut only if it is left unpaired, and is about as large as a bead can be.
_FULL_BEAD = LONGEST_BEAD - 1


@dataclass(frozen=True, slots=True)
class Alignment:
    """The links cover both sides in order. A stretch with no counterpart is one link with an empty side."""

    source: Side
    target: Side
    links: list[Link]


def align(document: Document, lemmas: str) -> Alignment:
    """`lemmas` names the lemmatizer."""
    source, target = sides(document, lemmas)
    source, target = _as_fine_as(source, target), _as_fine_as(target, source)
    path = _line_by_line(source, target) or _search(source, target)
    source_run_ons, target_run_ons = _run_ons(source, target, path)
    if source_run_ons or target_run_ons:
        source, target = source.cut(source_run_ons), target.cut(target_run_ons)
        path = _line_by_line(source, target) or _search(source, target)
    source_offsets = _piece_offsets(source)
    target_offsets = _piece_offsets(target)
    links = []
    for start, end in pairwise(path):
        source_span = (source_offsets[start.source], source_offsets[end.source])
        target_span = (target_offsets[start.target], target_offsets[end.target])
        links.append(Link(source_span, target_span))
    return Alignment(source, target, links)


def _as_fine_as(side: Side, other: Side) -> Side:
    """A bead takes only a few pieces, so a side with few sentence marks, such as Thai, is cut at its pauses."""
    if not side or not other or side.sizes.mean() < _COARSE * other.sizes.mean():
        return side
    return side.cut(_sentence_counts(side, range(len(side)), other.sizes, _LEAST_PARTS))


def _run_ons(source: Side, target: Side, path: list[Corner]) -> tuple[dict[int, int], dict[int, int]]:
    """Each side's pieces that lie unpaired beside as much unpaired text in many pieces, with how many."""
    source_edges, target_edges = np.array(path).T
    source_sizes = np.diff(np.append(0, source.sizes.cumsum())[source_edges])
    target_sizes = np.diff(np.append(0, target.sizes.cumsum())[target_edges])
    is_unpaired = (size_misfit(source_sizes, target_sizes) > _PLAIN_MISFIT) | (source_sizes * target_sizes == 0)
    # The longest beads may have left a sentence out.
    is_unpaired |= np.maximum(np.diff(source_edges), np.diff(target_edges)) >= _FULL_BEAD
    in_source: dict[int, int] = {}
    in_target: dict[int, int] = {}
    for first, stop in np.flatnonzero(np.diff(is_unpaired, prepend=False, append=False)).reshape(-1, 2):
        sources, targets = range(path[first].source, path[stop].source), range(path[first].target, path[stop].target)
        in_source |= _sentence_counts(source, sources, target.sizes[targets.start : targets.stop], _FULL_BEAD)
        in_target |= _sentence_counts(target, targets, source.sizes[sources.start : sources.stop], _FULL_BEAD)
    return in_source, in_target


def _sentence_counts(side: Side, indexes: range, other_sizes: NDArray[np.float64], least: int) -> dict[int, int]:
    """How many of the other side's pieces each of these is as large as, where that is `least` or more."""
    if len(other_sizes) < least:
        return {}
    usual_size = max(float(other_sizes.mean()), _LEAST_SENTENCE_SIZE)
    counts = {index: round(side.sizes[index] / usual_size) for index in indexes}
    return {index: count for index, count in counts.items() if count >= least}


def _piece_offsets(side: Side) -> list[int]:
    """The offset in the text for each position of a path."""
    return [0, *(piece.end for piece in side.pieces)]


def _line_by_line(source: Side, target: Side) -> list[Corner] | None:
    """The path of a translation that keeps every line, as most do, or None.

    Only the lines whose pieces do not plainly pair up are searched.
    """
    # In Markdown a lost and an added block can leave as many lines, and only their anchors show that.
    line_corners = None if source.structure.blocks else _line_corners(source, target)
    if line_corners is None:
        return None
    path = [ORIGIN]
    doubtful_source: list[int] = []
    doubtful_target: list[int] = []
    # Where the doubtful lines start and end, counted in doubtful pieces.
    seams = {ORIGIN}
    for start, end in pairwise(line_corners):
        if _pairs_plainly(source, target, start, end):
            path += map(Corner, range(start.source + 1, end.source + 1), range(start.target + 1, end.target + 1))
        else:
            doubtful_source += range(start.source, end.source)
            doubtful_target += range(start.target, end.target)
            seams.add(Corner(len(doubtful_source), len(doubtful_target)))

    searched = _search(source.pick(doubtful_source), target.pick(doubtful_target))
    if not seams.issubset(searched):
        return None
    for start, end in pairwise(searched):
        starts_line = start in seams
        source_position = _position_in_whole(doubtful_source, start.source, end.source, starts_line)
        target_position = _position_in_whole(doubtful_target, start.target, end.target, starts_line)
        path.append(Corner(source_position, target_position))
    return sorted(path)


def _line_corners(source: Side, target: Side) -> list[Corner] | None:
    """The corners between the lines, if both sides have the same number of lines with sizes that fit."""
    source_edges = _line_edges(source)
    target_edges = _line_edges(target)
    if len(source_edges) != len(target_edges) or len(source_edges) < _MIN_LINES:
        return None
    source_sizes = np.add.reduceat(source.sizes, source_edges[:-1])
    target_sizes = np.add.reduceat(target.sizes, target_edges[:-1])
    if size_misfit(source_sizes, target_sizes).max() > _SHIFTED_MISFIT:
        return None
    return list(map(Corner, source_edges, target_edges))


def _line_edges(side: Side) -> list[int]:
    after_line_ends = np.flatnonzero(side.line_ends) + 1
    return [0, *after_line_ends.tolist()]


def _pairs_plainly(source: Side, target: Side, start: Corner, end: Corner) -> bool:
    count = end.source - start.source
    if count != end.target - start.target:
        return False
    if count == 1:
        return True
    misfits = size_misfit(source.sizes[start.source : end.source], target.sizes[start.target : end.target])
    return bool(misfits.max() < _PLAIN_MISFIT)


def _position_in_whole(picked: list[int], start: int, end: int, starts_line: bool) -> int:
    """Where a step through the `picked` pieces of one side ends, counted in all of that side's pieces."""
    if start == end and starts_line:
        # The step takes nothing from this side, which stays at the start of the line.
        return picked[start]
    return picked[end - 1] + 1


def _search(source: Side, target: Side) -> list[Corner]:
    """The path through texts of any length, found a block at a time."""
    line_ratio = _lines_per_letter(target) / _lines_per_letter(source)
    keeps_lines = _MIN_LINE_RATIO < line_ratio < _MAX_LINE_RATIO
    fits_one_block = max(len(source), len(target)) <= _BLOCK
    goals = [] if fits_one_block else landmarks(source, target, spacing=_BLOCK * _KEPT_SHARE)
    goals.append(Corner(len(source), len(target)))

    path = [ORIGIN]
    for goal in goals:
        while path[-1] != goal:
            for corner in _next_block(source, target, path[-1], goal, keeps_lines):
                _extend(path, corner)
    return path


def _lines_per_letter(side: Side) -> float:
    return float((side.line_ends.sum() + 1) / (side.sizes.sum() + _TYPICAL_LINE_SIZE))


def _extend(path: list[Corner], corner: Corner) -> None:
    """Add a corner. A gap or an addition that goes on from the last step stays one step."""
    if len(path) > 1:
        step_start = path[-2]
        if step_start.source == corner.source or step_start.target == corner.target:
            path.pop()
    path.append(corner)


def _next_block(source: Side, target: Side, start: Corner, goal: Corner, keeps_lines: bool) -> list[Corner]:
    """The next corners on the way from `start` to `goal`."""
    source_left = goal.source - start.source
    target_left = goal.target - start.target
    if source_left == 0 or target_left == 0:
        return [goal]
    # Where one side is short, as beside a missing chapter, the block reaches further along the other.
    source_reach = max(_BLOCK, _BLOCK**2 // target_left)
    target_reach = max(_BLOCK, _BLOCK**2 // source_left)
    stop = Corner(min(goal.source, start.source + source_reach), min(goal.target, start.target + target_reach))

    source_block = source.pick(range(start.source, stop.source))
    target_block = target.pick(range(start.target, stop.target))
    corners = best_path(source_block, target_block, keeps_lines, open_ended=stop != goal)[1:]
    if stop != goal:
        source_limit = source_reach * _KEPT_SHARE
        target_limit = target_reach * _KEPT_SHARE
        near = [corner for corner in corners if corner.source <= source_limit and corner.target <= target_limit]
        corners = near or corners[:1]
    return [Corner(start.source + corner.source, start.target + corner.target) for corner in corners]
