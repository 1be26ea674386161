"""Change many files of a folder as one step.

The new files are written to `.staged`. Renaming that to `.committed` is the step: before it the folder is the old
one, and after it the new one, whose files are moved into place by the writer or by whoever comes next.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from judge.problems import InputError, StorageError

EARLIER = "earlier"
"""The subfolder for what would otherwise be lost."""
_LOCK = ".lock"
_STAGED = ".staged"
_COMMITTED = ".committed"
# Inside those two: the new files, and the hashes of the old ones that they replace or that go.
_FILES = "files"
_OLD = "old.json"


def sha256(path: Path) -> str | None:
    """None if there is no such file. Line ends do not count, as Git changes them unasked."""
    if not path.is_file():
        return None
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def files_below(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def is_inside(name: str) -> bool:
    """A folder can come from anyone, so no name that is read from it may lead out of it."""
    return not Path(name).anchor and ".." not in Path(name).parts


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder against all other readers and writers."""
    with storage_errors(folder), _lock(folder):
        _finish(folder)
        yield


@contextmanager
def storage_errors(folder: Path) -> Iterator[None]:
    """Makes the folder if it is missing. An `OSError` of the work inside becomes a `StorageError`."""
    refuse_file_as_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except StorageError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise StorageError(f"{folder} cannot be written ({cause}). Free some space or give another --out.") from None


def refuse_file_as_folder(folder: Path) -> None:
    for path in (folder, *folder.parents):
        if os.path.isfile(path):  # noqa: PTH113  Unlike Path's, it raises nothing for a name that is too long.
            raise InputError(f"{path} is a file, where a folder is needed. Move it, or give another --out.")


@contextmanager
def reading(folder: Path) -> Iterator[Callable[[str], Path]]:
    """Gives the path of each file as of the last step, even to a reader who has no right or space to finish that."""
    committed = folder / _COMMITTED
    with ExitStack() as stack:
        with suppress(OSError):
            if (folder / _LOCK).exists() or committed.exists():
                stack.enter_context(_lock(folder))
                _finish(folder)
        # The path of a file that is to go leads to nothing.
        moving = {*files_below(committed / _FILES), *_hashes(committed / _OLD, "removed")}
        yield lambda name: committed / _FILES / name if name in moving else folder / name


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty place for the new files of a locked folder. They are dropped unless `commit` is called."""
    staged = folder / _STAGED
    shutil.rmtree(staged, ignore_errors=True)
    try:
        (staged / _FILES).mkdir(parents=True)
        yield staged / _FILES
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def commit(folder: Path, replaced: Mapping[str, str | None], removed: Mapping[str, str | None]) -> None:
    """Put the staged files in place. Both mappings have the hashes that the old files have now."""
    staged = folder / _STAGED
    (staged / _OLD).write_text(json.dumps({"replaced": replaced, "removed": removed}))
    for name in files_below(staged):
        # Some file systems report a full disk only now, and a power cut must not commit empty files.
        with (staged / name).open("r+b") as file:
            os.fsync(file.fileno())
    staged.rename(folder / _COMMITTED)
    try:
        _finish(folder)
    except OSError as error:
        raise StorageError(
            f"The new files are saved, but not all are in place in {folder} ({error.strerror or error}). "
            "Put that right, and the next command on that folder moves the rest."
        ) from None


def _lock(folder: Path) -> FileLock:
    """A thread that holds it may take it again."""
    return FileLock(folder.resolve() / _LOCK, is_singleton=True)


def _hashes(path: Path, kind: str) -> dict[str, str | None]:
    hashes = json.loads(path.read_text())[kind] if path.exists() else {}
    return {name: hash for name, hash in hashes.items() if is_inside(name)}


def _finish(folder: Path) -> None:
    """Every step can be taken twice, so this can be killed too. After a kill, a person may have edited an old file."""
    committed = folder / _COMMITTED
    if not committed.exists():
        return
    for name, hash in _hashes(committed / _OLD, "removed").items():
        if sha256(folder / name) == hash:
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((folder / name).parent)
    replaced = _hashes(committed / _OLD, "replaced")
    for name in files_below(committed / _FILES):
        hash = sha256(folder / name)
        if hash and hash != replaced.get(name):
            _move(folder / name, folder / EARLIER / f"edited-{hash[:8]}" / name)
        _move(committed / _FILES / name, folder / name)
    shutil.rmtree(committed)


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, destination)
