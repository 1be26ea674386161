"""The failures that a user can put right."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(ValueError):
    """Bad input or settings. The message gives the place, the cause and the way out."""


class StorageError(OSError):
    """The cache or the run folder cannot be written."""

    after_sending = False
    """Whether calls had begun, so that there is work to go on with."""


@dataclass(frozen=True, slots=True)
class Cause:
    """Why a value was refused. `field` is a dotted path, and empty where the whole value is wrong."""

    field: str
    value: object
    reason: str

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}" if self.field else self.reason


def validation_cause(error: "ValidationError") -> Cause:
    """The first thing that pydantic found wrong, without its own lead-in."""
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    return Cause(field, first["input"], first["msg"].removeprefix("Value error, "))
