"""The provider's settings, and what it has seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

KEY = "sk-loopback-0123456789"


@dataclass
class Call:
    """`tries` counts the earlier calls with the same model and prompt."""

    body: dict[str, Any]
    headers: dict[str, str]
    prompt: str
    at: float
    tries: int

    def tag(self, name: str) -> str:
        start = self.prompt.rfind(f"<{name}>")
        return "" if start < 0 else self.prompt[start + len(name) + 2 : self.prompt.find(f"</{name}>", start)]

    @property
    def tokens(self) -> int:
        """On purpose not the product's estimate."""
        return len(self.prompt.encode()) * 10 // 37


@dataclass
class Refusal(Exception):
    """An HTTP error."""

    status: int
    code: str
    message: str
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Stopped:
    """A reply that ends as `refusal`, `filter` or `length`."""

    how: str
    text: str = ""


class Dropped(Exception):
    """Close the connection without an answer."""


@dataclass
class State:
    """`answer` can give a call's text, an object, a `Stopped`, or None for the usual; or raise the two errors."""

    answer: Callable[[Call], object] = lambda call: None
    latency: float = 0.0
    rpm: float | None = None
    tpm: float | None = None
    burst_seconds: float = 1.0
    limit_headers: bool = True
    context: int = 128_000
    truncate_at: int | None = None
    needs_key: bool = True
    unknown_fields: tuple[str, ...] = ()
    report_usage: bool = True
    hold_batches: bool = False
    queue_limit: int | None = None
    lose_batch_answers: int = 0
    keep_calls: bool = False

    url: str = ""
    calls: list[Call] = field(default_factory=list)
    batches: dict[str, dict[str, Any]] = field(default_factory=dict)
    tries: Counter[int] = field(default_factory=Counter)
    figures: Counter[str] = field(default_factory=Counter)
    times: list[float] = field(default_factory=list)
    prefixes: dict[int, float] = field(default_factory=dict)
    buckets: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)
