"""What a redelivery changed: `changes.json`."""

from dataclasses import dataclass
from typing import Literal

from judge.mqm import MqmError, Severity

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
