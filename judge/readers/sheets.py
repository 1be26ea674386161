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
    path: Path, encoding: str | None, is_header: HeaderTest, wanted: str, default_header: list[str] | None = None
) -> list[Sheet]:
    """The tables of a file. `wanted` says what a header needs; `default_header` serves a table that has none."""
    if path.suffix.lower() in xlsx.SUFFIXES:
        grids = list(xlsx.read_grids(path))
        sheets = _worksheets(grids, path, is_header, wanted)
    else:
        grids = list(delimited.read_grids(path, encoding))
        sheets = _text_table(grids, path, is_header)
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
        _check_no_surplus_cells(grid.rows[header_index:], path)
        return [_sheet(grid, header_index, str(path))]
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


def _check_no_surplus_cells(rows: list[TableRow], path: Path) -> None:
    """In a text file, a cell beyond the header means that a separator stands unquoted inside a cell."""
    header, *body = rows
    width = max(number for number, cell in enumerate(header.cells, 1) if cell)
    for row in body:
        if any(row.cells[width:]):
            raise InputError(
                f"{path}, line {row.line}: has more cells than the header's {width}. "
                "Put quotes around text that holds the separator, or name the column."
            )


def _sheet(grid: Grid, header_index: int, place: str) -> Sheet:
    header = grid.rows[header_index].cells
    padding = [""] * len(header)
    rows = []
    for row in grid.rows[header_index + 1 :]:
        cells = (row.cells + padding)[: len(header)]
        # Tables that were joined repeat their header.
        if cells != header:
            rows.append(TableRow(row.line, cells))
    return Sheet(grid.name, place, header, rows)
