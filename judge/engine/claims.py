"""Which process is sending which request. Several processes can share a cache, and then share the work."""

import secrets
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from judge.engine.database import as_storage_errors
from judge.problems import StorageError

# A lock file that is younger may belong to a process that is just taking it.
_SETTLED_SECONDS = 60


class Claims:
    """A claim lasts as long as its owner's file lock, which the system drops when the process dies."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self.owner = secrets.token_hex(8)
        self._database = database
        self._folder = folder
        self._presence = self._lock(self.owner)

    def enter(self) -> None:
        with as_storage_errors(self._folder):
            self._presence.acquire()
            self._forget_dead_owners()
        # A first write, so that a cache that takes none is known before anything is paid for.
        self.claim(self.owner)

    def leave(self) -> None:
        if self._presence.is_locked:
            self._presence.release()
            with suppress(StorageError):
                self._forget(self.owner)

    def claim(self, key: str) -> bool:
        """Whether the caller may send the request: nobody alive is sending it."""
        with as_storage_errors(self._folder):
            while not self._database.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (key, self.owner)).rowcount:
                holder = self._database.execute("SELECT owner FROM claims WHERE key = ?", (key,)).fetchone()
                if holder and self.is_alive(holder[0]):
                    return False
        return True

    def release(self, key: str) -> None:
        with as_storage_errors(self._folder):
            self._database.execute("DELETE FROM claims WHERE key = ? AND owner = ?", (key, self.owner))

    def is_alive(self, owner: str) -> bool:
        """Whether a process still runs. The claims of one that does not are dropped."""
        if owner == self.owner:
            return True
        with as_storage_errors(self._folder):
            try:
                self._lock(owner).acquire().lock.release()
            except Timeout:
                return True
        self._forget(owner)
        return False

    def _forget_dead_owners(self) -> None:
        for lock_file in (self._folder / "owners").glob("*.lock"):
            with suppress(FileNotFoundError):
                if time.time() - lock_file.stat().st_mtime > _SETTLED_SECONDS:
                    self.is_alive(lock_file.stem)

    def _lock(self, owner: str) -> FileLock:
        return FileLock(self._folder / "owners" / f"{owner}.lock", timeout=0, thread_local=False)

    def _forget(self, owner: str) -> None:
        with as_storage_errors(self._folder):
            Path(self._lock(owner).lock_file).unlink(missing_ok=True)
            self._database.execute("DELETE FROM claims WHERE owner = ?", (owner,))
