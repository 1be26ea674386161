"""The strings of one locale, as any keyed format has them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from judge.messages import State
from judge.problems import InputError

PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


@dataclass(frozen=True, slots=True)
class Form:
    """An entry's place among the plural forms of a message."""

    message: str
    name: str
    ordinal: bool = False
    is_declared: bool = True
    """False where only the key's spelling says so. `step_one` and `reason_other` are no plurals."""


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


def catalogue_of(entries: Iterable[Entry], path: Path, language: str | None = None) -> Catalogue:
    """Raises `InputError` for a key that stands twice, as only one of its texts would ship."""
    by_key: dict[str, Entry] = {}
    for entry in entries:
        if entry.key in by_key:
            raise repeated_key(entry.key, path, entry.line, by_key[entry.key].line)
        by_key[entry.key] = entry
    return Catalogue(tuple(by_key.values()), language)


def repeated_key(key: str, path: Path, line: int, first_line: int) -> InputError:
    return InputError(f"{path}, line {line}: the key {key!r:.80} is already on line {first_line}. Keep one of them.")


def with_whole_characters(text: str) -> str:
    """Escapes spell a character past U+FFFF as two halves. A half that stands alone becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
