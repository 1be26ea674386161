"""The records that the parsers of message syntax share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from judge.documents import Span
from judge.judges.rules.checks import CheckName
from judge.mqm import Severity


@dataclass(frozen=True, slots=True)
class Code:
    """A placeholder, a tag or an address. Two with one `key` do the same, however they are written."""

    key: str
    written: str
    span: Span | None
    """None for a tag that a reader took out of the text."""
    check: CheckName = "placeholder"
    is_counted: bool = False
    """Whether it must stand as often as in the source. One that has a name or a number need not."""


@dataclass(frozen=True, slots=True)
class Fault:
    """Its spans are offsets into the two texts that were compared."""

    check: CheckName
    explanation: str
    target: Span | None = None
    suggestion: str | None = None
    severity: Severity = "major"
    source: Span | None = None


@dataclass(slots=True)
class Mismatch:
    """The codes that only one side has, and what else is wrong."""

    lost: list[Code] = field(default_factory=list)
    added: list[Code] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.lost or self.added or self.faults)

    def __add__(self, other: "Mismatch") -> "Mismatch":
        return Mismatch(self.lost + other.lost, self.added + other.added, self.faults + other.faults)

    @classmethod
    def between(cls, wanted: Sequence[Code], given: Sequence[Code]) -> Self:
        return cls(_beyond(wanted, given), _beyond(given, wanted))


def _beyond(codes: Sequence[Code], others: Sequence[Code]) -> list[Code]:
    spare = Counter(code.key for code in others)
    left = []
    for code in codes:
        if not spare[code.key]:
            left.append(code)
            spare[code.key] = 0 if code.is_counted else 1
        elif code.is_counted:
            spare[code.key] -= 1
    return left


@dataclass(frozen=True, slots=True)
class Dialect:
    """What decides how a message is read. Languages are codes without a region."""

    source_lang: str
    target_lang: str
    own_patterns: tuple[re.Pattern[str], ...] = ()
    formats: tuple[str, ...] = ()
    is_prose: bool = False
    is_icu: bool = False


def masked(text: str, spans: Iterable[Span | None], filler: str = " ") -> str:
    """With every offset as it was."""
    parts, position = [], 0
    for start, end in sorted(filter(None, spans)):
        if end > position:
            start = max(start, position)
            parts += [text[position:start], filler * (end - start)]
            position = end
    return "".join(parts) + text[position:]
