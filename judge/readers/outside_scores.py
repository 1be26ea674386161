"""Scores from other tools, such as COMET's: a row for each system, and a column for each metric."""

import logging
import math
import unicodedata
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.readers.columns import meaning
from judge.readers.files import label
from judge.readers.sheets import read_sheets

log = logging.getLogger(__name__)

_KEYS = {"system": "system", "mode": "mode", "condition": "mode", "direction": "direction", "lp": "direction"}
_NOT_SCORES = {"documents", "aligner", "bleu signature", "chrf signature", ""}


def read_scores(path: Path, encoding: str | None = None) -> list[dict[str, Any]]:
    """Rows with `system`, with `mode` and `direction` if the file has them, and with a number or None for the rest."""
    sheet = read_sheets(
        path, encoding, lambda cells: len(cells) > 1 and "system" in map(label, cells), "a system column"
    )[0]
    names = [_KEYS.get(label(cell)) or label(cell).replace(" ", "_") for cell in sheet.header]
    rows: dict[tuple[str, ...], dict[str, Any]] = {}
    for line, cells in sheet.rows:
        place = f"{sheet.place}, line {line}"
        row: dict[str, Any] = {}
        if label(cells[names.index("system")]) in ("total", "average", "mean", "sum"):
            log.warning("%s: skipped, as it sums up other rows.", place)
            continue
        for name, head, cell in zip(names, sheet.header, cells, strict=True):
            if name in row:
                raise InputError(f"{sheet.place}: two columns are named {head}.")
            if name in _KEYS:
                if not cell:
                    raise InputError(f"{place}: the {head} is empty. Fill it in, or delete the row.")
                row[name] = label(cell).replace(" ", "") if name == "direction" else cell
            elif label(head) not in _NOT_SCORES and meaning(head).role != "note":
                row[name] = _number(cell, f"{place}, column {head}")
        if rows.setdefault(tuple(row[name] for name in names if name in _KEYS), row) is not row:
            raise InputError(
                f"{place}: a second row for {row['system']}. Give one for each system, mode and direction."
            )
    return list(rows.values())


def _number(cell: str, place: str) -> float | None:
    if cell.lower() in ("", "-", "–", "none", "nan", "n/a", "na"):
        return None
    try:
        # A score is never in the thousands, so a comma is a decimal comma.
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{place}: {cell!r} is not a number.")
    return value
