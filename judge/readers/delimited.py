"""CSV and TSV, whatever their separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from judge.readers.files import MAX_FILE_BYTES, read_text
from judge.readers.grids import Grid, TableRow, trimmed

# In the order in which they are tried.
_CSV_SEPARATORS = ",;\t|"
_OTHER_SEPARATORS = "\t,;|"
# Excel's way to name the separator in a first line.
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>.)"?(?=\n)', re.IGNORECASE)
_QUOTED_TSV_CELL = re.compile(r'(?:^|\t)"((?:[^"]|"")*+)"(?=\t|$)', re.MULTILINE)
_REASON_TO_QUOTE = re.compile(r'[",;\t\n]')


def read_grids(path: Path, encoding: str | None, marks_faults: bool = False) -> Iterator[Grid]:
    """The file split at each separator that it might have, the likeliest first.

    With `marks_faults`, a quote out of place spoils its row and not the grid.
    """
    text = read_text(path, encoding)
    separators = _CSV_SEPARATORS if path.suffix.lower() == ".csv" else _OTHER_SEPARATORS
    if stated := _SEPARATOR_LINE.match(text):
        separators = stated["separator"]
        text = text[stated.end() :]
    present = [separator for separator in separators if separator in text]
    for separator in present or [separators[0]]:
        grid = _split_with_quotes(text, separator, path)
        if separator == "\t" and (grid.fault or not _is_quoted_tsv(text, grid)):
            grid = _split_at_tabs(text)
        elif grid.fault and marks_faults:
            grid = _split_line_by_line(text, separator, path)
        if grid.rows:
            yield grid


def _split_with_quotes(text: str, separator: str, path: Path) -> Grid:
    csv.field_size_limit(MAX_FILE_BYTES)
    # The csv module ends a row at a lone carriage return. NUL cannot be in the text, so it stands in.
    lines = io.StringIO(text.replace("\r", "\x00"), newline="\n")
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    rows = []
    line = 1
    fault = None
    try:
        for cells in reader:
            rows.append(TableRow(line, [cell.replace("\x00", "\r") for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        fault = f"{path}, line {line}: a quoted cell is not closed properly ({error}). Double each quote inside a cell."
    return Grid(trimmed(rows), fault=fault)


def _split_line_by_line(text: str, separator: str, path: Path) -> Grid:
    """Once a quote is out of place, nothing says where a cell of several lines ends. Its lines are all malformed."""
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        grid = _split_with_quotes(line, separator, path)
        if grid.fault or line.count('"') % 2:
            rows.append(TableRow(number, [], f"{path}, line {number}: a quoted cell is not closed properly."))
        else:
            rows += [TableRow(number, row.cells) for row in grid.rows]
    width = max((len(row.cells) for row in takewhile(lambda row: not row.fault, rows)), default=0)
    for index, row in enumerate(rows):
        if index and rows[index - 1].fault and not row.fault and len(row.cells) < width:
            rows[index] = TableRow(row.line, [], f"{path}, line {row.line}: seems to be inside the cell above it.")
    return Grid(rows)


def _split_at_tabs(text: str) -> Grid:
    rows = (TableRow(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1))
    return Grid(trimmed(rows))


def _is_quoted_tsv(text: str, grid: Grid) -> bool:
    """Whether a tab-separated file is quoted as spreadsheets do it. In most such files a quote is text."""
    for row in grid.rows:
        swallows_rows = any("\t" in cell and "\n" in cell for cell in row.cells)
        if swallows_rows:
            return False
    has_quoted_header = text.lstrip().startswith('"')
    return has_quoted_header or any(_REASON_TO_QUOTE.search(cell) for cell in _QUOTED_TSV_CELL.findall(text))
