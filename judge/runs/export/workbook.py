"""An XLSX workbook: the scorecard to sign, and the errors with their spans coloured."""

import io
from pathlib import Path
from typing import Any

import xlsxwriter

from judge import escaping
from judge.documents import Span
from judge.mqm import CATEGORIES, SEVERITIES
from judge.problems import InputError
from judge.runs.export.listing import COLUMNS, error_rows
from judge.runs.run import Run
from judge.runs.scorecard import gate_of, scorecards
from judge.runs.writing import write_file

_MAX_ROWS, _MAX_CHARACTERS = 1_048_575, 16_000
_INK = {"minor": "#8a6d00", "major": "#c55a00", "critical": "#b0124a"}
_WIDTHS = {"source": 50, "translation": 50, "explanation": 45, "span": 20, "type": 22, "doc": 16, "category": 12}


def write_workbook(run: Run, path: Path) -> list[Path]:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        _scorecard(book, run)
        _errors(book, run)
    return [write_file(path, content.getvalue())]


def _put(sheet: Any, row: int, column: int, value: object, look: Any = None) -> None:
    """Text is always written as a string, so it never becomes a formula, a number or a link."""
    if isinstance(value, str) and value:
        shown = escaping.xml(value if len(value) <= _MAX_CHARACTERS else value[:_MAX_CHARACTERS] + "… [cut]")
        # The library takes a string in `<r>` and `</r>` for its own markup.
        sheet.write_string(row, column, shown + " " if shown.endswith("</r>") else shown, look)
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value, look)
    else:
        sheet.write_blank(row, column, None, look)


def _scorecard(book: Any, run: Run) -> None:
    sheet, gate = book.add_worksheet("Scorecard"), gate_of(run)
    bold, figure = book.add_format({"bold": True}), book.add_format({"num_format": "#,##0.0"})
    head = book.add_format({"bold": True, "bg_color": "#e3e8ee", "align": "right"})
    first_head, plain = book.add_format({"bold": True, "bg_color": "#e3e8ee"}), book.add_format({"align": "left"})
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 5, 13)
    sheet.fit_to_pages(1, 0)
    sheet.hide_gridlines(2)
    _put(sheet, 0, 0, "Translation quality scorecard", book.add_format({"bold": True, "font_size": 15}))
    row = 2

    def line(*values: object, first: Any = bold, rest: Any = plain, last_two: Any = None) -> None:
        nonlocal row
        for column, value in enumerate(values):
            _put(sheet, row, column, value, first if not column else last_two if last_two and column > 3 else rest)
        row += 1

    for card in scorecards(run):
        verdict = gate.verdict(card, run) or "no gate was set"
        line("System", card.system if card.mode == "default" else f"{card.system} ({card.mode})")
        line("Languages", card.pair)
        line("Judge", card.judge)
        line(f"Source {card.unit}", card.length)
        colour = "#1b7a3d" if verdict == "pass" else "#b0124a" if gate or card.unjudged else "#000000"
        line("Result", verdict, rest=book.add_format({"bold": True, "font_color": colour}))
        line("Category", *map(str.title, SEVERITIES), "Penalty", "Per 1,000", first=first_head, rest=head)
        for category in CATEGORIES:
            penalty = sum(card.penalties.get((category, severity), 0) for severity in SEVERITIES)
            points = (None, None) if card.unjudged else (penalty, card.scaled(penalty))
            counts = (card.counts.get((category, severity), 0) for severity in SEVERITIES)
            line(category, *counts, *points, first=plain, rest=None, last_two=figure)
        total = book.add_format({"bold": True, "top": 1})
        sums = book.add_format({"bold": True, "top": 1, "num_format": "#,##0.0"})
        line(
            "Total",
            *map(card.count, SEVERITIES),
            card.penalty,
            card.per_thousand,
            first=total,
            rest=total,
            last_two=sums,
        )
        line()
    line("Weights", str(run.scoring.weights))
    line("Review decisions", len(run.decisions))
    sheet.merge_range(row, 1, row, 5, "")
    sheet.set_row(row, 62)
    top = {"valign": "top", "text_wrap": True}
    line(
        "Signature of the method",
        run.signature,
        first=book.add_format({"bold": True} | top),
        rest=book.add_format({"font_size": 9} | top),
    )
    for label in ("Signed off by", "Date"):
        line()
        line(label, "", "", "", rest=book.add_format({"bottom": 1}))


def _errors(book: Any, run: Run) -> None:
    sheet = book.add_worksheet("Errors")
    wrap, head = (
        book.add_format({"text_wrap": True, "valign": "top"}),
        book.add_format({"bold": True, "bg_color": "#e3e8ee"}),
    )
    inks = {name: book.add_format({"bold": True, "underline": 1, "font_color": ink}) for name, ink in _INK.items()}
    whole = {
        name: book.add_format({"bold": True, "font_color": ink, "text_wrap": True, "valign": "top"})
        for name, ink in _INK.items()
    }
    for column, name in enumerate(COLUMNS):
        sheet.set_column(column, column, _WIDTHS.get(name, 10))
        _put(sheet, 0, column, name, head)
    row = 0
    for row, (values, marked) in enumerate(error_rows(run), 1):
        if row > _MAX_ROWS:
            raise InputError(f"A worksheet holds {_MAX_ROWS:,} errors, and this run has more. Use --format csv.")
        spans = {"source": marked.source, "translation": marked.target} if marked else {}
        for column, (name, value) in enumerate(zip(COLUMNS, values, strict=True)):
            span = spans.get(name)
            parts = _parts(str(value), span, inks[marked.error.severity]) if marked and span else []
            if len(parts) > 2:
                sheet.write_rich_string(row, column, *parts, wrap)
            else:
                _put(
                    sheet,
                    row,
                    column,
                    value,
                    whole[marked.error.severity] if marked and (parts or name == "severity") else wrap,
                )
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(COLUMNS) - 1)


def _parts(text: str, span: Span, ink: Any) -> list[Any]:
    if len(text) > _MAX_CHARACTERS:
        return []
    text = escaping.xml(text)
    return [part for part in (text[: span[0]], ink, text[slice(*span)], text[span[1] :]) if part != ""]
