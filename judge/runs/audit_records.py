"""An audit as it is stored: how its sample is drawn, and what a person found in each window that she checked."""

from collections.abc import Iterable, Mapping
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, NonNegativeInt, PositiveInt

from judge.documents import Span
from judge.mqm import OTHER, Severity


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


class SampledWindow(BaseModel):
    model_config = ConfigDict(frozen=True)

    document: str
    window: str
    index: int
    place: int
    """In its system's sample, from 1."""


class Audit(BaseModel):
    """`checks` has every check that was handed in, in that order: also those that lapsed or were replaced."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    judge: str
    seed: NonNegativeInt
    windows: PositiveInt
    blind: bool = False
    checks: tuple[WindowCheck, ...] = ()
    sample: tuple[SampledWindow, ...] = ()
    """Written out for other programs. judge itself draws it again from the seed."""

    def latest(self) -> dict[tuple[str, str], WindowCheck]:
        """By document and window."""
        return {check.key: check for check in sorted(self.checks, key=lambda check: check.at)}

    def with_checks(self, checks: Iterable[WindowCheck]) -> Self:
        return self.model_copy(update={"checks": tuple(dict.fromkeys((*self.checks, *checks)))})

    def renamed(self, documents: Mapping[str, str]) -> Self:
        checks = (
            each.model_copy(update={"document": documents.get(each.document, each.document)}) for each in self.checks
        )
        return self.model_copy(update={"checks": tuple(checks)})
