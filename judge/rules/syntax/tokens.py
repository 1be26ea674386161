"""The records that the parsers of message syntax share."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from judge.documents import Span
from judge.rules.stretches import Fault


@dataclass(frozen=True, slots=True)
class Token:
    """A placeholder, a tag or an address. Two with one `key` do the same, however they are written."""

    key: str
    written: str
    span: Span | None
    """None for a tag that a reader took out of the text."""
    check: str = "placeholder"
    is_counted: bool = False
    """Whether it must stand as often as in the source. One that has a name or a number need not."""


@dataclass(slots=True)
class Mismatch:
    """The tokens that only one side has, and what else is wrong."""

    lost: list[Token] = field(default_factory=list)
    added: list[Token] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.lost or self.added or self.faults)

    def __add__(self, other: "Mismatch") -> "Mismatch":
        return Mismatch(self.lost + other.lost, self.added + other.added, self.faults + other.faults)

    @classmethod
    def between(cls, wanted: Sequence[Token], given: Sequence[Token]) -> Self:
        return cls(_beyond(wanted, given), _beyond(given, wanted))


def _beyond(tokens: Sequence[Token], others: Sequence[Token]) -> list[Token]:
    spare = Counter(token.key for token in others)
    left = []
    for token in tokens:
        if not spare[token.key]:
            left.append(token)
            spare[token.key] = 0 if token.is_counted else 1
        elif token.is_counted:
            spare[token.key] -= 1
    return left


@dataclass(frozen=True, slots=True)
class Dialect:
    """What decides how a message is read. Languages are codes without a region."""

    source_lang: str
    target_lang: str
    own_patterns: tuple[re.Pattern[str], ...] = ()
    formats: tuple[str, ...] = ()
    is_prose: bool = False
