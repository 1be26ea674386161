"""Show, prune and merge caches."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from judge.engine import database
from judge.problems import InputError

_SECONDS_A_DAY = 24 * 60 * 60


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
        raise InputError("Say what to prune: --model, --older-than or --too-long. --older-than 0 prunes everything.")
    _check_exists(folder)
    before = time.time() - (older_than_days or 0) * _SECONDS_A_DAY
    with closing(database.connect(folder, write=True)) as cache, database.as_storage_errors(folder):
        deleted = cache.execute(
            "DELETE FROM replies WHERE created <= :before AND (NOT :too_long OR reply IS NULL)"
            " AND (:model IS NULL OR :model IN (model, substr(model, instr(model, ':') + 1)))",
            {"before": before, "model": model, "too_long": too_long},
        )
        cache.execute("DELETE FROM refused WHERE key NOT IN (SELECT key FROM replies)")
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
            "INSERT OR IGNORE INTO refused SELECT :key, :fields WHERE :key NOT IN (SELECT key FROM replies)",
            ({"key": key, "fields": fields} for key, fields in source.execute("SELECT key, fields FROM refused")),
        )
        replies = source.execute("SELECT * FROM replies")
        return cache.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", replies).rowcount


def _check_exists(folder: Path) -> None:
    if not (folder / database.FILE).is_file():
        raise InputError(f"{folder}: holds no cache ({database.FILE}). Name the cache's folder with --cache.")
