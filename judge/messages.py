"""What a file of a product's strings says of a message beside its two texts."""

from dataclasses import dataclass
from typing import Literal, Self

State = Literal["", "new", "fuzzy", "review"]
"""`new` is not translated yet, `fuzzy` is not shown by the product, and `review` is shown but awaits a reviewer."""


@dataclass(frozen=True, slots=True)
class PluralForm:
    """Which form of which message a segment is. There is one segment for each form that the translation has.

    Its source is the source's form of the same name, or else the source's `other`.
    """

    message: str
    """The same for all forms of one message, and for no other in the document."""
    form: str
    """A CLDR category such as `one`, an exact number such as `=0`, or in gettext an index such as `0`."""
    rule: str | None = None
    """A PO file's `Plural-Forms` header, which is empty if the file lacks it. None in other formats."""
    general_source: str = ""
    """The source's `other` form, or its `msgid_plural`."""
    ordinal: bool = False


@dataclass(frozen=True, slots=True)
class Ends:
    """The white space at the ends of a message, which is no part of its segment's text."""

    source_start: str = ""
    source_end: str = ""
    target_start: str = ""
    target_end: str = ""

    @classmethod
    def of(cls, source: str, target: str) -> Self | None:
        """None where there is none."""
        spaces = (*_spaces_around(source), *_spaces_around(target))
        return cls(*spaces) if any(spaces) else None


def _spaces_around(text: str) -> tuple[str, str]:
    start = len(text) - len(text.lstrip())
    return text[:start], text[start + len(text.strip()) :]
