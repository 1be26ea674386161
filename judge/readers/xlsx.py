"""The worksheets of an Excel workbook."""

import datetime
import io
import re
import string
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from judge.problems import InputError
from judge.readers.archives import zip_members
from judge.readers.files import read_bytes
from judge.readers.grids import Grid, TableRow, trimmed

SUFFIXES = (".xlsx", ".xlsm")
MAX_CELLS = 20_000_000
"""The reader lays a sheet out in full, so one far cell could take all memory."""

_CELL_REFERENCE = re.compile(rb"\br=[\"']([A-Z]{1,3})(\d{1,9})[\"']")
# Excel keeps this many. Further digits are noise from binary fractions.
_SIGNIFICANT_DIGITS = 15


def read_grids(path: Path) -> Iterator[Grid]:
    """Each worksheet that is not blank."""
    data = read_bytes(path)
    # All parts are unpacked, as that checks their stated sizes.
    for part, content in zip_members(data, path, r".*\.xml").items():
        if "worksheets" in part and _cells_spanned(content) > MAX_CELLS:
            raise InputError(f"{path}: a sheet spans more than the limit of {MAX_CELLS:,} cells. Delete its far cells.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            values = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            rows = trimmed(TableRow(line, list(map(_as_text, row))) for line, row in enumerate(values, 1))
            if rows:
                yield Grid(rows, name)
    except CalamineError as error:
        raise InputError(f"{path}: not a readable workbook ({error}). Save it again as XLSX.") from None


def _cells_spanned(worksheet: bytes) -> int:
    references = _CELL_REFERENCE.findall(worksheet)
    columns = {letters for letters, _ in references}
    width = max(map(_column_number, columns), default=0)
    height = max((int(row) for _, row in references), default=0)
    return width * height


def _column_number(letters: bytes) -> int:
    """1 for `A`, and 27 for `AA`."""
    number = 0
    for letter in letters.decode():
        number = number * len(string.ascii_uppercase) + string.ascii_uppercase.index(letter) + 1
    return number


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.{_SIGNIFICANT_DIGITS}g}"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value).replace("\r\n", "\n")
