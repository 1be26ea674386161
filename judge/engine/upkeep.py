"""Show, prune and merge caches."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from judge.engine import store
from judge.problems import InputError


@dataclass(frozen=True, slots=True)
class Holding:
    """One model's replies. `cost` is what they cost, or None if any had no price."""

    model: str
    replies: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    newest: float


def _existing(folder: Path) -> Path:
    if not (folder / store.FILE).is_file():
        raise InputError(f"{folder}: holds no cache ({store.FILE}). Name the cache's folder with --cache.")
    return folder


def holdings(folder: Path) -> list[Holding]:
    with closing(store.connect(folder, write=False)) as database, store.guarded(folder):
        rows = database.execute(
            "SELECT model, count(*), sum(prompt_tokens), sum(completion_tokens),"
            " CASE WHEN count(cost) = count(*) THEN sum(cost) END, max(created)"
            " FROM replies WHERE reply IS NOT NULL GROUP BY model ORDER BY model"
        )
        return [Holding(*row) for row in rows]


def prune(folder: Path, model: str | None = None, older_than_days: float | None = None, too_long: bool = False) -> int:
    """Delete the entries that meet every condition given, and return how many."""
    if model is None and older_than_days is None and not too_long:
        raise InputError("Say what to prune: --model, --older-than or --too-long. --older-than 0 prunes everything.")
    before = time.time() - (older_than_days or 0) * 86400
    with closing(store.connect(_existing(folder), write=True)) as database, store.guarded(folder):
        count = database.execute(
            "DELETE FROM replies WHERE created <= :before AND (NOT :too_long OR reply IS NULL)"
            " AND (:model IS NULL OR :model IN (model, substr(model, instr(model, ':') + 1)))",
            {"before": before, "model": model, "too_long": too_long},
        ).rowcount
        database.execute("VACUUM")
        return count


def merge(folder: Path, other: Path) -> int:
    """Copy the replies that `folder` lacks from `other`, and return how many."""
    with (
        closing(store.connect(_existing(other), write=False)) as source,
        closing(store.connect(folder, write=True)) as database,
        store.transaction(database, folder),
    ):
        rows = source.execute("SELECT * FROM replies")
        return database.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", rows).rowcount
