"""The cache's SQLite file: opening, versions and write errors."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.problems import InputError, StorageError

FILE = "replies.sqlite"
_LOCK_SECONDS = 60
_LOCK_POLL_SECONDS = 0.05

# Append only: a cache at version n has the tables of the first n entries. A version only ever adds tables, so a reader
# that may not write can stand in empty ones for those that an older cache lacks.
_TABLES_BY_VERSION = (
    (
        # A reply of NULL notes that the prompt was too long for the model.
        "replies (key TEXT PRIMARY KEY, model TEXT NOT NULL, reply TEXT, created REAL NOT NULL,"
        " prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL, cost REAL)",
        "claims (key TEXT PRIMARY KEY, owner TEXT NOT NULL) WITHOUT ROWID",
        "batches (token TEXT PRIMARY KEY, id TEXT, model TEXT NOT NULL, owner TEXT NOT NULL,"
        " created REAL NOT NULL, open INTEGER NOT NULL DEFAULT 1)",
        "batched (key TEXT PRIMARY KEY, token TEXT NOT NULL) WITHOUT ROWID",
    ),
    (
        # `estimated_tokens` is 0 where the server gave no count. `refused` are fields' names between commas.
        "reply_notes (key TEXT PRIMARY KEY, schema TEXT NOT NULL, estimated_tokens INTEGER NOT NULL,"
        " refused TEXT NOT NULL) WITHOUT ROWID",
        "batch_notes (token TEXT PRIMARY KEY, key_check TEXT NOT NULL, refused TEXT NOT NULL) WITHOUT ROWID",
    ),
)
VERSION = len(_TABLES_BY_VERSION)


@contextmanager
def as_storage_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            message = f"The cache in {folder} is corrupt ({error}). Restore its {FILE}, or go without that cache."
            raise StorageError(message) from None
        raise StorageError(
            f"The cache in {folder} cannot be used ({getattr(error, 'strerror', None) or error}). "
            "Free some space or give another --cache; what it holds is kept."
        ) from None


@contextmanager
def transaction(database: sqlite3.Connection, folder: Path) -> Iterator[None]:
    with as_storage_errors(folder), database:
        database.execute("BEGIN IMMEDIATE")
        yield


def names_in(column: str | None) -> tuple[str, ...]:
    return tuple(column.split(",")) if column else ()


def connect(folder: Path, write: bool) -> sqlite3.Connection:
    """Without `write`, nothing is created or changed, and a cache that does not exist reads as empty."""
    path = folder / FILE
    with as_storage_errors(folder):
        if write:
            folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(_address(path, write), timeout=_LOCK_SECONDS, isolation_level=None, uri=True)
        try:
            if write:
                _use_write_ahead_log(database)
                _migrate(database, folder)
            else:
                _add_missing_tables(database, folder, "TEMP TABLE")
        except BaseException:
            database.close()
            raise
    return database


def _address(path: Path, write: bool) -> str:
    if not write and not path.exists():
        return ":memory:"
    # To read through the write-ahead log, SQLite makes files beside it. Where it may not, nobody is writing either.
    is_frozen = not write and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return path.resolve().as_uri() + ("?immutable=1" if is_frozen else "")


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    # Changing the journal mode does not wait for a lock as other statements do.
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_LOCK_POLL_SECONDS)
    database.execute("PRAGMA synchronous = NORMAL")


def _version(database: sqlite3.Connection, folder: Path) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise InputError(f"The cache in {folder} was written by a newer judge. Upgrade, or give another --cache.")
    return int(version)


def _migrate(database: sqlite3.Connection, folder: Path) -> None:
    if _version(database, folder) < VERSION:
        with transaction(database, folder):
            _add_missing_tables(database, folder, "TABLE")
            database.execute(f"PRAGMA user_version = {VERSION}")


def _add_missing_tables(database: sqlite3.Connection, folder: Path, kind: str) -> None:
    for tables in _TABLES_BY_VERSION[_version(database, folder) :]:
        for table in tables:
            database.execute(f"CREATE {kind} {table}")
