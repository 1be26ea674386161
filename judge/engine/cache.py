"""The reply cache."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.accounts import Usage
from judge.engine import database
from judge.engine.batch_notes import BatchNotes
from judge.engine.claims import Claims

# SQLite bounds the parameters of a statement.
_KEYS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class CachedReply:
    """A `text` of None notes that the prompt proved too long."""

    text: str | None
    refused_fields: tuple[str, ...] = ()


TOO_LONG = CachedReply(None)


class Cache:
    def __init__(self, folder: Path, write: bool) -> None:
        self._folder = folder
        self._database = database.connect(folder, write)
        self.claims = Claims(self._database, folder)
        self.batches = BatchNotes(self._database, folder, self.claims.owner)
        if write:
            self.claims.enter()

    def close(self) -> None:
        self.claims.leave()
        self._database.close()

    def get(self, keys: Sequence[str]) -> dict[str, CachedReply]:
        found = {}
        with database.as_storage_errors(self._folder):
            for start in range(0, len(keys), _KEYS_AT_ONCE):
                some = keys[start : start + _KEYS_AT_ONCE]
                marks = ",".join("?" * len(some))
                query = f"SELECT key, reply, fields FROM replies LEFT JOIN refused USING (key) WHERE key IN ({marks})"
                for key, text, fields in self._database.execute(query, some):
                    found[key] = CachedReply(text, tuple(fields.split(",")) if fields else ())
        return found

    def put(self, key: str, model: str, reply: CachedReply, usage: Usage, cost: float | None) -> None:
        """Store a reply, and end the claim on it."""
        row = (key, model, reply.text, time.time(), usage.prompt, usage.completion, cost)
        with database.transaction(self._database, self._folder):
            self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self._database.execute("DELETE FROM claims WHERE key = ?", (key,))
            self._database.execute("DELETE FROM refused WHERE key = ?", (key,))
            if reply.refused_fields:
                self._database.execute("INSERT INTO refused VALUES (?, ?)", (key, ",".join(reply.refused_fields)))
