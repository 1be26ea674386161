"""The cache: the replies, the batches that are under way, and which process is sending which request."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from judge.engine.database import Database
from judge.problems import StorageError


@dataclass(frozen=True, slots=True)
class CachedReply:
    """A `text` of None notes that the prompt proved too long. `cost` is None for a model with no price."""

    text: str | None
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    refused_fields: tuple[str, ...]
    model: str = ""
    """As the reply names it."""
    created: float = field(default_factory=time.time)


@dataclass(slots=True)
class History:
    """The token counts of a model's replies. `estimated` and `counted` are of the same prompts."""

    replies: int
    completion_tokens: int
    longest_completion: int
    estimated: int
    counted: int


@dataclass(frozen=True, slots=True)
class OpenBatch:
    """A batch whose results are not collected. `token` is our name for it, and `id` the provider's, once known."""

    token: str
    id: str | None
    owner: str
    created: float
    key_check: str
    refused_fields: tuple[str, ...]
    """What its lines went without, because the server had refused it."""
    keys: frozenset[str]

    def was_submitted_with(self, api_key: str | None) -> bool:
        return self.key_check == _key_check(self.token, api_key)


class Cache(Database):
    """Processes that share it share the work, as each claims a request before sending it.

    A claim lasts as long as its owner's file lock, which the system drops when the process dies.
    """

    def __init__(self, folder: Path, write: bool) -> None:
        super().__init__(folder, write)
        self.is_writable = write
        self.owner = secrets.token_hex(8)
        self._presence = self._lock(self.owner)
        if write:
            with self.storage_errors():
                self._presence.acquire()
            # A first write, so that a cache that takes none is known before anything is paid for.
            self.claim(self.owner)

    def close(self) -> None:
        if self._presence.is_locked:
            self._presence.release()
            with suppress(StorageError):
                self._forget(self.owner)
        super().close()

    def get(self, keys: Sequence[str]) -> dict[str, CachedReply]:
        rows = self.select(
            "SELECT key, reply, prompt_tokens, completion_tokens, cost, refused, served_model, created FROM replies"
            " LEFT JOIN reply_notes USING (key) LEFT JOIN served USING (key)"
            " WHERE key IN (SELECT value FROM json_each(?))",
            [json.dumps(keys)],
        )
        return {
            key: CachedReply(text, prompt, completion, cost, _names(refused), model or "", created)
            for key, text, prompt, completion, cost, refused, model, created in rows
        }

    def put(self, key: str, reply: CachedReply, model: str, schema: str, estimated_tokens: int) -> None:
        """`estimated_tokens` is our estimate of the prompt, or 0 if the server gave no count to compare it with."""
        row = (key, model, reply.text, reply.created, reply.prompt_tokens, reply.completion_tokens, reply.cost)
        notes = (key, schema, estimated_tokens, ",".join(reply.refused_fields))
        with self.transaction():
            self.change("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self.change("INSERT OR REPLACE INTO reply_notes VALUES (?, ?, ?, ?)", notes)
            self.change("INSERT OR REPLACE INTO served VALUES (?, ?)", (key, reply.model))

    def note_too_long(self, key: str, model: str) -> None:
        self.put(key, CachedReply(None, 0, 0, 0, ()), model, schema="", estimated_tokens=0)

    def history(self, model: str, schema: str) -> History:
        (sums,) = self.select(
            "SELECT count(*), total(completion_tokens), max(completion_tokens), total(estimated_tokens),"
            " total(CASE WHEN estimated_tokens THEN prompt_tokens END)"
            " FROM replies JOIN reply_notes USING (key) WHERE model = ? AND schema = ?",
            (model, schema),
        )
        return History(*(int(value or 0) for value in sums))

    def claim(self, key: str) -> bool:
        """Whether the caller may send the request: no living process is sending it, and no open batch holds it."""
        while not self.change("INSERT OR IGNORE INTO claims VALUES (?, ?)", (key, self.owner)):
            holders = self.select("SELECT owner FROM claims WHERE key = ?", (key,))
            if any(self.is_alive(owner) for (owner,) in holders):
                return False
        if self.select("SELECT 1 FROM batched WHERE key = ?", (key,)):
            self.release(key)
            return False
        return True

    def release(self, key: str) -> None:
        self.change("DELETE FROM claims WHERE key = ? AND owner = ?", (key, self.owner))

    def is_alive(self, owner: str) -> bool:
        """Whether a process still runs. The claims of one that does not are dropped."""
        if owner == self.owner:
            return True
        with self.storage_errors():
            try:
                self._lock(owner).acquire().lock.release()
            except Timeout:
                return True
        self._forget(owner)
        return False

    def begin_batch(self, model: str, keys: Iterable[str], api_key: str | None, refused: tuple[str, ...]) -> OpenBatch:
        """Note a batch of claimed keys before it is submitted, so that no stop can lose it."""
        token = secrets.token_hex(8)
        batch = OpenBatch(token, None, self.owner, time.time(), _key_check(token, api_key), refused, frozenset(keys))
        with self.transaction():
            row = (token, model, self.owner, batch.created)
            self.change("INSERT INTO batches VALUES (?, NULL, ?, ?, ?, 1)", row)
            notes = (token, batch.key_check, ",".join(refused))
            self.change("INSERT INTO batch_notes VALUES (?, ?, ?)", notes)
            for key in batch.keys:
                self.change("INSERT INTO batched VALUES (?, ?)", (key, token))
        return batch

    def confirm_batch(self, batch: OpenBatch, id: str) -> None:
        self.change("UPDATE batches SET id = ? WHERE token = ?", (id, batch.token))

    def end_batch(self, batch: OpenBatch) -> None:
        with self.transaction():
            self.change("UPDATE batches SET open = 0 WHERE token = ?", (batch.token,))
            self.change("DELETE FROM batched WHERE token = ?", (batch.token,))

    def open_batches(self) -> list[OpenBatch]:
        rows = self.select(
            "SELECT token, id, owner, created, key_check, refused, group_concat(key)"
            " FROM batches JOIN batch_notes USING (token) JOIN batched USING (token) GROUP BY token ORDER BY created"
        )
        return [
            OpenBatch(token, id, owner, created, key_check, _names(refused), frozenset(_names(keys)))
            for token, id, owner, created, key_check, refused, keys in rows
        ]

    def batch_ids(self) -> set[str]:
        return {id for (id,) in self.select("SELECT id FROM batches WHERE id IS NOT NULL")}

    def _lock(self, owner: str) -> FileLock:
        return FileLock(self.folder / "owners" / f"{owner}.lock", timeout=0, thread_local=False)

    def _forget(self, owner: str) -> None:
        with self.storage_errors():
            Path(self._lock(owner).lock_file).unlink(missing_ok=True)
        self.change("DELETE FROM claims WHERE owner = ?", (owner,))


def _names(column: str | None) -> tuple[str, ...]:
    return tuple(column.split(",")) if column else ()


def _key_check(token: str, api_key: str | None) -> str:
    """Three bytes of a salted hash: enough to tell two keys apart, and far too few to find one."""
    return hashlib.sha256(f"{token}{api_key}".encode()).hexdigest()[:6]
