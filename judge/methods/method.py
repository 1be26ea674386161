"""What a method must say: what we ask, and what the reply means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from judge.mqm import MqmError, Typology


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model said of one window. The errors' spans are looked for in the window afterwards."""

    errors: Sequence[MqmError]
    quality_score: int | None = None


class Method(Protocol):
    @property
    def name(self) -> str:
        """Stands in the signature."""

    @property
    def typology(self) -> Typology: ...

    @property
    def template(self) -> str:
        """The prompt, as Jinja text. All that differs between the windows of a document should come last."""

    @property
    def schema(self) -> Mapping[str, Any]:
        """The JSON schema that replies are asked for under."""

    def parse(self, text: str) -> Reply:
        """Raises `InvalidReply` for anything but a whole answer: a reply without errors is a clean window."""
