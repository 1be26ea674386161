"""An audit as it is stored: how its sample is drawn, and what a person found in each window that she checked."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, NonNegativeInt, PositiveInt, ValidationError

from judge.documents import Span
from judge.mqm import OTHER, Severity
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text

AUDIT_FILE = "audit_sample.json"


class AuditMark(BaseModel):
    """An error that stands in a checked window. Its places count from the window's first character that is no space."""

    model_config = ConfigDict(frozen=True)

    severity: Severity
    type: str = OTHER
    target: Span | None = None
    source: Span | None = None
    explanation: str = ""
    id: str | None = None
    """The id of the judge's error that she upheld, or of one that she added."""


class WindowCheck(BaseModel):
    """All the errors that a person finds in one window. It names no judge, so it holds for as long as the text does."""

    model_config = ConfigDict(frozen=True)

    document: str
    window: str
    """A digest of the window's text."""
    errors: tuple[AuditMark, ...] | None
    """None takes an earlier check back."""
    at: AwareDatetime
    seed: NonNegativeInt | None = None
    """Of the sample that led her to it."""
    blind: bool = False
    reviewer: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.document, self.window


class Audit(BaseModel):
    """`checks` has every check that was handed in, in that order: also those that lapsed or were replaced."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    judge: str
    seed: NonNegativeInt
    windows: PositiveInt
    blind: bool = False
    checks: tuple[WindowCheck, ...] = ()

    def latest(self) -> dict[tuple[str, str], WindowCheck]:
        """By document and window."""
        return {check.key: check for check in sorted(self.checks, key=lambda check: check.at)}

    def with_checks(self, checks: Iterable[WindowCheck]) -> Self:
        return self.model_copy(update={"checks": tuple(dict.fromkeys((*self.checks, *checks)))})

    def renamed(self, documents: Mapping[str, str]) -> Self:
        names = [documents.get(check.document, check.document) for check in self.checks]
        checks = [check.model_copy(update={"document": name}) for check, name in zip(self.checks, names, strict=True)]
        return self.model_copy(update={"checks": tuple(checks)})


class _HandedIn(BaseModel):
    checks: list[WindowCheck] = []


def read_checks(path: Path) -> list[WindowCheck]:
    """Those in a review file."""
    try:
        return _HandedIn.model_validate_json(read_text(path)).checks
    except ValidationError as error:
        raise InputError(f"{path}: not a review as the report page saves it ({validation_cause(error)}).") from None


def stored_audit(folder: Path) -> Audit | None:
    path = folder / AUDIT_FILE
    if not path.is_file():
        return None
    try:
        return Audit.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(
            f"{path}: damaged ({validation_cause(error)}). Restore it, or move it away, run judge audit again and "
            "give judge review the downloaded files."
        ) from None


def joined_audits(own: Audit | None, earlier: Audit | None) -> Audit | None:
    """The checks of both, under the first one's sample."""
    if own is None or earlier is None:
        return own or earlier
    return own.model_copy(update={"checks": earlier.with_checks(own.checks).checks})


def lost_checks(earlier: Audit | None, audit: Audit | None) -> int:
    held = {(check.window, check.at) for check in audit.checks} if audit else set()
    return sum((check.window, check.at) not in held for check in earlier.checks) if earlier else 0
