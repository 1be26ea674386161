"""The cache's SQLite file: opening, versions and write errors."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.problems import InputError, StorageError

FILE = "replies.sqlite"

# Append only: a cache at version n has had the first n of these.
_MIGRATIONS = (
    (
        # A reply of NULL notes that the prompt was too long for the model.
        "CREATE TABLE replies (key TEXT PRIMARY KEY, model TEXT NOT NULL, reply TEXT, created REAL NOT NULL,"
        " prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL, cost REAL)",
        "CREATE TABLE claims (key TEXT PRIMARY KEY, owner TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE batches (token TEXT PRIMARY KEY, id TEXT, model TEXT NOT NULL, owner TEXT NOT NULL,"
        " created REAL NOT NULL, open INTEGER NOT NULL DEFAULT 1)",
        "CREATE TABLE batched (key TEXT PRIMARY KEY, token TEXT NOT NULL) WITHOUT ROWID",
    ),
)


@contextmanager
def guarded(folder: Path) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except (sqlite3.Error, OSError) as error:
        raise StorageError(
            f"The cache in {folder} cannot be used ({getattr(error, 'strerror', None) or error}). "
            "Free some space or give another --cache; what it holds is kept."
        ) from None


@contextmanager
def transaction(database: sqlite3.Connection, folder: Path) -> Iterator[None]:
    with guarded(folder), database:
        database.execute("BEGIN IMMEDIATE")
        yield


def connect(folder: Path, write: bool) -> sqlite3.Connection:
    """Without `write`, nothing is created, and a cache that does not exist reads as empty."""
    path = folder / FILE
    with guarded(folder):
        if write:
            folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path if write or path.exists() else ":memory:", timeout=60, isolation_level=None)
        try:
            if write:
                _use_log(database)
            _migrate(database, folder)
        except BaseException:
            database.close()
            raise
    return database


def _use_log(database: sqlite3.Connection) -> None:
    # Changing the journal mode does not wait for a lock as other statements do.
    for remaining in range(100, -1, -1):
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or not remaining:
                raise
            time.sleep(0.05)
    database.execute("PRAGMA synchronous = NORMAL")


def _migrate(database: sqlite3.Connection, folder: Path) -> None:
    def version() -> int:
        return int(database.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(_MIGRATIONS):
        raise InputError(f"The cache in {folder} was written by a newer judge. Upgrade, or give another --cache.")
    if version() < len(_MIGRATIONS):
        with transaction(database, folder):
            for statements in _MIGRATIONS[version() :]:
                for statement in statements:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
