"""CSV, TSV and XLSX as rows of text under a header, wherever that header is."""

import csv
import datetime
import io
import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from judge.problems import InputError
from judge.readers.files import MAX_FILE_BYTES, read_bytes, read_text
from judge.readers.markup import unpack

log = logging.getLogger(__name__)

MAX_CELLS = 20_000_000
_TITLE_ROWS = 30
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True, slots=True)
class Sheet:
    """Rows that are not blank, each with its line, and as wide as the header."""

    name: str
    place: str
    header: list[str]
    rows: Rows


def read_sheets(
    path: Path, encoding: str | None, is_header: Callable[[list[str]], bool], wanted: str, bare: list[str] | None = None
) -> list[Sheet]:
    """The tables of a file. `wanted` says what a header needs; `bare` is the header of a table that has none."""
    workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    readings = list(_workbook(path) if workbook else _delimited(path, encoding))
    sheets, skipped = [], []
    for name, rows, fault in readings:
        place = f"{path}, sheet {name}" if workbook else str(path)
        start = _header_row(rows, is_header)
        if start is None:
            skipped.append(place)
            continue
        if fault:
            raise InputError(fault)
        sheets.append(_under(rows[start][1], rows[start + 1 :], name, place, workbook))
        if not workbook:
            return sheets
    if sheets:
        for place in skipped:
            log.warning("%s: skipped, as it has no header with %s.", place, wanted)
        return sheets
    for name, rows, fault in readings:
        if bare and not fault and all(len(cells) == len(bare) for _, cells in rows):
            log.warning("%s: no header, so its columns are taken as %s.", path, " and ".join(bare))
            return [Sheet(name, str(path), bare, rows)]
    if not readings:
        raise InputError(f"{path}: the file is empty.")
    line, cells = max((rows[0] for _, rows, _ in readings), key=lambda row: len(row[1]))
    raise InputError(f"{path}, line {line}: no header with {wanted} (found: {', '.join(cells)[:200]}).")


def _header_row(rows: Rows, is_header: Callable[[list[str]], bool]) -> int | None:
    return next((index for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if is_header(cells)), None)


def _under(header: list[str], rows: Rows, name: str, place: str, workbook: bool) -> Sheet:
    width = len(header)
    named = max(index for index, cell in enumerate(header) if cell) + 1
    kept = []
    for line, cells in rows:
        if not workbook and any(cells[named:]):
            raise InputError(
                f"{place}, line {line}: has more cells than the header's {named}. "
                "Put quotes around text that holds the separator, or name the column."
            )
        cells = (cells + [""] * width)[:width]
        if cells != header:
            kept.append((line, cells))
    return Sheet(name, place, header, kept)


def _delimited(path: Path, encoding: str | None) -> Iterator[tuple[str, Rows, str | None]]:
    """The file under each separator that it might have, with the fault that ended that reading."""
    text = read_text(path, encoding)
    csv.field_size_limit(MAX_FILE_BYTES)
    separators = "\t,;|" if path.suffix.lower() != ".csv" else ",;\t|"
    if stated := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        separators, text = stated[1], text[stated.end() - 1 :]
    for separator in [separator for separator in separators if separator in text] or separators[:1]:
        rows, fault = _split(text, separator, path)
        if separator == "\t" and (fault or not _needs_quotes(text, rows)):
            lines = enumerate(text.split("\n"), 1)
            rows, fault = _tidy([(number, line.split("\t")) for number, line in lines]), None
        if rows:
            yield "", rows, fault


def _split(text: str, separator: str, path: Path) -> tuple[Rows, str | None]:
    # The csv module ends a row at a lone carriage return. NUL cannot be in the text, so it stands in.
    lines = io.StringIO(text.replace("\r", "\x00"), newline="\n")
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    rows, line, fault = [], 1, None
    try:
        for cells in reader:
            rows.append((line, [cell.replace("\x00", "\r") for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        fault = f"{path}, line {line}: a quoted cell is not closed properly ({error}). Double each quote inside a cell."
    return _tidy(rows), fault


def _needs_quotes(text: str, rows: Rows) -> bool:
    """Whether a tab-separated file is quoted as spreadsheets do it. In most such files a quote is text."""
    if any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells):
        return False
    quoted = re.findall(r'(?:^|\t)"((?:[^"]|"")*+)"(?=\t|$)', text, re.MULTILINE)
    return text.lstrip().startswith('"') or any(re.search(r'[",;\t\n]', cell) for cell in quoted)


def _tidy(rows: Rows) -> Rows:
    stripped = ((line, [cell.strip().lstrip("\ufeff") for cell in cells]) for line, cells in rows)
    return [(line, cells) for line, cells in stripped if any(cells)]


def _workbook(path: Path) -> Iterator[tuple[str, Rows, None]]:
    data = read_bytes(path)
    for part, content in unpack(data, path, r".*\.xml").items():
        # The reader lays a sheet out in full, so one far cell could take all memory.
        cells = re.findall(rb"\br=[\"']([A-Z]{1,3})(\d{1,9})[\"']", content) if "worksheets" in part else []
        width = max((_column_number(letters) for letters in {letters for letters, _ in cells}), default=0)
        if width * max((int(row) for _, row in cells), default=0) > MAX_CELLS:
            raise InputError(f"{path}: a sheet spans more than the limit of {MAX_CELLS:,} cells. Delete its far cells.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            values = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            if rows := _tidy([(line, [_shown(value) for value in row]) for line, row in enumerate(values, 1)]):
                yield name, rows, None
    except CalamineError as error:
        raise InputError(f"{path}: not a readable workbook ({error}). Save it again as XLSX.") from None


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value).replace("\r\n", "\n")
