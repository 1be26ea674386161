"""The strings of one locale, as any keyed format has them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from judge.documents import State
from judge.problems import InputError

PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
TEXT, OBJECT, LIST = "a string", "an object", "a list"
"""The kinds of value that are or hold strings, as a message names them."""


@dataclass(frozen=True, slots=True)
class Form:
    """An entry's place among the plural forms of a message."""

    message: str
    name: str
    ordinal: bool = False
    is_declared: bool = True
    """False where only the key's spelling says so. `step_one` and `reason_other` are no plurals."""
    stands_alone: bool = False
    """Whether it is looked up as a key of its own, so that `other` does not serve in its place, as in i18next."""
    is_default: bool = False
    """Whether it also serves the numbers that have no form, as in Fluent."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One string. `Segment` describes the fields that it shares."""

    key: str
    text: str
    line: int
    tags: tuple[str, ...] = ()
    note: str = ""
    max_length: int | None = None
    state: State = ""
    formats: tuple[str, ...] = ()
    form: Form | None = None
    is_translatable: bool = True
    is_optional: bool = False
    """Whether a locale may lack it."""
    variant_of: str = ""
    """The key whose source serves where the source lacks this one, as for a text that only one device shows."""
    group: str = ""
    """The key of the object or list that holds it."""
    other_kind: str = ""
    """What the value is if it is no text, such as `a number`."""
    defect: str = ""


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The entries in the file's order. `language` is the one that the file itself states."""

    entries: tuple[Entry, ...] = ()
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Node:
    """A value of JSON or YAML. `line` is that of its key, if it has one. Null is an empty text."""

    line: int
    text: str = ""
    """Of a number or a boolean, how it is written."""
    kind: str = TEXT
    members: "dict[str, Node]" = field(default_factory=dict)
    """Those of a list are under `[0]`, `[1]` and so on."""

    def __getitem__(self, key: str) -> "Node":
        """A member that is not there is an empty text."""
        return self.members.get(key) or Node(self.line)

    def string(self, key: str, path: Path) -> str:
        if self.kind != TEXT:
            raise InputError(f"{path}, line {self.line}: {key!r:.80} is {self.kind}, not a text. Make it a string.")
        return self.text


Placed = TypeVar("Placed", Entry, Node)


def catalogue_of(entries: Iterable[Entry], path: Path, language: str | None = None) -> Catalogue:
    by_key = by_distinct_key(((entry.key, entry) for entry in entries), path)
    return Catalogue(tuple(by_key.values()), language)


def by_distinct_key(items: Iterable[tuple[str, Placed]], path: Path) -> dict[str, Placed]:
    """Raises `InputError` for a key that stands twice, as only one of its texts would ship."""
    by_key: dict[str, Placed] = {}
    for key, item in items:
        if key in by_key:
            cause = f"the key {key!r:.80} is already on line {by_key[key].line}"
            raise InputError(f"{path}, line {item.line}: {cause}. Keep one of them.")
        by_key[key] = item
    return by_key


def with_whole_characters(text: str) -> str:
    """Escapes spell a character past U+FFFF as two halves. A half that stands alone becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
