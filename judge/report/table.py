"""One table, written as LaTeX, Markdown or CSV."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from judge import escaping
from judge.runs.writing import csv_text, write_file

MISSING = "–"


@dataclass(frozen=True, slots=True)
class Column:
    """`heads` run from the widest to the column's own. `digits` is None for text."""

    heads: tuple[str, ...]
    digits: int | None = None

    @property
    def title(self) -> str:
        return " ".join(filter(None, self.heads))


def text(*heads: str) -> Column:
    return Column(heads)


def number(*heads: str, digits: int = 1) -> Column:
    return Column(heads, digits)


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Table:
    """With `sections`, print turns the first column into headings between the rows."""

    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()
    sections: bool = False

    def cells(self) -> Iterator[list[str]]:
        for row in self.rows:
            yield [_shown(value, column.digits) for value, column in zip(row, self.columns, strict=True)]

    def head_rows(self, skip: int = 0) -> list[list[tuple[str, int]]]:
        """Each line of the head, as texts with the number of columns that they span."""
        depth = max(len(column.heads) for column in self.columns)
        heads = [("",) * (depth - len(column.heads)) + column.heads for column in self.columns[skip:]]
        upper = [
            [(key[-1], len(list(run))) for key, run in groupby(head[:level] for head in heads)]
            for level in range(1, depth)
        ]
        return [*upper, [(head[-1], 1) for head in heads]]

    def csv(self) -> str:
        ranged = {index for row in self.rows for index, value in enumerate(row) if isinstance(value, Interval)}

        def spread(row: Sequence[object], header: bool = False) -> Iterator[object]:
            for index, value in enumerate(row):
                if isinstance(value, Interval):
                    yield from (value.value, value.low, value.high)
                elif index in ranged:
                    yield from (value, f"{value} low", f"{value} high") if header else (value, None, None)
                else:
                    yield value

        header = list(spread([column.title for column in self.columns], header=True))
        return csv_text([header, *(list(spread(row)) for row in self.rows)])

    def markdown(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return "| " + " | ".join(cells) + " |"

        def escaped(cells: Sequence[str]) -> list[str]:
            return [
                escaping.markdown(c) if col.digits is None else c for c, col in zip(cells, self.columns, strict=True)
            ]

        lines = [
            line([escaping.markdown(column.title) for column in self.columns]),
            line([":--" if column.digits is None else "--:" for column in self.columns]),
            *(line(escaped(cells)) for cells in self.cells()),
        ]
        return (
            "\n\n".join([escaping.markdown(self.caption), "\n".join(lines), *map(escaping.markdown, self.notes)]) + "\n"
        )

    def latex(self) -> str:
        """A float that needs only the booktabs package."""
        skip = int(self.sections)
        columns = self.columns[skip:]
        lines = [r"\begin{table*}", r"\centering"]
        lines.append(
            r"\scriptsize\setlength{\tabcolsep}{2pt}" if len(columns) > 12 else r"\small\setlength{\tabcolsep}{4pt}"
        )
        # Shrinks a table that is too wide if graphicx is loaded, and does nothing if it is not.
        lines.append(
            r"\providecommand{\resizebox}[2]{}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        )
        lines += [r"\begin{tabular}{" + "".join("l" if c.digits is None else "r" for c in columns) + "}", r"\toprule"]
        *upper, last = self.head_rows(skip)
        for heads in upper:
            lines.append(
                " & ".join(rf"\multicolumn{{{n}}}{{c}}{{{escaping.latex(head)}}}" for head, n in heads) + r" \\"
            )
            rules, position = "", 1
            for head, span in heads:
                rules += rf"\cmidrule(lr){{{position}-{position + span - 1}}}" if head else ""
                position += span
            lines.append(rules)
        lines.append(" & ".join(escaping.latex(head) for head, _ in last) + r" \\")
        for section, rows in groupby(self.cells(), lambda cells: cells[0] if self.sections else None):
            lines.append(r"\midrule")
            if section is not None:
                lines.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{escaping.latex(section)}}}}} \\")
            lines += [" & ".join(map(_latex_cell, cells[skip:], columns)) + r" \\" for cells in rows]
        caption = escaping.latex(" ".join([self.caption, *self.notes]))
        label = escaping.file_name(self.name).replace("_", "-")
        lines += [
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{caption}}}",
            rf"\label{{tab:{label}}}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"

    def write(self, folder: Path) -> None:
        name = escaping.file_name(self.name)
        for suffix, content in (("tex", self.latex()), ("md", self.markdown()), ("csv", self.csv())):
            write_file(folder / f"{name}.{suffix}", content)


def _shown(value: object, digits: int | None) -> str:
    if isinstance(value, Interval):
        bounds = f" [{_shown(value.low, digits)}, {_shown(value.high, digits)}]"
        return _shown(value.value, digits) + ("" if math.isnan(value.low) else bounds)
    if value is None or value != value:
        return MISSING
    if digits is None or isinstance(value, str):
        return str(value)
    return f"{value:z,.{digits}f}"


def _latex_cell(cell: str, column: Column) -> str:
    if column.digits is None:
        return escaping.latex(cell)
    value, bracket, bounds = cell.partition(" [")
    return escaping.latex(value.replace("-", "−")) + (rf" {{\scriptsize [{bounds}}}" if bracket else "")
