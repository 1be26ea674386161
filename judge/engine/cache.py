"""The reply cache. Several processes can share it, and each claims a request before it sends it."""

import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from judge.engine import store
from judge.judges.protocol import Usage
from judge.problems import StorageError


@dataclass(frozen=True, slots=True)
class OpenBatch:
    """A batch whose results are not collected. `id` is None until the provider has confirmed it."""

    token: str
    id: str | None
    owner: str
    created: float
    keys: frozenset[str]


class Cache:
    def __init__(self, folder: Path, write: bool = True) -> None:
        self.folder, self.owner = folder, secrets.token_hex(8)
        self._database = store.connect(folder, write)
        # The system drops this lock when the process dies, however it dies. That tells others to take its claims.
        self._presence = self._lock(self.owner) if write else None
        if self._presence:
            with store.guarded(folder):
                self._presence.acquire()
                for lock in (folder / "owners").glob("*.lock"):
                    if time.time() - _modified(lock) > 60:
                        self.is_alive(lock.stem)
            # A first write, so that a cache that takes none is known before anything is paid for.
            self.claim(self.owner)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._presence:
            self._presence.release()
            with suppress(StorageError):
                self._forget(self.owner)
        self._database.close()

    def get(self, keys: Sequence[str]) -> dict[str, str | None]:
        """The replies that it holds. None means that the prompt proved too long."""
        found: dict[str, str | None] = {}
        with store.guarded(self.folder):
            for start in range(0, len(keys), 500):
                part = keys[start : start + 500]
                marks = ",".join("?" * len(part))
                found.update(self._database.execute(f"SELECT key, reply FROM replies WHERE key IN ({marks})", part))
        return found

    def put(self, key: str, model: str, reply: str | None, usage: Usage, cost: float | None) -> None:
        row = (key, model, reply, time.time(), usage.prompt, usage.completion, cost)
        with store.transaction(self._database, self.folder):
            self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self._database.execute("DELETE FROM claims WHERE key = ?", (key,))

    def claim(self, key: str) -> bool:
        """Whether the caller may send the request: nobody alive is sending it."""
        with store.guarded(self.folder):
            while not self._database.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (key, self.owner)).rowcount:
                holder = self._database.execute("SELECT owner FROM claims WHERE key = ?", (key,)).fetchone()
                if holder and self.is_alive(holder[0]):
                    return False
        return True

    def release(self, key: str) -> None:
        with store.guarded(self.folder):
            self._database.execute("DELETE FROM claims WHERE key = ? AND owner = ?", (key, self.owner))

    def is_alive(self, owner: str) -> bool:
        """Whether a process still runs. The claims of one that does not are dropped."""
        if owner == self.owner:
            return True
        with store.guarded(self.folder), suppress(Timeout):
            with self._lock(owner):
                pass
            self._forget(owner)
            return False
        return True

    def _lock(self, owner: str) -> FileLock:
        return FileLock(self.folder / "owners" / f"{owner}.lock", timeout=0, thread_local=False)

    def _forget(self, owner: str) -> None:
        with store.guarded(self.folder):
            Path(self._lock(owner).lock_file).unlink(missing_ok=True)
            self._database.execute("DELETE FROM claims WHERE owner = ?", (owner,))

    def begin_batch(self, model: str, keys: Iterable[str]) -> OpenBatch:
        """Note a batch before it is submitted. Keys that are in another open batch are left out."""
        token, now = secrets.token_hex(8), time.time()
        with store.transaction(self._database, self.folder):
            self._database.execute("INSERT INTO batches VALUES (?, NULL, ?, ?, ?, 1)", (token, model, self.owner, now))
            taken = [
                key
                for key in keys
                if self._database.execute("INSERT OR IGNORE INTO batched VALUES (?, ?)", (key, token)).rowcount
            ]
        return OpenBatch(token, None, self.owner, now, frozenset(taken))

    def confirm_batch(self, token: str, id: str) -> None:
        with store.guarded(self.folder):
            self._database.execute("UPDATE batches SET id = ? WHERE token = ?", (id, token))

    def end_batch(self, token: str) -> None:
        with store.transaction(self._database, self.folder):
            self._database.execute("UPDATE batches SET open = 0 WHERE token = ?", (token,))
            self._database.execute("DELETE FROM batched WHERE token = ?", (token,))

    def open_batches(self) -> list[OpenBatch]:
        with store.guarded(self.folder):
            keys: dict[str, set[str]] = {}
            for key, token in self._database.execute("SELECT key, token FROM batched").fetchall():
                keys.setdefault(token, set()).add(key)
            rows = self._database.execute("SELECT token, id, owner, created FROM batches WHERE open").fetchall()
        return [OpenBatch(token, id, owner, at, frozenset(keys.get(token, ()))) for token, id, owner, at in rows]

    def batch_ids(self) -> set[str]:
        with store.guarded(self.folder):
            return {id for (id,) in self._database.execute("SELECT id FROM batches WHERE id IS NOT NULL")}


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return time.time()
