"""Write values into a worksheet so that text stays text."""

from typing import Any, TypeAlias

from judge import escaping
from judge.documents import Span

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
