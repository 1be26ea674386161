"""A table: its values, how they are shown, and its CSV and Markdown."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge import escaping
from judge.stats.interval import Interval
from judge.tables.latex import latex_table

MISSING = "–"


@dataclass(frozen=True, slots=True)
class TableColumn:
    """`heads` run from the widest to the column's own. `digits` is None for text."""

    heads: tuple[str, ...]
    digits: int | None = None

    @property
    def title(self) -> str:
        return " ".join(head for head in self.heads if head)

    @property
    def is_text(self) -> bool:
        return self.digits is None


def text(*heads: str) -> TableColumn:
    return TableColumn(heads)


def number(*heads: str, digits: int = 1) -> TableColumn:
    return TableColumn(heads, digits)


def integer(*heads: str) -> TableColumn:
    return TableColumn(heads, digits=0)


@dataclass(frozen=True, slots=True)
class ShownCell:
    """`bounds` is an interval's `[low, high]`, which print aligns apart from the value."""

    column: TableColumn
    text: str
    bounds: str = ""
    bold: bool = False

    def __str__(self) -> str:
        return f"{self.text} {self.bounds}" if self.bounds else self.text


@dataclass(frozen=True, slots=True)
class ShownRow:
    """`section` is the heading that the row stands under, if the table has sections."""

    section: str | None
    cells: Sequence[ShownCell]


@dataclass(frozen=True, slots=True)
class Table:
    """With `sections`, print turns the first column into headings between the rows.

    `bold` holds the cells that stand out, each as the index of its row and that of its column.
    """

    name: str
    caption: str
    columns: Sequence[TableColumn]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()
    sections: bool = False
    bold: frozenset[tuple[int, int]] = frozenset()

    @property
    def shown_columns(self) -> Sequence[TableColumn]:
        """Without the one that becomes headings."""
        return self.columns[1:] if self.sections else self.columns

    def shown_rows(self) -> Iterator[ShownRow]:
        for cells in self._shown_cells():
            yield ShownRow(cells[0].text, cells[1:]) if self.sections else ShownRow(None, cells)

    def cells(self) -> Iterator[list[str]]:
        """Each row as text, with all its columns."""
        for cells in self._shown_cells():
            yield [str(cell) for cell in cells]

    def _shown_cells(self) -> Iterator[list[ShownCell]]:
        for row_index, row in enumerate(self.rows):
            cells = [_shown_cell(value, column) for value, column in zip(row, self.columns, strict=True)]
            yield [
                replace(each, bold=True) if (row_index, index) in self.bold else each
                for index, each in enumerate(cells)
            ]

    def with_notes(self, notes: Sequence[str]) -> "Table":
        """These come before its own."""
        return replace(self, notes=[*notes, *self.notes])

    def csv(self) -> str:
        """With full precision, and two more columns for the bounds of each column that has intervals."""
        header = []
        rows: list[list[object]] = [[] for _ in self.rows]
        for index, column in enumerate(self.columns):
            values = [row[index] for row in self.rows]
            has_intervals = any(isinstance(value, Interval) for value in values)
            header.append(column.title)
            if has_intervals:
                header += [f"{column.title} low", f"{column.title} high"]
            for row, value in zip(rows, values, strict=True):
                if isinstance(value, Interval):
                    row.extend([value.value, value.low, value.high])
                else:
                    row.extend([value, None, None] if has_intervals else [value])
        return escaping.csv_text([header, *rows])

    def markdown(self) -> str:
        lines = [
            [escaping.markdown(column.title) for column in self.columns],
            [":--" if column.is_text else "--:" for column in self.columns],
        ]
        for cells in self._shown_cells():
            lines.append([_markdown_cell(cell) for cell in cells])
        grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        notes = [escaping.markdown(note) for note in self.notes]
        return "\n\n".join([escaping.markdown(self.caption), grid, *notes]) + "\n"

    def latex(self) -> str:
        return latex_table(self)

    def write(self, folder: Path) -> None:
        """As LaTeX, Markdown and CSV."""
        folder.mkdir(parents=True, exist_ok=True)
        texts = (self.latex(), self.markdown(), self.csv())
        for name, content in zip(table_files([self.name]), texts, strict=True):
            (folder / name).write_bytes(content.encode())


def table_files(names: Iterable[str]) -> list[str]:
    """The names of the files that `Table.write` makes for these tables."""
    return [f"{escaping.file_name(name)}.{suffix}" for name in names for suffix in ("tex", "md", "csv")]


def _shown_cell(value: object, column: TableColumn) -> ShownCell:
    if not isinstance(value, Interval):
        return ShownCell(column, _formatted(value, column))
    low = _formatted(value.low, column)
    high = _formatted(value.high, column)
    bounds = "" if math.isnan(value.low) else f"[{low}, {high}]"
    return ShownCell(column, _formatted(value.value, column), bounds)


def _formatted(value: object, column: TableColumn) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return MISSING
    if column.is_text or isinstance(value, str):
        return str(value)
    return f"{value:z,.{column.digits}f}"


def _markdown_cell(cell: ShownCell) -> str:
    if cell.bold:
        return str(replace(cell, text=f"**{cell.text}**"))
    return escaping.markdown(cell.text) if cell.column.is_text else str(cell)
