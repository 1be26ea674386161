"""Scores from other tools, such as COMET's: a row for each system, and a column for each metric."""

import logging
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.readers.columns import meaning
from judge.readers.files import label
from judge.readers.ratings.segment_scores import score_of
from judge.readers.sheets import read_sheets

log = logging.getLogger(__name__)

# The columns that say what a row is about, by their headers.
_KEY_BY_HEADER = {"system": "system", "mode": "mode", "condition": "mode", "direction": "direction", "lp": "direction"}
_KEYS = ("system", "mode", "direction")
# What `judge score` writes beside its scores.
_NOT_SCORES = {"documents", "aligner", "bleu signature", "chrf signature", ""}
_SUMMARY_ROWS = {"total", "average", "mean", "sum"}


def read_scores(path: Path, encoding: str | None = None) -> list[dict[str, Any]]:
    """Rows with `system`, with `mode` and `direction` if the file has them, and with a number or None for the rest."""
    sheet = read_sheets(path, encoding, _is_header, "a system column")[0]
    columns = _columns_by_name(sheet.header, sheet.place)
    scores_by_key: dict[tuple[str | None, ...], dict[str, Any]] = {}
    for row in sheet.rows:
        place = f"{sheet.place}, line {row.line}"
        if label(row.cells[columns["system"]]) in _SUMMARY_ROWS:
            log.warning("%s: skipped, as it sums up other rows.", place)
            continue
        scores: dict[str, Any] = {}
        for name, index in columns.items():
            scores[name] = _value(name, row.cells[index], sheet.header[index], place)
        key = tuple(map(scores.get, _KEYS))
        if key in scores_by_key:
            raise InputError(
                f"{place}: a second row for {scores['system']}. Give one for each system, mode and direction."
            )
        scores_by_key[key] = scores
    return list(scores_by_key.values())


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and "system" in map(label, cells)


def _columns_by_name(header: list[str], place: str) -> dict[str, int]:
    columns = {}
    for index, cell in enumerate(header):
        if label(cell) in _NOT_SCORES or meaning(cell).role == "note":
            continue
        name = _KEY_BY_HEADER.get(label(cell)) or label(cell).replace(" ", "_")
        if name in columns:
            raise InputError(f"{place}: two columns are named {cell}.")
        columns[name] = index
    return columns


def _value(name: str, cell: str, column: str, place: str) -> str | float | None:
    if name not in _KEYS:
        return score_of(cell, f"{place}, column {column}")
    if not cell:
        raise InputError(f"{place}: the {column} is empty. Fill it in, or delete the row.")
    return _direction(cell) if name == "direction" else cell


def _direction(cell: str) -> str:
    """As a document's direction is written: `ende` for `EN-DE`, and `en_pt-BR` as it stands."""
    names_variants = "_" in cell and "-" in cell
    return cell if names_variants else label(cell).replace(" ", "")
