"""What a redelivery changed: `changes.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from judge.mqm import MqmError, Severity
from judge.problems import InputError
from judge.readers.files import read_text

CHANGES_FILE = "changes.json"
ChangeKind = Literal["fixed", "new", "open"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """An error of either run. `id`, `error` and the texts are the old run's if it is fixed, else the new run's."""

    change: ChangeKind
    judge: str
    document: str
    """The document's id in the new run."""
    id: str
    error: MqmError
    where: str = ""
    """Its segment, or in prose its line."""
    rejected: bool = False
    raised_again: bool = False
    """It is open and was rejected before, but that decision has lapsed with its text."""
    was: Severity | None = None
    """The severity that an open error had before its text was edited, if that was another."""
    source: str = ""
    translation: str = ""
    now: str | None = None
    """For a fixed error, its passage's translation in the new run, or None if the passage is gone."""


@dataclass(frozen=True, slots=True)
class Changes:
    """`since` is the old run's name."""

    since: str
    errors: tuple[Change, ...]
    unknown: int = 0
    """Old errors whose text is unjudged or missing in the new run. They are not listed, as they may not be fixed."""

    def as_json(self) -> bytes:
        return _CHANGES.dump_json(self) + b"\n"


_CHANGES = TypeAdapter(Changes)


def stored_changes(folder: Path) -> Changes | None:
    path = folder / CHANGES_FILE
    if not path.is_file():
        return None
    try:
        return _CHANGES.validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path}: damaged. Delete it, and run judge diff again.") from None
