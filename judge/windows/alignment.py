"""Align a translation with its source, in time and memory that grow linearly."""

from bisect import bisect_left
from collections import Counter
from itertools import chain, pairwise

import numpy as np

from judge.documents import Link
from judge.windows.anchors import Side
from judge.windows.beads import Point, best_path, misfit

_BLOCK = 320
"""Pieces of each side that are searched at once."""
_MIN_LINES = 8
# Standard deviations of size. A line past the first may have shifted, and a piece below the second is plain.
_SHIFTED, _PLAIN = 4.0, 2.5


def align(source: Side, target: Side) -> list[Link]:
    """Links that cover both sides in order. A stretch with no counterpart is one link with an empty side."""
    path = _line_by_line(source, target) or _search(source, target)
    edges = [[0, *(piece.end for piece in side.pieces)] for side in (source, target)]
    return [Link((edges[0][a], edges[0][c]), (edges[1][b], edges[1][d])) for (a, b), (c, d) in pairwise(path)]


def _line_by_line(source: Side, target: Side) -> list[Point] | None:
    """Most translations keep every line. Then only the lines whose pieces do not plainly pair up are searched."""
    starts = [[0, *(side.line_ends.nonzero()[0] + 1).tolist()] for side in (source, target)]
    if len(starts[0]) != len(starts[1]) or len(starts[0]) < _MIN_LINES:
        return None
    totals = [np.add.reduceat(side.sizes, edges[:-1]) for side, edges in zip((source, target), starts, strict=True)]
    if misfit(*totals).max() > _SHIFTED:
        return None
    sure: list[Point] = []
    rows: list[int] = []
    columns: list[int] = []
    # Where the searched lines end, counted in searched pieces.
    seams = set()
    for (a, c), (b, d) in zip(pairwise(starts[0]), pairwise(starts[1]), strict=True):
        if c - a == d - b and (c - a == 1 or misfit(source.sizes[a:c], target.sizes[b:d]).max() < _PLAIN):
            sure += zip(range(a + 1, c + 1), range(b + 1, d + 1), strict=True)
        else:
            rows += range(a, c)
            columns += range(b, d)
            seams.add((len(rows), len(columns)))
    searched = _search(source.pick(rows), target.pick(columns))
    if not seams <= set(searched):
        return None
    path = [(0, 0), *sure]
    for (a, b), (c, d) in pairwise(searched):
        line_start = (a, b) in seams or a == b == 0
        # A side that a bead takes nothing from stays where it was, which may be the start of this line.
        row = rows[a] if c == a and line_start else rows[c - 1] + 1
        path.append((row, columns[b] if d == b and line_start else columns[d - 1] + 1))
    return sorted(path)


def _search(source: Side, target: Side) -> list[Point]:
    # Lines are evidence only if both sides have about as many of them for their size.
    density = [(side.line_ends.sum() + 1) / (side.sizes.sum() + 200) for side in (source, target)]
    lined = bool(0.45 < density[1] / density[0] < 2.2)
    path = [(0, 0)]
    for end in (*_landmarks(source, target), (len(source), len(target))):
        while path[-1] != end:
            for point in _advance(source, target, path[-1], end, lined):
                if len(path) > 1 and any(path[-2][side] == point[side] for side in (0, 1)):
                    path.pop()
                path.append(point)
    return path


def _advance(source: Side, target: Side, start: Point, end: Point, lined: bool) -> list[Point]:
    """The path through the next block. Its far half is left to the next block, which sees what follows."""
    if start[0] == end[0] or start[1] == end[1]:
        return [end]
    # Where one side is short, as beside a missing chapter, the block reaches further along the other.
    left = (end[0] - start[0], end[1] - start[1])
    rows, columns = (max(_BLOCK, _BLOCK**2 // other) for other in reversed(left))
    stop = (min(end[0], start[0] + rows), min(end[1], start[1] + columns))
    path = best_path(
        source.pick(range(start[0], stop[0])), target.pick(range(start[1], stop[1])), lined, open_ended=stop != end
    )[1:]
    if stop != end:
        path = [point for point in path if point[0] <= rows * 0.6 and point[1] <= columns * 0.6] or path[:1]
    return [(start[0] + row, start[1] + column) for row, column in path]


def _landmarks(source: Side, target: Side) -> list[Point]:
    """Far-apart pairs of pieces that surely belong together. They carry the path over a missing chapter."""
    if max(len(source), len(target)) <= _BLOCK:
        return []
    counts = [Counter(chain.from_iterable(side.anchors)) for side in (source, target)]
    places = [
        {anchor: index for index, anchors in enumerate(side.anchors) for anchor in anchors if count[anchor] == 1}
        for side, count in zip((source, target), counts, strict=True)
    ]
    rising = _longest_rising(sorted({(row, places[1][a]) for a, row in places[0].items() if a in places[1]}))
    # A chance match has no close neighbours on both sides.
    sure = [
        point
        for before, point, after in zip(rising, rising[1:], rising[2:], strict=False)
        if all(abs((point[0] - other[0]) - (point[1] - other[1])) <= 3 for other in (before, after))
        and after[0] - before[0] <= 40
    ]
    kept = [(0, 0)]
    for point, following in pairwise([*sure, (len(source), len(target))]):
        if max(following[0] - kept[-1][0], following[1] - kept[-1][1]) > _BLOCK * 0.6:
            kept.append(point)
    return kept[1:]


def _longest_rising(points: list[Point]) -> list[Point]:
    tails: list[Point] = []
    previous: dict[Point, Point | None] = {}
    for point in points:
        length = bisect_left(tails, point[1], key=lambda tail: tail[1])
        previous[point] = tails[length - 1] if length else None
        tails[length : length + 1] = [point]
    rising = []
    last = tails[-1] if tails else None
    while last is not None:
        rising.append(last)
        last = previous[last]
    return rising[::-1]
