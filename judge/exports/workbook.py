"""An XLSX workbook: the scorecard to print and sign, and the errors with their spans coloured."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import xlsxwriter

from judge import escaping
from judge.exports.listing import columns_of, listed_errors
from judge.mqm import SEVERITIES
from judge.problems import InputError
from judge.results.account_tables import CategoryTotal, category_totals
from judge.runs.run import Run

# XlsxWriter has no type annotations.
Worksheet: TypeAlias = Any
CellFormat: TypeAlias = Any

# A cell holds 32,767 UTF-16 units, and a character can take two.
_MAX_CELL_CHARACTERS = 16_000
# Excel's limit, less the header.
_MAX_ERRORS = 1_048_575
# Darker than the plots' colours, as these are for text on white.
_COLOURS = {"minor": "#8a6d00", "major": "#c55a00", "critical": "#b0124a"}
_STATUS_COLOURS = {"pass": "#1b7a3d", "fail": "#b0124a", "incomplete": "#b0124a", "no gate": "#000000"}
_HEAD = {"bold": True, "bg_color": "#e3e8ee"}
_WRAPPED = {"text_wrap": True, "valign": "top"}
_POINTS_HEADS = ("Penalty", "Per 1,000")
_VALUE_HEADS = (*map(str.title, SEVERITIES), *_POINTS_HEADS)
# In characters.
_WIDTHS = {"source": 50, "translation": 50, "explanation": 45, "suggestion": 30, "type": 22, "span": 20, "id": 19}
_USUAL_WIDTH = 13
_LABEL_WIDTH = 24
# In points: five lines of small type.
_PARAGRAPH_HEIGHT = 62
# XlsxWriter's code for "on screen and in print".
_HIDE_ALL_GRIDLINES = 2


@dataclass(frozen=True, slots=True)
class _Line:
    """Of the scorecard. A paragraph's one value runs across all columns."""

    label: str = ""
    values: Sequence[object] = ()
    look: dict[str, Any] = field(default_factory=lambda: {"align": "left"})
    label_look: dict[str, Any] = field(default_factory=lambda: {"bold": True})
    is_paragraph: bool = False


def write(run: Run, path: Path) -> None:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        look = cache(lambda **properties: book.add_format(properties))
        _write_scorecard(book.add_worksheet("Scorecard"), run, look)
        _write_errors(book.add_worksheet("Errors"), run, look)
    path.write_bytes(content.getvalue())


def _write_scorecard(sheet: Worksheet, run: Run, look: Callable[..., CellFormat]) -> None:
    sheet.set_column(0, 0, _LABEL_WIDTH)
    sheet.set_column(1, len(_VALUE_HEADS), _USUAL_WIDTH)
    sheet.fit_to_pages(width=1, height=0)
    sheet.hide_gridlines(_HIDE_ALL_GRIDLINES)
    for row, line in enumerate(_scorecard_lines(run)):
        if line.is_paragraph:
            sheet.merge_range(row, 1, row, len(_VALUE_HEADS), "")
            sheet.set_row(row, _PARAGRAPH_HEIGHT)
        _write_cell(sheet, row, 0, line.label, look(**line.label_look))
        for column, (head, value) in enumerate(zip(_VALUE_HEADS, line.values, strict=False), 1):
            number_format = "#,##0.0" if head in _POINTS_HEADS else "General"
            _write_cell(sheet, row, column, value, look(**line.look, num_format=number_format))


def _scorecard_lines(run: Run) -> Iterator[_Line]:
    yield from (_Line("Translation quality scorecard", label_look={"bold": True, "font_size": 15}), _Line())
    for sample_note in run.sample_notes:
        yield from (_Line("Sample", [sample_note]), _Line())
    for result in run.gate.cards:
        card = result.card
        yield _Line("System", [card.system if card.mode == "default" else f"{card.system} ({card.mode})"])
        yield _Line("Languages", [card.pair])
        yield _Line("Judge", [card.judge])
        yield _Line(f"Source {card.unit}", [card.length])
        verdict_look = {"bold": True, "font_color": _STATUS_COLOURS[result.status]}
        yield _Line("Result", [str(result) or "no gate was set"], verdict_look)
        yield _Line("Category", _VALUE_HEADS, _HEAD | {"align": "right"}, _HEAD)
        total = CategoryTotal("Total", list(map(card.count, SEVERITIES)), card.penalty, card.per_thousand)
        for each in (*category_totals(card, run.typology), total):
            look = {"bold": True, "top": 1} if each is total else {}
            yield _Line(each.category, [*each.counts, each.penalty, each.per_thousand], look, look)
        yield _Line()
    yield _Line("Weights", [str(run.scoring.weights)])
    yield _Line("Review decisions", [len(run.decisions)])
    for label, text in (("Note", run.waiver_note), ("Signature of the method", run.signature)):
        if text:
            yield _Line(label, [text], _WRAPPED | {"font_size": 9}, _WRAPPED | {"bold": True}, is_paragraph=True)
    for label in ("Signed off by", "Date"):
        yield from (_Line(), _Line(label, ["", "", ""], {"bottom": 1}))


def _write_errors(sheet: Worksheet, run: Run, look: Callable[..., CellFormat]) -> None:
    columns, plain = columns_of(run), look(**_WRAPPED)
    for column, name in enumerate(columns):
        sheet.set_column(column, column, _WIDTHS.get(name, _USUAL_WIDTH))
        _write_cell(sheet, 0, column, name, look(**_HEAD))
    row = 0
    for row, (cells, placed) in enumerate(listed_errors(run), 1):
        if row > _MAX_ERRORS:
            raise InputError(f"A worksheet holds {_MAX_ERRORS:,} errors, and this run has more. Use --format csv.")
        spans = {"source": placed.source, "translation": placed.target} if placed else {}
        colour = {"bold": True, "font_color": _COLOURS[placed.error.severity]} if placed else {}
        for column, name in enumerate(columns):
            value, span = cells.get(name, ""), spans.get(name)
            # A rich string needs two parts.
            is_coloured = name == "severity" or (span is not None and span == (0, len(value)))
            if span is None or is_coloured or len(value) > _MAX_CELL_CHARACTERS:
                _write_cell(sheet, row, column, value, look(**_WRAPPED, **colour) if is_coloured else plain)
            else:
                text = escaping.xml(value)
                parts = [text[: span[0]], look(**colour, underline=1), text[slice(*span)], text[span[1] :]]
                sheet.write_rich_string(row, column, *(part for part in parts if part != ""), plain)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(columns) - 1)


def _write_cell(sheet: Worksheet, row: int, column: int, value: object, look: CellFormat) -> None:
    """Text is always written as a string, so it never becomes a formula, a number or a link."""
    if isinstance(value, str) and value:
        text = value if len(value) <= _MAX_CELL_CHARACTERS else value[:_MAX_CELL_CHARACTERS] + "… [cut]"
        # XlsxWriter takes a string between `<r>` and `</r>` for its own markup.
        sheet.write_string(row, column, escaping.xml(f"{text} " if text.endswith("</r>") else text), look)
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value, look)
    else:
        sheet.write_blank(row, column, None, look)
