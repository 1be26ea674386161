"""The workbook's list of errors."""

from collections.abc import Sequence

from judge.exports.cells import HEAD_FILL, MAX_CELL_CHARACTERS, Book, write_cell, write_marked_cell
from judge.exports.listing import ListedError, columns_of, listed_errors
from judge.problems import InputError
from judge.runs.run import Run

# Excel's limit, less the header.
_MAX_ERRORS = 1_048_575
# Darker than the plots' colours, as these are for text on white.
_SEVERITY_COLOURS = {"minor": "#8a6d00", "major": "#c55a00", "critical": "#b0124a"}
# In characters.
_WIDTHS = {
    "source": 50,
    "translation": 50,
    "explanation": 45,
    "span": 20,
    "type": 22,
    "doc": 16,
    "category": 12,
    "id": 19,
    "suggestion": 30,
}
_DEFAULT_WIDTH = 10


class _ErrorSheet:
    def __init__(self, book: Book, columns: Sequence[str]) -> None:
        self.sheet = book.add_worksheet("Errors")
        self._columns = columns
        wrapped = {"text_wrap": True, "valign": "top"}
        self._plain = book.add_format(wrapped)
        self._head = book.add_format({"bold": True, "bg_color": HEAD_FILL})
        self._span_looks = {}
        self._cell_looks = {}
        for severity, colour in _SEVERITY_COLOURS.items():
            self._span_looks[severity] = book.add_format({"bold": True, "font_color": colour, "underline": 1})
            self._cell_looks[severity] = book.add_format({"bold": True, "font_color": colour} | wrapped)

    def write_header(self) -> None:
        for column, name in enumerate(self._columns):
            self.sheet.set_column(column, column, _WIDTHS.get(name, _DEFAULT_WIDTH))
            write_cell(self.sheet, 0, column, name, self._head)

    def write_error(self, row: int, listed: ListedError) -> None:
        spans = {"source": listed.source_span, "translation": listed.target_span}
        # The row of an unjudged passage has no severity.
        coloured = self._cell_looks.get(listed.severity, self._plain)
        for column, name in enumerate(self._columns):
            value = getattr(listed, name)
            span = spans.get(name)
            if span is None or len(value) > MAX_CELL_CHARACTERS:
                write_cell(self.sheet, row, column, value, coloured if name == "severity" else self._plain)
            elif span == (0, len(value)):
                write_cell(self.sheet, row, column, value, coloured)
            else:
                write_marked_cell(self.sheet, row, column, value, span, self._span_looks[listed.severity], self._plain)


def add_error_sheet(book: Book, run: Run) -> None:
    """Raises `InputError` if the errors do not fit."""
    columns = columns_of(run)
    errors = _ErrorSheet(book, columns)
    errors.write_header()
    row = 0
    for row, listed in enumerate(listed_errors(run), 1):
        if row > _MAX_ERRORS:
            raise InputError(f"A worksheet holds {_MAX_ERRORS:,} errors, and this run has more. Use --format csv.")
        errors.write_error(row, listed)
    errors.sheet.freeze_panes(1, 0)
    errors.sheet.autofilter(0, 0, row, len(columns) - 1)
