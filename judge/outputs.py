"""Write a command's files into a folder: all or none, and over nothing that a person wrote or edited.

The folder's manifest has the hash of each file that was written there, and the command that wrote it. A file that
is not in it, or has another hash, is a person's.
"""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from judge import staging
from judge.migrations.folders import earlier_outputs, run_outputs
from judge.problems import InputError
from judge.staging import EARLIER, files_below, sha256

log = logging.getLogger(__name__)

MANIFEST = ".judge-manifest.json"
_SHARING = {"run", "score"}
"""Both write the table of the glossary's effect, the second with more columns."""
_PROBE_BYTES = 65536
_UNLISTED = "is in no manifest, so it cannot be told whether a person has edited it"


@dataclass(frozen=True, slots=True)
class Output:
    """A file as it was written."""

    sha256: str | None
    command: str
    folder_id: str | None = None
    run: str | None = None
    """For an export that goes when its run changes: that run's folder, and its state."""


_MANIFEST = TypeAdapter(dict[str, Output])


def listed(folder: Path) -> dict[str, Output]:
    """The files that judge wrote there, by their paths in the folder."""
    with staging.locked(folder):
        return _stored_manifest(folder) or _adopted(folder)


def check(folder: Path, command: str, names: Collection[str]) -> None:
    """Raise now what would stop these files from being written once they are paid for."""
    with staging.locked(folder):
        _probe(folder)
        outputs = listed(folder)
        adoptable = earlier_outputs(folder, command, (name for name in names if name not in outputs))
        for name in names:
            if name not in adoptable:
                _refuse_if_taken(folder / name, outputs.get(name), command)


@contextmanager
def replacing(folder: Path, command: str) -> Iterator[Path]:
    """Gives an empty folder, whose files then take the place of all that the command wrote to `folder` before."""
    with changing(folder, command) as change:
        change.remove(name for name, output in change.outputs.items() if output.command == command)
        yield change.stage


def check_file(path: Path, command: str) -> None:
    """As `check`, for `adding`."""
    if (path.parent / MANIFEST).exists():
        return check(path.parent, command, [path.name])
    with staging.storage_errors(path.parent):
        _probe(path.parent)
        _refuse_if_taken(path, _stored_manifest(_note_folder(path)).get(path.name), command)


@contextmanager
def adding(folder: Path, command: str) -> Iterator[Path]:
    """Gives an empty folder for files that stand alone: they make no other stale, and start no manifest."""
    if (folder / MANIFEST).exists():
        with changing(folder, command) as change:
            yield change.stage
        return
    with staging.storage_errors(folder), tempfile.TemporaryDirectory(prefix=".", dir=folder) as stage:
        yield Path(stage)
        hashes = {name: sha256(Path(stage, name)) for name in files_below(Path(stage))}
        for name, hash in hashes.items():
            if sha256(folder / name) != hash:
                check_file(folder / name, command)
        for name, hash in hashes.items():
            Path(stage, name).replace(folder / name)
            # Without its note, the file is taken for a person's, which loses nothing.
            with suppress(OSError):
                (note := _note_folder(folder / name)).mkdir(parents=True, exist_ok=True)
                (note / MANIFEST).write_bytes(_MANIFEST.dump_json({name: Output(hash, command)}))


def _note_folder(path: Path) -> Path:
    """For the manifest of a file that stands alone."""
    return user_cache_path("judge") / "written" / hashlib.sha256(bytes(path.resolve())).hexdigest()


