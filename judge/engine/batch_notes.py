"""The batches that the cache knows of. One is noted before it is submitted, so that no stop can lose it."""

import secrets
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from judge.engine.database import as_storage_errors, transaction


@dataclass(frozen=True, slots=True)
class OpenBatch:
    """A batch whose results are not collected. `id` is None until the provider has confirmed it."""

    token: str
    id: str | None
    owner: str
    created: float
    keys: frozenset[str]


class BatchNotes:
    def __init__(self, database: sqlite3.Connection, folder: Path, owner: str) -> None:
        self._database = database
        self._folder = folder
        self._owner = owner

    def begin(self, model: str, keys: Iterable[str]) -> OpenBatch:
        """Keys that are in another open batch are left out."""
        token, now = secrets.token_hex(8), time.time()
        taken = set()
        with transaction(self._database, self._folder):
            self._database.execute("INSERT INTO batches VALUES (?, NULL, ?, ?, ?, 1)", (token, model, self._owner, now))
            for key in keys:
                if self._database.execute("INSERT OR IGNORE INTO batched VALUES (?, ?)", (key, token)).rowcount:
                    taken.add(key)
        return OpenBatch(token, None, self._owner, now, frozenset(taken))

    def confirm(self, batch: OpenBatch, id: str) -> None:
        with as_storage_errors(self._folder):
            self._database.execute("UPDATE batches SET id = ? WHERE token = ?", (id, batch.token))

    def end(self, batch: OpenBatch) -> None:
        with transaction(self._database, self._folder):
            self._database.execute("UPDATE batches SET open = 0 WHERE token = ?", (batch.token,))
            self._database.execute("DELETE FROM batched WHERE token = ?", (batch.token,))

    def open_batches(self) -> list[OpenBatch]:
        with as_storage_errors(self._folder):
            keys: dict[str, set[str]] = {}
            for key, token in self._database.execute("SELECT key, token FROM batched").fetchall():
                keys.setdefault(token, set()).add(key)
            rows = self._database.execute("SELECT token, id, owner, created FROM batches WHERE open").fetchall()
        return [OpenBatch(token, id, owner, at, frozenset(keys.get(token, ()))) for token, id, owner, at in rows]

    def known_ids(self) -> set[str]:
        with as_storage_errors(self._folder):
            return {id for (id,) in self._database.execute("SELECT id FROM batches WHERE id IS NOT NULL")}
