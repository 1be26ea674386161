"""The cache's SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from judge.migrations.caches import VERSION, is_up_to_date, migrate
from judge.problems import InputError, StorageError

FILE = "replies.sqlite"
_LOCK_SECONDS = 60
_LOCK_POLL_SECONDS = 0.05


class Database:
    """Without `write`, nothing is created or changed, and a cache that does not exist reads as empty.

    Whatever goes wrong with the file is raised as a `StorageError`, of which `failure` keeps the first.
    """

    def __init__(self, folder: Path, write: bool) -> None:
        self.folder = folder
        self.failure: StorageError | None = None
        with self.storage_errors():
            if write:
                folder.mkdir(parents=True, exist_ok=True)
            self.connection = _connect(_address(folder / FILE, write))
            try:
                self._bring_up_to_date(write)
            except BaseException:
                self.connection.close()
                raise

    def close(self) -> None:
        self.connection.close()

    def select(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        with self.storage_errors():
            return self.connection.execute(query, parameters).fetchall()

    def change(self, statement: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> int:
        """Returns the number of rows that changed."""
        with self.storage_errors():
            return self.connection.execute(statement, parameters).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.storage_errors(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def storage_errors(self) -> Iterator[None]:
        try:
            yield
        except StorageError:
            raise
        except (sqlite3.Error, OSError) as error:
            failure = StorageError(f"The cache in {self.folder} {_complaint(error)}")
            self.failure = self.failure or failure
            raise failure from None

    def _bring_up_to_date(self, write: bool) -> None:
        (version,) = self.connection.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise InputError(
                f"The cache in {self.folder} was written by a newer judge. Upgrade, or give another --cache."
            )
        if write:
            _use_write_ahead_log(self.connection)
        if is_up_to_date(self.connection):
            return
        if not write:
            copy = _connect(":memory:")
            self.connection.backup(copy)
            self.connection.close()
            self.connection = copy
        with self.transaction():
            migrate(self.connection)


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, timeout=_LOCK_SECONDS, isolation_level=None, uri=True)


def _address(path: Path, write: bool) -> str:
    if not write and not path.exists():
        return ":memory:"
    # To read through the write-ahead log, SQLite makes files beside it. Where it may not, nobody is writing either.
    is_frozen = not write and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return path.resolve().as_uri() + ("?immutable=1" if is_frozen else "")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # Changing the journal mode does not wait for a lock as other statements do.
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_LOCK_POLL_SECONDS)
    connection.execute("PRAGMA synchronous = NORMAL")


def _complaint(error: sqlite3.Error | OSError) -> str:
    if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"is corrupt ({error}). Restore its {FILE}, or go without that cache."
    cause = getattr(error, "strerror", None) or error
    return f"cannot be used ({cause}). Free some space or give another --cache; what it holds is kept."
