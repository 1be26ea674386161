"""The folder of a run that is given no `--out`: the same for the same input, and another for another."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from judge import escaping
from judge.documents import Document
from judge.problems import InputError
from judge.runs.run import Run
from judge.staging import locked

_RUNS = Path("runs")
# Holds a hash of the input's path, as a run folder is passed on and the path stays on this machine.
_CLAIM = ".input"


def default_folder(first_input: Path, shard: str | None, documents: Sequence[Document]) -> Path:
    """For `de/app.csv`, the first that no other input has of `runs/app`, `runs/de-app` and `runs/de-app-HASH`."""
    # A link to a file is known by its own place, as it may lead to each new delivery in turn.
    path = first_input.resolve() if first_input.is_dir() else first_input.parent.resolve() / first_input.name
    claim = _claim_of(path)
    suffix = f".shard-{shard.replace('/', '-of-')}" if shard else ""
    stem = path.resolve().stem
    with_parent = f"{path.parent.name}-{stem}"
    names = [stem, with_parent, f"{with_parent}-{claim}"]
    *plain, last_resort = folders = [_RUNS / escaping.file_name(name + suffix) for name in names]
    for folder in folders:
        if _claim_on(folder) == claim:
            return folder
    for folder in plain:
        if not folder.is_file() and _take(folder, claim, documents):
            return folder
    _take(last_resort, claim, documents)
    return last_resort


def _claim_of(path: Path) -> str:
    """Inside the working folder the path is relative, so that a project can be moved."""
    here = Path.cwd().resolve()
    name = path.relative_to(here) if path.is_relative_to(here) else path
    return hashlib.sha256(os.fsencode(name.as_posix())).hexdigest()[:12]


def _claim_on(folder: Path) -> str | None:
    try:
        return (folder / _CLAIM).read_text(errors="replace").strip()
    except OSError:
        return None


def _take(folder: Path, claim: str, documents: Sequence[Document]) -> bool:
    """Before anything is judged, so that two inputs which begin at once get a folder each."""
    with locked(folder):
        if _claim_on(folder) is None and not _holds_other_input(folder, documents):
            (folder / _CLAIM).write_text(claim + "\n")
        return _claim_on(folder) == claim


def _holds_other_input(folder: Path, documents: Sequence[Document]) -> bool:
    """A folder that was named by `--out` has no claim, so its documents must tell."""
    try:
        earlier = Run.open(folder).documents
    except InputError:
        return False
    ids, texts = {each.id for each in earlier}, {(each.source, each.translation) for each in earlier}
    return not any(each.id in ids or (each.source, each.translation) in texts for each in documents)
