"""Show, prune and merge caches."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.engine import database
from judge.problems import InputError

_SECONDS_A_DAY = 24 * 60 * 60
# A model can be named with its provider or without.
_OLD_AND_OF_MODEL = "created <= :before AND (:model IS NULL OR :model IN (model, substr(model, instr(model, ':') + 1)))"


@dataclass(frozen=True, slots=True)
class Holding:
    """One model's replies. `cost` is what they cost, or None if any had no price."""

    model: str
    replies: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    newest: float


def holdings(folder: Path) -> list[Holding]:
    with closing(database.connect(folder, write=False)) as cache, database.as_storage_errors(folder):
        rows = cache.execute(
            "SELECT model, count(*), sum(prompt_tokens), sum(completion_tokens),"
            " CASE WHEN count(cost) = count(*) THEN sum(cost) END, max(created)"
            " FROM replies WHERE reply IS NOT NULL GROUP BY model ORDER BY model"
        )
        return [Holding(*row) for row in rows]


def prune(folder: Path, model: str | None, older_than_days: float | None, too_long: bool) -> int:
    """Delete the entries that meet every condition given, and return how many."""
    if model is None and older_than_days is None and not too_long:
        raise InputError("Say what to prune: --model, --older-than, --too-long or --batches. --older-than 0 is all.")
    _check_exists(folder)
    with closing(database.connect(folder, write=True)) as cache, database.as_storage_errors(folder):
        deleted = cache.execute(
            f"DELETE FROM replies WHERE {_OLD_AND_OF_MODEL} AND (NOT :too_long OR reply IS NULL)",
            {"before": _days_ago(older_than_days), "model": model, "too_long": too_long},
        )
        cache.execute("DELETE FROM reply_notes WHERE key NOT IN (SELECT key FROM replies)")
        cache.execute("VACUUM")
        return deleted.rowcount


def merge(folder: Path, other: Path) -> int:
    """Copy the replies that `folder` lacks from `other`, and return how many."""
    _check_exists(other)
    with (
        closing(database.connect(other, write=False)) as source,
        closing(database.connect(folder, write=True)) as cache,
        database.transaction(cache, folder),
    ):
        # First, while it can still be told which replies are new here.
        cache.executemany(
            "INSERT OR IGNORE INTO reply_notes SELECT ?, ?, ?, ? WHERE ? NOT IN (SELECT key FROM replies)",
            _rows(source, other, "SELECT *, key FROM reply_notes"),
        )
        replies = _rows(source, other, "SELECT * FROM replies")
        return cache.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", replies).rowcount


def _rows(cache: sqlite3.Connection, folder: Path, query: str) -> Iterator[tuple[Any, ...]]:
    """A failure names the cache that is read, and not the one that is written."""
    with database.as_storage_errors(folder):
        yield from cache.execute(query)


def forget_batches(folder: Path, model: str | None, older_than_days: float | None) -> int:
    """Give up the open batches that meet the conditions, and return how many."""
    _check_exists(folder)
    with closing(database.connect(folder, write=True)) as cache, database.transaction(cache, folder):
        conditions = {"before": _days_ago(older_than_days), "model": model}
        ended = cache.execute(f"UPDATE batches SET open = 0 WHERE open AND {_OLD_AND_OF_MODEL}", conditions)
        cache.execute("DELETE FROM batched WHERE token IN (SELECT token FROM batches WHERE NOT open)")
        return ended.rowcount


def _days_ago(days: float | None) -> float:
    return time.time() - (days or 0) * _SECONDS_A_DAY


def _check_exists(folder: Path) -> None:
    if not (folder / database.FILE).is_file():
        raise InputError(f"{folder}: holds no cache ({database.FILE}). Name the cache's folder with --cache.")
