"""The MQM typology, errors, verdicts and weights."""

import math
from dataclasses import dataclass
from typing import Literal, Self, get_args

from judge.problems import InputError

Severity = Literal["minor", "major", "critical"]
Category = Literal["accuracy", "fluency", "style", "terminology", "other"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
CATEGORIES: tuple[Category, ...] = get_args(Category)
TYPES: dict[Category, tuple[str, ...]] = {
    "accuracy": ("addition", "mistranslation", "omission", "untranslated text", "wrong language"),
    "fluency": ("character encoding", "grammar", "inconsistency", "punctuation", "register", "spelling"),
    "style": ("awkward phrasing",),
    "terminology": ("terminology_mismatch", "terminology_omitted"),
    "other": ("other",),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmError:
    """One error. `start` and `end` are offsets into the whole translation, or None if it has no place there.

    `source_start` and `source_end` locate what was left out, where that is known. `doubt` says why the text
    contradicts the error. `share` is the share of repeated samples that found it.
    """

    span: str
    start: int | None = None
    end: int | None = None
    category: Category
    type: str
    severity: Severity
    explanation: str
    doubt: str | None = None
    source_start: int | None = None
    source_end: int | None = None
    segment: str | None = None
    share: float = 1.0

    @property
    def place(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def source_place(self) -> tuple[int, int] | None:
        return None if self.source_start is None or self.source_end is None else (self.source_start, self.source_end)


@dataclass(frozen=True, slots=True)
class Judged:
    """A window's errors. With repeats they are merged from `samples`."""

    errors: tuple[MqmError, ...]
    quality_score: int | None = None
    reply: str | None = None
    samples: tuple["Judged", ...] = ()


@dataclass(frozen=True, slots=True)
class Failed:
    """Asked, and no usable answer came."""

    reason: str
    reply: str | None = None


@dataclass(frozen=True, slots=True)
class Pending:
    """Not asked yet."""

    reason: str = "not asked yet"


Verdict = Judged | Failed | Pending


@dataclass(frozen=True, slots=True)
class Weights:
    """Penalty points by severity. WMT's human scheme also weighs two error types apart."""

    minor: float
    major: float
    critical: float
    wmt_types: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """From a scheme's name or `MINOR,MAJOR,CRITICAL`."""
        match text.strip().lower():
            case "paper":
                return cls(1, 5, 10)
            case "council" | "mqm-council":
                return cls(1, 5, 25)
            case "wmt":
                # WMT's raters have no critical level.
                return cls(1, 5, 5, wmt_types=True)
        try:
            minor, major, critical = map(float, text.split(","))
        except ValueError:
            minor = major = critical = math.nan
        if not all(0 <= weight < math.inf for weight in (minor, major, critical)):
            raise InputError(f"--weights {text}: use paper, wmt, council, or three numbers from 0 up, such as 1,5,10.")
        return cls(minor, major, critical)

    def __str__(self) -> str:
        return "wmt" if self.wmt_types else f"{self.minor:g},{self.major:g},{self.critical:g}"

    def of(self, error: MqmError) -> float:
        if self.wmt_types:
            if error.type in ("non translation", "wrong language"):
                return 25.0
            if error.severity == "minor" and error.type == "punctuation":
                return 0.1
        return float(getattr(self, error.severity))