def _probe(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(bytes(_PROBE_BYTES))


@contextmanager
def changing(
    folder: Path, command: str, folder_id: str | None = None, run: str | None = None
) -> Iterator["FolderChange"]:
    """The change is made as the block ends. Raises `InputError` then, if a person's file is in its way."""
    with staging.locked(folder), staging.staging(folder) as stage:
        change = FolderChange(folder, stage, command)
        yield change
        change.commit(folder_id, run)


class FolderChange:
    """New files go into `stage`. `outputs` is the manifest as it was, by each file's path in the folder."""

    def __init__(self, folder: Path, stage: Path, command: str) -> None:
        self.folder = folder
        self.stage = stage
        self._command = command
        self._stale: set[str] = set()
        self._reason_to_keep = ""
        stored = _stored_manifest(folder)
        self.outputs = stored or _adopted(folder)
        if self.outputs and not stored:
            self.keep(_UNLISTED)

    def remove(self, names: Iterable[str]) -> None:
        """These are stale. Each goes, unless it is written again or a person has edited it."""
        self._stale.update(names)

    def adopt(self, names: Iterable[str]) -> list[str]:
        """Take these for the command's own as they are now. Returns those that were not, which it should `keep`."""
        now = {name: Output(hash, self._command) for name in names if (hash := sha256(self.folder / name))}
        edited = [name for name, output in now.items() if output != self.outputs.get(name)]
        self.outputs |= now
        return edited

    def keep(self, reason: str) -> None:
        """Have all the outputs copied to `earlier/1`, or to the next free number."""
        self._reason_to_keep = self._reason_to_keep or reason

    def _stage_copy(self) -> Path:
        numbers = [int(path.name) for path in (self.folder / EARLIER).glob("*") if path.name.isdecimal()]
        copy = Path(EARLIER, str(max(numbers, default=0) + 1))
        for name in (*self.outputs, MANIFEST):
            if (self.folder / name).is_file():
                (self.stage / copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / name, self.stage / copy / name)
        return self.folder / copy

    def commit(self, folder_id: str | None, run: str | None) -> None:
        unlisted = [name for name in files_below(self.stage) if name not in self.outputs]
        if self.adopt(earlier_outputs(self.folder, self._command, unlisted)):
            self.keep(_UNLISTED)
        copy = self._stage_copy() if self._reason_to_keep else None
        names = files_below(self.stage)
        written = {name: Output(sha256(self.stage / name), self._command, folder_id, run) for name in names}
        for name, output in written.items():
            # Nothing is lost where the file that is there has the same content.
            if sha256(self.folder / name) != output.sha256:
                _refuse_if_taken(self.folder / name, self.outputs.get(name), self._command)
        stale = {name: self.outputs[name].sha256 for name in sorted(self._stale - written.keys())}

        manifest = {name: output for name, output in self.outputs.items() if name not in stale}
        manifest |= {name: output for name, output in written.items() if Path(name).parts[0] != EARLIER}
        (self.stage / MANIFEST).write_bytes(_MANIFEST.dump_json(manifest, indent=1, exclude_defaults=True))
        staging.commit(self.folder, {name: sha256(self.folder / name) for name in (*names, MANIFEST)}, stale)

        if copy:
            log.warning("What was in %s %s. It is kept in %s.", self.folder, self._reason_to_keep, copy)
        self._report_stale(stale)

    def _report_stale(self, names: Collection[str]) -> None:
        edited = [name for name in names if (self.folder / name).exists()]
        for name in edited:
            log.warning("%s is out of date. It stays, as it has been edited.", self.folder / name)
        exports = [name for name in names if self.outputs[name].command == "export" and name not in edited]
        if exports:
            more = f" and {len(exports) - 1:,} more" if exports[1:] else ""
            log.warning("Exports of the run as it was are removed: %s%s.", self.folder / exports[0], more)


def _stored_manifest(folder: Path) -> dict[str, Output]:
    """Empty if it is missing or damaged."""
    try:
        outputs = _MANIFEST.validate_json((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return {}
    return {name: output for name, output in outputs.items() if staging.is_inside(name)}


def _adopted(folder: Path) -> dict[str, Output]:
    return {name: Output(sha256(folder / name), command) for name, command in run_outputs(folder).items()}


def _refuse_if_taken(path: Path, output: Output | None, command: str) -> None:
    staging.refuse_file_as_folder(path.parent)
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    if output is None or not (output.command == command or {output.command, command} == _SHARING):
        cause = f"judge {command} did not write it"
    elif output.sha256 != sha256(path):
        cause = "it has been edited since judge wrote it"
    else:
        return
    raise InputError(f"{path} would be overwritten, and {cause}. Move it, or give another --out.")
