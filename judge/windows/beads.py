"""The best monotonic path through one block of source and target pieces, by dynamic programming.

A step of the path is a bead, a gap (source pieces with no translation) or an addition (target pieces with no source).
"""

from typing import NamedTuple

import numpy as np

from judge.windows.anchors import Side
from judge.windows.bead_scores import LONGEST_BEAD, SHAPES, SOURCE_COUNTS, TARGET_COUNTS, score_beads

# Log-odds, tuned with those of the beads. Leaving pieces out costs something once and a little for each piece.
_GAP_COST = 2.0
_GAP_PIECE_COST = 0.15
# For each end of a gap that is not the end of a line, or parts a heading from its text.
_GAP_INSIDE_LINE_COST = 1.3
_ADDITION_COST = 5.0
_ADDITION_PIECE_COST = 0.3
_IMPOSSIBLE = -1e6


class Corner(NamedTuple):
    """A point on a path: how many pieces of each side lie before it."""

    source: int
    target: int


ORIGIN = Corner(0, 0)


def best_path(source: Side, target: Side, keeps_lines: bool, open_ended: bool = False) -> list[Corner]:
    """The corners of the steps, from the origin to the end of both sides, or with `open_ended` to the end of either.

    `keeps_lines` says that the translation keeps the source's line ends, which makes them evidence.
    """
    far_corner = Corner(len(source), len(target))
    if not source or not target:
        return [ORIGIN, far_corner]
    lattice = _Lattice(source, target, keeps_lines)
    return lattice.path_to(lattice.best_corner_on_far_edges() if open_ended else far_corner)


class _Lattice:
    """The best score of a path to each corner. Rows are source positions, and columns are target positions."""

    def __init__(self, source: Side, target: Side, keeps_lines: bool) -> None:
        rows = len(source) + 1
        columns = len(target) + 1
        self._bead_scores = score_beads(source, target, keeps_lines)

        is_line_start = np.concatenate(([True], source.line_ends & ~source.headings()))
        inside_line_costs = _GAP_INSIDE_LINE_COST * ~is_line_start
        self._gap_opening_scores = (-_GAP_COST - inside_line_costs).tolist()
        self._gap_closing_scores = (-inside_line_costs).tolist()
        self._added_piece_scores = -_ADDITION_PIECE_COST * np.arange(columns)

        # A margin above and to the left lets every bead look back without a bounds check.
        self._width = columns + LONGEST_BEAD
        with_margin = np.full((rows + LONGEST_BEAD, self._width), _IMPOSSIBLE)
        self._flat = with_margin.reshape(-1)
        # Shape × column: where in `_flat` the bead starts that ends in row 0. Each row adds `_width`.
        shape_offsets = (LONGEST_BEAD - SOURCE_COUNTS) * self._width + LONGEST_BEAD - TARGET_COUNTS
        self._bead_starts = shape_offsets[:, None] + np.arange(columns)

        # The best of all paths, of those that do not end in an addition, and of those that are inside a gap.
        self._best = with_margin[LONGEST_BEAD:, LONGEST_BEAD:]
        self._before_addition = np.full((rows, columns), _IMPOSSIBLE)
        self._in_gap = np.full((rows, columns), _IMPOSSIBLE)
        self._fill()

    def _fill(self) -> None:
        best, in_gap = self._best, self._in_gap
        addition_scores = self._added_piece_scores - _ADDITION_COST
        self._before_addition[ORIGIN] = 0
        best[0] = np.maximum(self._before_addition[0], addition_scores)
        for row in range(1, len(best)):
            by_shape = self._flat[row * self._width :].take(self._bead_starts, mode="clip")
            by_shape += self._bead_scores[:, row]
            after_bead = np.maximum.reduce(by_shape)

            gap = in_gap[row]
            new_gap = best[row - 1] + self._gap_opening_scores[row - 1]
            np.maximum(in_gap[row - 1], new_gap, out=gap)
            gap -= _GAP_PIECE_COST
            after_gap = gap + self._gap_closing_scores[row]

            before_addition = np.maximum(after_bead, after_gap, out=self._before_addition[row])
            best_addition_start = np.maximum.accumulate(before_addition - self._added_piece_scores)
            np.maximum(before_addition, best_addition_start + addition_scores, out=best[row])

    def best_corner_on_far_edges(self) -> Corner:
        """The best corner at which the source or the target is used up."""
        last_row = self._best[-1]
        last_column = self._best[:, -1]
        if last_row.max() >= last_column.max():
            return Corner(len(last_column) - 1, int(last_row.argmax()))
        return Corner(int(last_column.argmax()), len(last_row) - 1)

    def path_to(self, corner: Corner) -> list[Corner]:
        path = [corner]
        while corner != ORIGIN:
            if self._best[corner] > self._before_addition[corner]:
                corner = self._start_of_addition(corner)
                path.append(corner)
                if corner.source == 0:
                    break
            after_gap = self._in_gap[corner] + self._gap_closing_scores[corner.source]
            if self._before_addition[corner] == after_gap:
                corner = self._start_of_gap(corner)
            else:
                corner = self._start_of_bead(corner)
            path.append(corner)
        return path[::-1]

    def _start_of_addition(self, end: Corner) -> Corner:
        row, column = end
        start_scores = self._before_addition[row, :column] - self._added_piece_scores[:column]
        return Corner(row, int(start_scores.argmax()))

    def _start_of_gap(self, end: Corner) -> Corner:
        row, column = end.source - 1, end.target
        while self._in_gap[row, column] > self._best[row, column] + self._gap_opening_scores[row]:
            row -= 1
        return Corner(row, column)

    def _start_of_bead(self, end: Corner) -> Corner:
        row, column = end
        start_scores = self._flat[self._bead_starts[:, column] + row * self._width]
        shape = SHAPES[(start_scores + self._bead_scores[:, row, column]).argmax()]
        return Corner(row - shape.source, column - shape.target)
