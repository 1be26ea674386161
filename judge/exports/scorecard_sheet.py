"""The workbook's scorecard, to be printed and signed."""

from collections.abc import Sequence

from judge.exports.cells import HEAD_FILL, Book, CellFormat, write_cell
from judge.mqm import SEVERITIES, Typology
from judge.results.account_tables import CategoryTotal, category_totals
from judge.runs.gate import CardResult, Status
from judge.runs.run import Run
from judge.runs.waivers import waiver_note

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
