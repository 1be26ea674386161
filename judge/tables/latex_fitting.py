"""Fit a table to a page's width: by smaller type, then by wrapping names, then by setting its columns in parts.

Widths are in ems of the table's type, and heights in lines.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from judge.tables.latex_text import ems

if TYPE_CHECKING:
    from judge.tables.table import Table

# In points, by size of type. Computer Modern's small sizes are wide for their height. Below 7, print is hard to read.
_EM_POINTS = {9: 9.25, 8: 8.5, 7: 7.97}
_SMALLEST_SIZE = min(_EM_POINTS)
COLUMN_PADDING = 0.4
"""On each side of a column."""
_BOLD_WIDENING = 1.15
# From what holds nearly any name on one line, down to a long word.
_TEXT_WIDTH_LIMITS = (18, 13, 10, 8)
_TEXT_WIDTH_IN_PARTS = 13
# Ragged lines are not full.
_LINE_FILL = 0.75


@dataclass(frozen=True, slots=True)
class FittedColumn:
    """`index` is among the table's shown columns. One that `has_bounds` is set as two."""

    index: int
    heads: tuple[str, ...]
    is_text: bool
    has_bounds: bool
    width: float
    wraps: bool


@dataclass(frozen=True, slots=True)
class Fit:
    """The parts stand one after another, and each repeats the columns that name a row."""

    size: int
    parts: tuple[tuple[FittedColumn, ...], ...]


@dataclass(frozen=True, slots=True)
class HeadSpan:
    """An upper head, and the neighbours that share it."""

    text: str
    columns: Sequence[FittedColumn]

    @property
    def width(self) -> float:
        """A longer head wraps."""
        return max(inner_width(self.columns), min(ems(self.text), _TEXT_WIDTH_LIMITS[-1]))


def fit(table: "Table", points: float) -> Fit:
    attempts = [(size, _TEXT_WIDTH_LIMITS[0]) for size in _EM_POINTS]
    attempts += [(_SMALLEST_SIZE, limit) for limit in _TEXT_WIDTH_LIMITS[1:]]
    for size, limit in attempts:
        columns = _measured(table, limit)
        if _outer_width(columns) * _EM_POINTS[size] <= points:
            return Fit(size, (columns,))
    parts = tuple(_parts(_measured(table, _TEXT_WIDTH_IN_PARTS), points / _EM_POINTS[_SMALLEST_SIZE]))
    widest = max(map(_outer_width, parts))
    return Fit(next((size for size, em in _EM_POINTS.items() if widest * em <= points), _SMALLEST_SIZE), parts)


def head_spans(columns: Sequence[FittedColumn]) -> Iterator[list[HeadSpan]]:
    """For each line of heads but the last."""
    for level in range(1, len(columns[0].heads)):
        if any(column.heads[level - 1] for column in columns):
            yield _spans_at(columns, level)


def _spans_at(columns: Sequence[FittedColumn], level: int) -> list[HeadSpan]:
    groups = groupby(columns, lambda column: column.heads[:level])
    return [HeadSpan(heads[-1], list(neighbours)) for heads, neighbours in groups]


def inner_width(columns: Sequence[FittedColumn]) -> float:
    return sum(column.width for column in columns) + 2 * COLUMN_PADDING * (len(columns) - 1)


def lines(text: str, width: float) -> int:
    return 1 if ems(text) <= width else math.ceil(ems(text) / (width * _LINE_FILL))


def _outer_width(columns: Sequence[FittedColumn]) -> float:
    spans = [span for level in head_spans(columns) for span in level]
    return inner_width(columns) + 2 * COLUMN_PADDING + sum(span.width - inner_width(span.columns) for span in spans)


def _measured(table: "Table", text_limit: float) -> tuple[FittedColumn, ...]:
    rows = list(table.shown_rows())
    depth = max(len(column.heads) for column in table.shown_columns)
    fitted = []
    for index, column in enumerate(table.shown_columns):
        cells = [row.cells[index] for row in rows]
        values = max((ems(cell.text) * (_BOLD_WIDENING if cell.bold else 1) for cell in cells), default=0)
        bounds = max((ems(f" {cell.bounds}") for cell in cells if cell.bounds), default=0)
        width = max(values, ems(column.heads[-1])) + bounds
        wraps = not bounds and width > text_limit and (column.is_text or values <= text_limit)
        heads = ("",) * (depth - len(column.heads)) + column.heads
        fitted.append(FittedColumn(index, heads, column.is_text, bool(bounds), text_limit if wraps else width, wraps))
    return tuple(fitted)


def _parts(columns: Sequence[FittedColumn], width: float) -> Iterator[tuple[FittedColumn, ...]]:
    names = tuple(takewhile(lambda column: column.is_text, columns[:-1]))
    part = names
    for block in _blocks(names, columns[len(names) :], width):
        if part != names and _outer_width(part + block) > width:
            yield part
            part = names
        part += block
    yield part


def _blocks(
    names: tuple[FittedColumn, ...], columns: Sequence[FittedColumn], width: float, level: int = 0
) -> Iterator[tuple[FittedColumn, ...]]:
    """The columns under one head stay together where they fit."""
    for _, neighbours in groupby(columns, lambda column: column.heads[level]):
        block = tuple(neighbours)
        if _outer_width(names + block) <= width or level + 1 == len(block[0].heads):
            yield block
        else:
            yield from _blocks(names, block, width, level + 1)
