"""A table as a LaTeX float that needs only the booktabs package."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from judge import escaping

if TYPE_CHECKING:
    from judge.report.table import ShownCell, Table, TableColumn

# More do not fit across an ACL page in small type.
_MAX_COLUMNS_IN_SMALL_TYPE = 12
_SMALL_TYPE = r"\small\setlength{\tabcolsep}{4pt}"
_SMALLEST_TYPE = r"\scriptsize\setlength{\tabcolsep}{2pt}"
# Shrinks a table that is too wide if graphicx is loaded, and does nothing if it is not.
_SHRINK_TO_FIT = r"\providecommand{\resizebox}[2]{}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex_table(table: "Table") -> str:
    columns = table.shown_columns
    alignments = "".join("l" if column.is_text else "r" for column in columns)
    caption = escaping.latex(" ".join([table.caption, *table.notes]))
    label = escaping.file_name(table.name).replace("_", "-")
    lines = [
        r"\begin{table*}",
        r"\centering",
        _SMALLEST_TYPE if len(columns) > _MAX_COLUMNS_IN_SMALL_TYPE else _SMALL_TYPE,
        _SHRINK_TO_FIT,
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\toprule",
        *_head_lines(columns),
        *_body_lines(table),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{caption}}}",
        rf"\label{{tab:{label}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _head_lines(columns: Sequence["TableColumn"]) -> Iterator[str]:
    """Neighbours that have the same upper heads share them, above one rule."""
    depth = max(len(column.heads) for column in columns)
    padded_heads = [("",) * (depth - len(column.heads)) + column.heads for column in columns]
    for level in range(1, depth):
        cells = []
        rules = []
        first_column = 1
        for upper_heads, neighbours in groupby(heads[:level] for heads in padded_heads):
            head = upper_heads[-1]
            width = len(list(neighbours))
            cells.append(rf"\multicolumn{{{width}}}{{c}}{{{escaping.latex(head)}}}")
            if head:
                rules.append(rf"\cmidrule(lr){{{first_column}-{first_column + width - 1}}}")
            first_column += width
        yield _row(cells)
        yield "".join(rules)
    yield _row(escaping.latex(heads[-1]) for heads in padded_heads)


def _body_lines(table: "Table") -> Iterator[str]:
    width = len(table.shown_columns)
    for section, rows in groupby(table.shown_rows(), lambda row: row.section):
        yield r"\midrule"
        if section is not None:
            yield _row([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escaping.latex(section)}}}}}"])
        for row in rows:
            yield _row(_cell(cell) for cell in row.cells)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: "ShownCell") -> str:
    if cell.column.is_text:
        return escaping.latex(cell.text)
    value = escaping.latex(cell.text.replace("-", "−"))
    return rf"{value} {{\scriptsize {cell.bounds}}}" if cell.bounds else value
