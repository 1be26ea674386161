"""The reply cache."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.accounts import Usage
from judge.engine import database
from judge.engine.batch_notes import BatchNotes
from judge.engine.claims import Claims
from judge.engine.experience import History

# SQLite bounds the parameters of a statement.
_KEYS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class CachedReply:
    """A `text` of None notes that the prompt proved too long."""

    text: str | None
    prompt_tokens: int = 0
    estimated_tokens: int | None = None
    """Our estimate of the prompt. Format 1 did not keep it."""
    refused_fields: tuple[str, ...] = ()
    cost: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class NewReply:
    """`cost` is None for a model with no price."""

    key: str
    model: str
    schema: str
    text: str
    usage: Usage
    cost: float | None
    estimated_tokens: int
    """0 if the server gave no count to compare it with."""
    refused_fields: tuple[str, ...]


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
                rows = self._database.execute(
                    "SELECT key, reply, prompt_tokens, estimated_tokens, refused, cost"
                    f" FROM replies LEFT JOIN reply_notes USING (key) WHERE key IN ({','.join('?' * len(some))})",
                    some,
                )
                for key, text, counted, estimated, refused, cost in rows:
                    found[key] = CachedReply(text, counted, estimated, database.names_in(refused), cost or 0.0)
        return found

    def put(self, reply: NewReply) -> None:
        """Store a reply, and end the claim on it."""
        usage = reply.usage
        row = (reply.key, reply.model, reply.text, time.time(), usage.prompt, usage.completion, reply.cost)
        notes = (reply.key, reply.schema, reply.estimated_tokens, ",".join(reply.refused_fields))
        with database.transaction(self._database, self._folder):
            self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self._database.execute("INSERT OR REPLACE INTO reply_notes VALUES (?, ?, ?, ?)", notes)
            self._database.execute("DELETE FROM claims WHERE key = ?", (reply.key,))

    def note_too_long(self, key: str, model: str) -> None:
        with database.transaction(self._database, self._folder):
            row = (key, model, time.time())
            self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, NULL, ?, 0, 0, 0)", row)
            self._database.execute("DELETE FROM reply_notes WHERE key = ?", (key,))

    def history(self, model: str, schema: str) -> History:
        """Format 1 did not say which schema a reply had, so its replies count for every one."""
        with database.as_storage_errors(self._folder):
            sums = self._database.execute(
                "SELECT count(*), total(completion_tokens), max(completion_tokens), total(estimated_tokens),"
                " total(CASE WHEN estimated_tokens THEN prompt_tokens END)"
                " FROM replies LEFT JOIN reply_notes USING (key)"
                " WHERE model = :model AND reply IS NOT NULL AND coalesce(schema, :schema) = :schema",
                {"model": model, "schema": schema},
            ).fetchone()
        return History(*(int(value or 0) for value in sums))
