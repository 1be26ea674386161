"""Change many files of a folder as one step.

The new files are written to `.staged`. Renaming that to `.committed` is the step: before it the folder is the old
one, and after it the new one, whose files are moved into place by the writer or by whoever comes next.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from judge.problems import StorageError
from judge.runs.writing import writing

_LOCK = ".lock"
_STAGED = ".staged"
_COMMITTED = ".committed"
# Inside those two: the new files, and the list of the old ones to remove.
_FILES = "files"
_REMOVED = "removed.json"


def _lock(folder: Path) -> FileLock:
    """A thread that holds it may take it again."""
    return FileLock(folder.resolve() / _LOCK, is_singleton=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a whole folder against all other readers and writers. It is made if it is missing."""
    with ExitStack() as stack:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_lock(folder))
            _finish(folder)
        yield


@contextmanager
def readable(folder: Path) -> Iterator[Path]:
    """A folder whose top-level files are of one state: this one, or a copy if a step cannot be finished in it."""
    with ExitStack() as stack:
        # A reader may lack the right or the space to write.
        with suppress(OSError):
            if (folder / _LOCK).exists() or (folder / _COMMITTED).exists():
                stack.enter_context(_lock(folder))
                _finish(folder)
        if (folder / _COMMITTED / _REMOVED).exists():
            with writing(folder):
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                _copy_committed(folder, copy)
            yield copy
        else:
            yield folder


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty place for the new files of a locked folder. They are dropped unless `commit` is called."""
    staged = folder / _STAGED
    shutil.rmtree(staged, ignore_errors=True)
    try:
        with writing(folder), naming(staged / _FILES, folder):
            (staged / _FILES).mkdir(parents=True)
            yield staged / _FILES
    finally:
        shutil.rmtree(staged, ignore_errors=True)


@contextmanager
def naming(stage: Path, folder: Path) -> Iterator[None]:
    """A file that cannot be written is called by the name that it was to have."""
    try:
        yield
    except StorageError as error:
        raise StorageError(str(error).replace(f"{stage}{os.sep}", f"{folder}{os.sep}")) from None


def files_below(folder: Path) -> list[Path]:
    """Relative to the folder."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def commit(folder: Path, old_files: Iterable[Path]) -> None:
    """Put the staged files in place, and remove those of `old_files` that none replaces."""
    staged = folder / _STAGED
    new_names = files_below(staged / _FILES)
    removed = {path.relative_to(folder) for path in old_files}.difference(new_names)
    (staged / _REMOVED).write_text(json.dumps(sorted(name.as_posix() for name in removed)))
    for path in [staged / _REMOVED, *(staged / _FILES / name for name in new_names)]:
        # Some file systems report a full disk only now, and a power cut must not commit empty files.
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    staged.rename(folder / _COMMITTED)
    try:
        _finish(folder)
    except OSError as error:
        raise StorageError(
            f"The new run is saved, but not all its files are in place in {folder} ({error.strerror or error}). "
            f"Put that right, and finish with: judge report {folder}"
        ) from None


def _finish(folder: Path) -> None:
    """Every step can be taken twice, so this can be killed too."""
    committed = folder / _COMMITTED
    if (committed / _REMOVED).exists():
        for name in _removed(folder):
            (folder / name).unlink(missing_ok=True)
        _move_entries(committed / _FILES, folder)
        (committed / _REMOVED).unlink()
    if committed.exists():
        shutil.rmtree(committed)


def _move_entries(source: Path, destination: Path) -> None:
    """A new subfolder is moved whole, as making one would need space."""
    for entry in sorted(source.iterdir()):
        if (destination / entry.name).is_dir():
            _move_entries(entry, destination / entry.name)
        else:
            shutil.move(entry, destination / entry.name)


def _removed(folder: Path) -> list[Path]:
    """A folder can come from anyone, so no name may lead out of it."""
    names = map(Path, json.loads((folder / _COMMITTED / _REMOVED).read_text()))
    return [name for name in names if not name.anchor and ".." not in name.parts]


def _copy_committed(folder: Path, copy: Path) -> None:
    removed = _removed(folder)
    for source in (folder, folder / _COMMITTED / _FILES):
        for path in source.glob("*.json*"):
            if path.is_file() and Path(path.name) not in removed:
                shutil.copyfile(path, copy / path.name)
