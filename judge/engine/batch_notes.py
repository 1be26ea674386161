"""The batches that the cache knows of. One is noted before it is submitted, so that no stop can lose it."""

import hashlib
import secrets
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from judge.engine.database import as_storage_errors, names_in, transaction


@dataclass(frozen=True, slots=True)
class OpenBatch:
    """A batch whose results are not collected. `id` is None until the provider has confirmed it."""

    token: str
    id: str | None
    owner: str
    created: float
    keys: frozenset[str]
    key_check: str | None = None
    """Tells whether an API key is the one that submitted it. Format 1 did not keep it."""
    refused_fields: tuple[str, ...] = ()
    """What its lines went without, because the server had refused it."""

    def was_submitted_with(self, api_key: str | None) -> bool:
        return self.key_check == _key_check(self.token, api_key)


def _key_check(token: str, api_key: str | None) -> str:
    """Three bytes of a salted hash: enough to tell two keys apart, and far too few to find one."""
    return hashlib.sha256(f"{token}{api_key}".encode()).hexdigest()[:6]


class BatchNotes:
    def __init__(self, database: sqlite3.Connection, folder: Path, owner: str) -> None:
        self._database = database
        self._folder = folder
        self._owner = owner

    def begin(self, model: str, keys: Iterable[str], api_key: str | None, refused: tuple[str, ...]) -> OpenBatch:
        """Keys that are in another open batch are left out."""
        token, now = secrets.token_hex(8), time.time()
        key_check = _key_check(token, api_key)
        taken = set()
        with transaction(self._database, self._folder):
            self._database.execute("INSERT INTO batches VALUES (?, NULL, ?, ?, ?, 1)", (token, model, self._owner, now))
            self._database.execute("INSERT INTO batch_notes VALUES (?, ?, ?)", (token, key_check, ",".join(refused)))
            for key in keys:
                if self._database.execute("INSERT OR IGNORE INTO batched VALUES (?, ?)", (key, token)).rowcount:
                    taken.add(key)
        return OpenBatch(token, None, self._owner, now, frozenset(taken), key_check, refused)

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
            rows = self._database.execute(
                "SELECT token, id, owner, created, key_check, refused"
                " FROM batches LEFT JOIN batch_notes USING (token) WHERE open"
            ).fetchall()
        return [
            OpenBatch(token, id, owner, created, frozenset(keys.get(token, ())), key_check, names_in(refused))
            for token, id, owner, created, key_check, refused in rows
        ]

    def holds(self, key: str) -> bool:
        """Whether an open batch has the request."""
        with as_storage_errors(self._folder):
            return self._database.execute("SELECT 1 FROM batched WHERE key = ?", (key,)).fetchone() is not None

    def known_ids(self) -> set[str]:
        with as_storage_errors(self._folder):
            return {id for (id,) in self._database.execute("SELECT id FROM batches WHERE id IS NOT NULL")}
