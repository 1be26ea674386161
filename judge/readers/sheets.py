"""CSV, TSV and XLSX as rows of text under a header, wherever that header is."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.problems import InputError
from judge.readers import delimited, xlsx
from judge.readers.grids import Grid, TableRow

log = logging.getLogger(__name__)

HEADER_SEARCH_ROWS = 30
"""Titles and notes may stand above a header. Further down, a row that looks like one is data."""

# Of the row that a message shows in the place of a header.
_SHOWN_CHARACTERS = 200

HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True, slots=True)
class Sheet:
    """Rows that are not blank, each as wide as the header. `place` is how a message names the sheet."""

    name: str
    place: str
    header: list[str]
    rows: list[TableRow]


def read_sheets(
    path: Path,
    encoding: str | None,
    is_header: HeaderTest,
    wanted: str,
    default_header: list[str] | None = None,
    marks_faults: bool = False,
) -> list[Sheet]:
    """The tables of a file. `wanted` says what a header needs; `default_header` serves a table that has none.

    With `marks_faults` a malformed row comes with its `fault`. Otherwise it is refused.
    """
    if path.suffix.lower() in xlsx.SUFFIXES:
        grids = list(xlsx.read_grids(path))
        sheets = _worksheets(grids, path, is_header, wanted)
    else:
        grids = list(delimited.read_grids(path, encoding, marks_faults))
        sheets = _text_table(grids, path, is_header)
    faults = (row.fault for sheet in sheets for row in sheet.rows if row.fault)
    if not marks_faults and (fault := next(faults, None)):
        raise InputError(fault)
    if not grids:
        raise InputError(f"{path}: the file is empty.")
    if not sheets and default_header:
        sheets = _headerless_table(grids, path, default_header)
    if not sheets:
        first_row = max((grid.rows[0] for grid in grids), key=lambda row: len(row.cells))
        found = ", ".join(first_row.cells)[:_SHOWN_CHARACTERS]
        raise InputError(f"{path}, line {first_row.line}: no header with {wanted} (found: {found}).")
    return sheets


def _worksheets(grids: list[Grid], path: Path, is_header: HeaderTest, wanted: str) -> list[Sheet]:
    sheets = []
    skipped = []
    for grid in grids:
        place = f"{path}, sheet {grid.name}"
        header_index = _header_index(grid, is_header)
        if header_index is None:
            skipped.append(place)
        else:
            sheets.append(_sheet(grid, header_index, place))
    if sheets:
        for place in skipped:
            log.warning("%s: skipped, as it has no header with %s.", place, wanted)
    return sheets


def _text_table(grids: list[Grid], path: Path, is_header: HeaderTest) -> list[Sheet]:
    """The table under the first separator that gives it a header, if any does."""
    for grid in grids:
        header_index = _header_index(grid, is_header)
        if header_index is None:
            continue
        if grid.fault:
            raise InputError(grid.fault)
        checked = Grid(_with_surplus_marked(grid.rows[header_index:], path))
        return [_sheet(checked, 0, str(path))]
    return []


def _headerless_table(grids: list[Grid], path: Path, header: list[str]) -> list[Sheet]:
    for grid in grids:
        if not grid.fault and all(len(row.cells) == len(header) for row in grid.rows):
            log.warning("%s: no header, so its columns are taken as %s.", path, " and ".join(header))
            return [Sheet(grid.name, str(path), header, grid.rows)]
    return []


def _header_index(grid: Grid, is_header: HeaderTest) -> int | None:
    for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
        if is_header(row.cells):
            return index
    return None


def _with_surplus_marked(rows: list[TableRow], path: Path) -> list[TableRow]:
    """In a text file, a cell beyond the header means that a separator stands unquoted inside a cell."""
    width = max(number for number, cell in enumerate(rows[0].cells, 1) if cell)
    advice = "Put quotes around text that holds the separator, or name the column."
    cause = f"has more cells than the header's {width}. {advice}"
    return [
        TableRow(row.line, [], f"{path}, line {row.line}: {cause}") if any(row.cells[width:]) else row for row in rows
    ]


def _sheet(grid: Grid, header_index: int, place: str) -> Sheet:
    header = grid.rows[header_index].cells
    padding = [""] * len(header)
    rows = []
    for row in grid.rows[header_index + 1 :]:
        cells = (row.cells + padding)[: len(header)]
        # Tables that were joined repeat their header.
        if cells != header or row.fault:
            rows.append(TableRow(row.line, cells, row.fault, row.untrimmed))
    return Sheet(grid.name, place, header, rows)
