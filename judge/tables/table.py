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
            values = enumerate(zip(row, self.columns, strict=True))
            yield [_shown_cell(value, column, (row_index, index) in self.bold) for index, (value, column) in values]

    def with_notes(self, notes: Sequence[str]) -> "Table":
        """These come before its own."""
        return replace(self, notes=[*notes, *self.notes])

    def csv(self) -> str:
        """With full precision, and two more columns for the bounds of each column that has intervals."""
        columns: list[list[object]] = []
        for index, column in enumerate(self.columns):
            values = [row[index] for row in self.rows]
            columns.append([column.title, *(each.value if isinstance(each, Interval) else each for each in values)])
            for bound in ("low", "high") if any(isinstance(each, Interval) for each in values) else ():
                columns.append([f"{column.title} {bound}", *(getattr(each, bound, None) for each in values)])
        return escaping.csv_text(zip(*columns, strict=True))

    def markdown(self) -> str:
        lines = [
            [escaping.markdown(column.title) for column in self.columns],
            [":--" if column.is_text else "--:" for column in self.columns],
            *(list(map(_markdown_cell, cells)) for cells in self._shown_cells()),
        ]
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


def _shown_cell(value: object, column: TableColumn, bold: bool) -> ShownCell:
    if not isinstance(value, Interval):
        return ShownCell(column, _formatted(value, column), bold=bold)
    bounds = "" if math.isnan(value.low) else f"[{_formatted(value.low, column)}, {_formatted(value.high, column)}]"
    return ShownCell(column, _formatted(value.value, column), bounds, bold)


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
