"""The MQM typology, errors, verdicts and weights."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from judge.problems import InputError

Severity = Literal["minor", "major", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

Measure = Literal["mqm", "quality"]
"""A document's penalty for its errors, or the mean of its windows' scores from 0 to 100."""
BEST_QUALITY = 100

OTHER = "other"
"""The category and the type of an error that fits no other."""

MAJORITY = 0.5
"""The share of several opinions, such as repeated samples, from which an error stands."""


@dataclass(frozen=True, slots=True)
class Typology:
    """The error types of each category, in the order in which tables show them."""

    types: Mapping[str, tuple[str, ...]]

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(self.types)

    def category_of(self, type: str) -> str:
        """The first category that has the type, or `other`."""
        return next((category for category, types in self.types.items() if type in types), OTHER)

    def joined(self, other: "Typology") -> "Typology":
        """The categories and types of both, this one's first."""
        types = dict(self.types)
        for category, more in other.types.items():
            types[category] = tuple(dict.fromkeys((*types.get(category, ()), *more)))
        return Typology(types)


MQM_TYPOLOGY = Typology(
    {
        "accuracy": ("addition", "mistranslation", "omission", "untranslated text", "wrong language"),
        "fluency": ("character encoding", "grammar", "inconsistency", "punctuation", "register", "spelling"),
        "style": ("awkward phrasing",),
        "terminology": ("terminology_mismatch", "terminology_omitted"),
        OTHER: (OTHER,),
    }
)


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmError:
    """One error. `start` and `end` are offsets into the whole translation, or None if it has no place there.

    A judge need only give `span` and `severity`. The span is then looked for in the window.
    """

    span: str
    start: int | None = None
    end: int | None = None
    category: str = ""
    """If a judge leaves it empty, it follows from the type."""
    type: str = OTHER
    severity: Severity
    explanation: str = ""
    doubt: str | None = None
    """Why the text contradicts the error."""
    source_start: int | None = None
    source_end: int | None = None
    """With `source_start`: the source words that the error is about, such as those left out."""
    segment: str | None = None
    share: float = 1.0
    """The share of repeated samples that found it."""
    waived: bool = False
    """It is listed and costs nothing, since its document has reached the judge's ceiling."""
    suggestion: str | None = None
    """The wording to put in the span's place, where the method asks for one."""
    check: str | None = None
    """The name of the check of `rules` that found it."""

    @property
    def place(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)

    @property
    def source_place(self) -> tuple[int, int] | None:
        return None if self.source_start is None or self.source_end is None else (self.source_start, self.source_end)

    @property
    def by_majority(self) -> bool:
        """Whether at least half of the samples found it."""
        return self.share >= MAJORITY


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

# WMT's human scheme weighs two types apart from their severity.
_NON_TRANSLATIONS = ("non translation", "wrong language")
_NON_TRANSLATION_POINTS = 25.0
_MINOR_PUNCTUATION_POINTS = 0.1


@dataclass(frozen=True, slots=True)
class Weights:
    """Penalty points by severity. With `wmt_types`, a non-translation and minor punctuation weigh as in WMT."""

    minor: float
    major: float
    critical: float
    wmt_types: bool = False

    @classmethod
    def parse(cls, text: str) -> "Weights":
        """From a scheme's name or `MINOR,MAJOR,CRITICAL`."""
        if named := _SCHEMES.get(text.strip().lower()):
            return named
        try:
            minor, major, critical = map(float, text.split(","))
        except ValueError:
            minor = major = critical = math.nan
        if not all(0 <= weight < math.inf for weight in (minor, major, critical)):
            raise InputError(f"--weights {text}: use paper, wmt, council, or three numbers from 0 up, such as 1,5,10.")
        return cls(minor, major, critical)

    def __str__(self) -> str:
        return "wmt" if self.wmt_types else f"{self.minor:g},{self.major:g},{self.critical:g}"

    def points(self, severity: Severity, type: str = OTHER) -> float:
        # A typology of the user's own may spell it `Non-translation`.
        type = type.lower().replace("-", " ")
        if self.wmt_types and severity != "minor" and type in _NON_TRANSLATIONS:
            return _NON_TRANSLATION_POINTS
        if self.wmt_types and severity == "minor" and type == "punctuation":
            return _MINOR_PUNCTUATION_POINTS
        return float(getattr(self, severity))

    def of(self, error: MqmError) -> float:
        return 0.0 if error.waived else self.points(error.severity, error.type)


PAPER_WEIGHTS = Weights(1, 5, 10)
COUNCIL_WEIGHTS = Weights(1, 5, 25)
# WMT's raters have no critical level.
WMT_WEIGHTS = Weights(1, 5, 5, wmt_types=True)
_SCHEMES = {"paper": PAPER_WEIGHTS, "council": COUNCIL_WEIGHTS, "mqm-council": COUNCIL_WEIGHTS, "wmt": WMT_WEIGHTS}
