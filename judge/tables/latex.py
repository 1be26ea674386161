"""A table as LaTeX floats that need only the booktabs package, and that stay on the page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from judge import escaping
from judge.tables.latex_fitting import COLUMN_PADDING, Fit, FittedColumn, fit, head_spans, inner_width, lines
from judge.tables.latex_text import beyond_pdflatex, breakable, ems

if TYPE_CHECKING:
    from judge.tables.table import ShownCell, ShownRow, Table

LATEX_MARK = "% Written by judge, which replaces it with each report."
# In points. The text of an ACL page is 455 wide. That of LaTeX's own article, among the smallest, is 345 by 550.
_WIDE_PAGE = 450
_NARROW_PAGE = 345
_PAGE_HEIGHT = 540
_IF_NARROW = rf"\ifdim\textwidth<{_WIDE_PAGE}pt"
_LEADING = 2
_CAPTION_LINE_EMS = 30
_CAPTION_LINE_HEIGHT = 14.5
# In lines: the space around a rule.
_RULE_HEIGHT = 0.6
# A heading may make a narrow table this wide before it wraps.
_MIN_HEADING_EMS = 20
# LaTeX stops when more than 52 floats wait for a page.
_MAX_WAITING_FLOATS = 12
# For a font that is wider than reckoned. It does nothing unless graphicx is loaded.
_SHRINK_TO_FIT = r"\providecommand{\resizebox}[2]{}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"

_Columns = Sequence[FittedColumn]


def latex_table(table: "Table") -> str:
    """Where a narrow page needs another layout than a wide one, the file has both, and LaTeX chooses."""
    narrow, wide = fit(table, _NARROW_PAGE), fit(table, _WIDE_PAGE)
    if narrow == wide:
        body = [*_floats(table, wide, _font(wide))]
    elif narrow.parts == wide.parts:
        body = [*_floats(table, wide, rf"{_IF_NARROW}{_font(narrow)}\else{_font(wide)}\fi")]
    else:
        body = [_IF_NARROW + "\\relax", *_floats(table, narrow, _font(narrow))]
        body += [r"\else", *_floats(table, wide, _font(wide)), r"\fi"]
    text = "\n".join(body)
    engine = ", and LuaLaTeX or XeLaTeX with a font that has all its characters" if beyond_pdflatex(text) else ""
    return f"{LATEX_MARK} It needs the booktabs package{engine}.\n{text}\n"


def _font(fitted: Fit) -> str:
    return rf"\fontsize{{{fitted.size}}}{{{fitted.size + _LEADING}}}"


def _floats(table: "Table", fitted: Fit, font: str) -> Iterator[str]:
    caption = " ".join([table.caption, *table.notes])
    label = escaping.file_name(table.name).replace("_", "-")
    rows = list(table.shown_rows())
    caption_height = (lines(caption, _CAPTION_LINE_EMS) + 1) * _CAPTION_LINE_HEIGHT
    page_lines = (_PAGE_HEIGHT - caption_height) / (fitted.size + _LEADING)
    pages = [(columns, page) for columns in fitted.parts for page in _pages(rows, columns, page_lines)]
    for number, (columns, page) in enumerate(pages, 1):
        yield r"\begin{table*}"
        yield r"\centering"
        yield rf"{{{font}\selectfont\setlength{{\tabcolsep}}{{{COLUMN_PADDING}em}}%"
        yield _SHRINK_TO_FIT
        yield rf"\begin{{tabular}}{{{''.join(map(_alignment, columns))}}}"
        yield r"\toprule"
        yield from _head_lines(columns)
        yield from _body_lines(page, columns)
        yield r"\bottomrule"
        yield r"\end{tabular}}\par}"
        if number == 1:
            yield rf"\caption{{{caption_text(caption)}}}"
            yield rf"\label{{tab:{label}}}"
        else:
            yield rf"\medskip\tablename~\thetable, continued ({number} of {len(pages)})."
        yield r"\end{table*}"
        if number % _MAX_WAITING_FLOATS == 0:
            yield r"\clearpage"


def caption_text(text: str) -> str:
    """A name is not hyphenated, so the spaces of its line must be free to stretch."""
    return r"\protect\sloppy " + breakable(text)


def _pages(rows: Sequence["ShownRow"], columns: _Columns, page_lines: float) -> Iterator[list["ShownRow"]]:
    """A section is divided only if it is longer than a page."""
    head_lines = [max(lines(span.text, span.width) for span in level) for level in head_spans(columns)]
    head_lines.append(max(lines(column.heads[-1], column.width) for column in columns))
    free_lines = page_lines - sum(each + _RULE_HEIGHT for each in head_lines)
    page: list[ShownRow] = []
    used = 0.0
    for section, group in groupby(rows, lambda row: row.section):
        in_section = list(group)
        heights = [max(lines(row.cells[each.index].text, each.width) for each in columns) for row in in_section]
        heading = _RULE_HEIGHT + (0 if section is None else lines(section, _heading_width(columns)))
        whole = heading + sum(heights)
        if page and used + (whole if whole <= free_lines else heading + heights[0]) > free_lines:
            yield page
            page, used = [], 0.0
        used += heading
        for row, height in zip(in_section, heights, strict=True):
            if page and used + height > free_lines:
                yield page
                page, used = [], heading
            page.append(row)
            used += height
    yield page


def _heading_width(columns: _Columns) -> float:
    return max(_MIN_HEADING_EMS, inner_width(columns))


def _alignment(column: FittedColumn) -> str:
    if column.has_bounds:
        return r"r@{\ }l"
    return "l" if column.is_text else "r"


def _count(columns: _Columns) -> int:
    """As LaTeX counts them."""
    return sum(2 if column.has_bounds else 1 for column in columns)


def _wrapped(text: str, width: float, alignment: str = r"\raggedright") -> str:
    if ems(text) <= width:
        return escaping.latex(text)
    return rf"\parbox[t]{{{width:.1f}em}}{{{alignment} {breakable(text)}\strut}}"


def _head_lines(columns: _Columns) -> Iterator[str]:
    """Neighbours that have the same upper heads share them, above one rule."""
    for level in head_spans(columns):
        cells = []
        rules = []
        first_column = 1
        for span in level:
            count = _count(span.columns)
            head = _wrapped(span.text, span.width, r"\centering")
            cells.append(rf"\multicolumn{{{count}}}{{c}}{{{head}}}")
            if span.text:
                rules.append(rf"\cmidrule(lr){{{first_column}-{first_column + count - 1}}}")
            first_column += count
        yield _row(cells)
        yield "".join(rules)
    yield _row(_wrapped(each.heads[-1], each.width) + (" &" if each.has_bounds else "") for each in columns)


def _body_lines(rows: Sequence["ShownRow"], columns: _Columns) -> Iterator[str]:
    for section, in_section in groupby(rows, lambda row: row.section):
        yield r"\midrule"
        if section is not None:
            heading = _wrapped(section, _heading_width(columns))
            yield _row([rf"\multicolumn{{{_count(columns)}}}{{l}}{{\itshape {heading}}}"])
        for row in in_section:
            yield _row(_cell(row.cells[column.index], column) for column in columns)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: "ShownCell", column: FittedColumn) -> str:
    if column.is_text:
        return _wrapped(cell.text, column.width)
    value = escaping.latex(cell.text.replace("-", "−"))
    if cell.bold:
        value = rf"\textbf{{{value}}}"
    bounds = cell.bounds.replace("-", "$-$")
    return f"{value} & {bounds}" if column.has_bounds else value
