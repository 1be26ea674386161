"""What the engine and the providers say to each other."""

import hashlib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

_CJK_LEAD_BYTES = bytes(range(0xE3, 0xEE))


def estimate_tokens(text: str) -> int:
    """A count that needs no vocabulary. A Chinese character costs about four times a Latin one."""
    if text.isascii():
        return round(len(text) / 4.2)
    data = text.encode()
    plain, wide = len(text.encode("ascii", "ignore")), len(data) - len(data.translate(None, _CJK_LEAD_BYTES))
    return round(plain / 4.2 + wide * 0.9 + (len(text) - plain - wide) * 0.35)


class InvalidReply(ValueError):
    """The reply is not a whole answer in the schema."""


@dataclass(frozen=True, slots=True, eq=False)
class Task:
    """A reply schema and its parser, which raises `InvalidReply`. `typical_tokens` is a reply's usual length."""

    name: str
    schema: dict[str, Any]
    parse: Callable[[str], Any]
    typical_tokens: int


class Prefix:
    """The start of a prompt that several requests share, measured and hashed once."""

    __slots__ = ("hasher", "text", "tokens")

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.hasher = text, estimate_tokens(text), hashlib.sha256(text.encode())


@dataclass(frozen=True, slots=True, eq=False)
class Request:
    """A prompt. `smaller` gives the same question with less context, or None if there is none to drop."""

    prefix: Prefix
    suffix: str
    repeat: int = 0
    smaller: Callable[[], "Request | None"] = lambda: None
    excerpt: tuple[tuple[int, int], tuple[int, int]] | None = None
    """The source and target ranges shown, where that is not the whole document."""
    tokens: int = field(init=False)
    digest: bytes = field(init=False)

    def __post_init__(self) -> None:
        hasher = self.prefix.hasher.copy()
        hasher.update(self.suffix.encode())
        object.__setattr__(self, "digest", hasher.digest())
        object.__setattr__(self, "tokens", self.prefix.tokens + estimate_tokens(self.suffix))


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens. `prompt` includes those read from the provider's prefix cache and those written to it."""

    prompt: int = 0
    cached: int = 0
    written: int = 0
    completion: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt + other.prompt,
            self.cached + other.cached,
            self.written + other.written,
            self.completion + other.completion,
        )


@dataclass(frozen=True, slots=True)
class Allowance:
    """A provider's limit for a minute, and what is left of it."""

    limit: float
    remaining: float


Limits = Mapping[Literal["requests", "tokens"], Allowance]


@dataclass(frozen=True, slots=True)
class Answer:
    """The provider answered and charged. With a `fault`, the text is not a whole answer."""

    text: str
    usage: Usage | None
    fault: str | None = None
    out_of_room: bool = False
    out_of_context: bool = False


Kind = Literal["transient", "unreachable", "lost", "rate limit", "too long", "request", "adapted", "fatal"]


@dataclass(frozen=True, slots=True)
class Rejection:
    """No answer came.

    `lost`: the call may have been charged. `request`: this request will never pass. `adapted`: the provider
    refused an optional field, which is now left out. `fatal`: no request will pass.
    """

    kind: Kind
    message: str
    retry_after: float | None = None


Outcome = Answer | Rejection


class ProviderError(Exception):
    """A rejection of a call that is not a single request."""

    def __init__(self, rejection: Rejection) -> None:
        super().__init__(rejection.message)
        self.rejection = rejection


@dataclass(frozen=True, slots=True)
class BatchState:
    """`queue_full`: the batch failed on the account's cap of queued tokens. `failure`: on anything else."""

    ended: bool
    queue_full: bool = False
    failure: str | None = None


class Batches(Protocol):
    """A provider's batch service. Every coroutine can raise `ProviderError`."""

    max_requests: int

    def line(self, key: str, request: Request, room: int, shared: bool) -> bytes: ...

    async def submit(self, lines: Sequence[bytes], token: str) -> str: ...

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        """The id of a batch that was submitted without its id coming back."""

    async def state(self, id: str) -> BatchState: ...

    def results(self, id: str) -> AsyncIterator[tuple[str, Outcome]]: ...


class Provider(Protocol):
    async def send(self, request: Request, room: int, shared: bool) -> tuple[Outcome, Limits]:
        """`room` is the most output tokens. `shared` says that other requests will use the same prefix."""

    def batches(self) -> Batches: ...

    async def close(self) -> None: ...
