"""An XLSX workbook: the scorecard to print and sign, and the errors with their spans coloured."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import xlsxwriter

from judge import escaping
from judge.documents import Span
from judge.exports.listing import ListedError, columns_of, listed_errors
from judge.mqm import SEVERITIES, Typology
from judge.problems import InputError
from judge.results.account_tables import CategoryTotal, category_totals
from judge.runs.gate import CardResult, Status
from judge.runs.run import Run
from judge.runs.waivers import waiver_note

# XlsxWriter has no type annotations.
Book: TypeAlias = Any
Worksheet: TypeAlias = Any
CellFormat: TypeAlias = Any

HEAD_FILL = "#e3e8ee"
# A cell holds 32,767 UTF-16 units, and a character can take two.
MAX_CELL_CHARACTERS = 16_000


def write_cell(sheet: Worksheet, row: int, column: int, value: object, look: CellFormat = None) -> None:
    """Text is always written as a string, so it never becomes a formula, a number or a link."""
    if isinstance(value, str) and value:
        sheet.write_string(row, column, _cell_text(value), look)
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value, look)
    else:
        sheet.write_blank(row, column, None, look)


def write_marked_cell(
    sheet: Worksheet, row: int, column: int, text: str, span: Span, span_look: CellFormat, look: CellFormat
) -> None:
    """The span must leave some of the text unmarked, as a rich string needs two parts."""
    start, end = span
    text = escaping.xml(text)
    parts = [text[:start], span_look, text[start:end], text[end:]]
    sheet.write_rich_string(row, column, *(part for part in parts if part != ""), look)


def _cell_text(text: str) -> str:
    if len(text) > MAX_CELL_CHARACTERS:
        text = text[:MAX_CELL_CHARACTERS] + "… [cut]"
    # XlsxWriter takes a string between `<r>` and `</r>` for its own markup.
    if text.endswith("</r>"):
        text += " "
    return escaping.xml(text)


_VALUE_HEADS = (*(severity.title() for severity in SEVERITIES), "Penalty", "Per 1,000")
_STATUS_COLOURS: dict[Status, str] = {
    "pass": "#1b7a3d",
    "fail": "#b0124a",
    "incomplete": "#b0124a",
    "no gate": "#000000",
}
_POINTS_FORMAT = "#,##0.0"
# In characters.
_LABEL_WIDTH = 24
_VALUE_WIDTH = 13
# In points: five lines of small type.
_PARAGRAPH_HEIGHT = 62
_CELLS_TO_SIGN_ON = 3
# XlsxWriter's code for "on screen and in print".
_HIDE_ALL_GRIDLINES = 2


class _ScorecardSheet:
    """Writes one line after another, each with a label and some values."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._sheet = book.add_worksheet("Scorecard")
        self._sheet.set_column(0, 0, _LABEL_WIDTH)
        self._sheet.set_column(1, len(_VALUE_HEADS), _VALUE_WIDTH)
        self._sheet.fit_to_pages(width=1, height=0)
        self._sheet.hide_gridlines(_HIDE_ALL_GRIDLINES)
        self._row = 0
        self._bold = self._look(bold=True)
        self._left = self._look(align="left")

    def title(self, text: str) -> None:
        self._line(text, self._look(bold=True, font_size=15))
        self.skip_line()

    def skip_line(self) -> None:
        self._row += 1

    def fact(self, label: str, value: object) -> None:
        self._line(label, self._bold, [value], self._left)

    def result(self, result: CardResult) -> None:
        look = self._look(bold=True, font_color=_STATUS_COLOURS[result.status])
        self._line("Result", self._bold, [str(result) or "no gate was set"], look)

    def heads(self) -> None:
        label_look = self._look(bold=True, bg_color=HEAD_FILL)
        value_look = self._look(bold=True, bg_color=HEAD_FILL, align="right")
        self._line("Category", label_look, _VALUE_HEADS, value_look)

    def category(self, total: CategoryTotal) -> None:
        self._points(total, self._look(num_format=_POINTS_FORMAT))
        self._line(total.category, self._left, total.counts)

    def total(self, total: CategoryTotal) -> None:
        look = self._look(bold=True, top=1)
        self._points(total, self._look(bold=True, top=1, num_format=_POINTS_FORMAT))
        self._line(total.category, look, total.counts, look)

    def paragraph(self, label: str, text: str) -> None:
        self._sheet.merge_range(self._row, 1, self._row, len(_VALUE_HEADS), "")
        self._sheet.set_row(self._row, _PARAGRAPH_HEIGHT)
        label_look = self._look(bold=True, valign="top", text_wrap=True)
        text_look = self._look(font_size=9, valign="top", text_wrap=True)
        self._line(label, label_look, [text], text_look)

    def line_to_sign_on(self, label: str) -> None:
        self.skip_line()
        self._line(label, self._bold, [""] * _CELLS_TO_SIGN_ON, self._look(bottom=1))

    def _look(self, **properties: object) -> CellFormat:
        return self._book.add_format(properties)

    def _points(self, total: CategoryTotal, look: CellFormat) -> None:
        """On the current line, after the counts."""
        column = 1 + len(total.counts)
        write_cell(self._sheet, self._row, column, total.penalty, look)
        write_cell(self._sheet, self._row, column + 1, total.per_thousand, look)

    def _line(self, label: str, label_look: CellFormat, values: Sequence[object] = (), look: CellFormat = None) -> None:
        write_cell(self._sheet, self._row, 0, label, label_look)
        for column, value in enumerate(values, 1):
            write_cell(self._sheet, self._row, column, value, look)
        self._row += 1


def add_scorecard_sheet(book: Book, run: Run) -> None:
    sheet = _ScorecardSheet(book)
    sheet.title("Translation quality scorecard")
    for sample_note in run.sample_notes:
        sheet.fact("Sample", sample_note)
        sheet.skip_line()
    for result in run.gate.cards:
        _write_card(sheet, result, run.typology)
    sheet.fact("Weights", str(run.scoring.weights))
    sheet.fact("Review decisions", len(run.decisions))
    if note := waiver_note(run):
        sheet.paragraph("Note", note)
    sheet.paragraph("Signature of the method", run.signature)
    sheet.line_to_sign_on("Signed off by")
    sheet.line_to_sign_on("Date")


def _write_card(sheet: _ScorecardSheet, result: CardResult, typology: Typology) -> None:
    card = result.card
    sheet.fact("System", card.system if card.mode == "default" else f"{card.system} ({card.mode})")
    sheet.fact("Languages", card.pair)
    sheet.fact("Judge", card.judge)
    sheet.fact(f"Source {card.unit}", card.length)
    sheet.result(result)
    sheet.heads()
    for total in category_totals(card, typology):
        sheet.category(total)
    counts = [card.count(severity) for severity in SEVERITIES]
    sheet.total(CategoryTotal("Total", counts, card.penalty, card.per_thousand))
    sheet.skip_line()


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


def write(run: Run, path: Path) -> None:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        add_scorecard_sheet(book, run)
        add_error_sheet(book, run)
    path.write_bytes(content.getvalue())
