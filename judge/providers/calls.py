"""What the engine and a provider say to each other."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, Protocol, runtime_checkable

from judge.accounts import Usage
from judge.providers.tokens import estimate_tokens


class Prefix:
    """The start that several prompts share. It is measured and hashed once, and a provider can cache it."""

    __slots__ = ("sha256", "text", "tokens")

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = estimate_tokens(text)
        self.sha256 = hashlib.sha256(text.encode())


NO_PREFIX = Prefix("")


class Prompt:
    """`tokens` is an estimate, and `digest` the SHA-256 of the whole text."""

    __slots__ = ("digest", "prefix", "suffix", "tokens")

    def __init__(self, prefix: Prefix, suffix: str) -> None:
        self.prefix = prefix
        self.suffix = suffix
        self.tokens = prefix.tokens + estimate_tokens(suffix)
        sha256 = prefix.sha256.copy()
        sha256.update(suffix.encode())
        self.digest = sha256.digest()

    @property
    def text(self) -> str:
        return self.prefix.text + self.suffix


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class ReplySchema:
    """The JSON schema that a reply is asked for under, and how large such a reply is."""

    name: str
    json: Mapping[str, Any]
    typical_tokens: int
    max_items: int
    """The longest list that a server is held to, where it needs a bound."""
    item_tokens: int | None = None
    """The most that one item takes. If given, a fixed output limit lowers or raises `max_items` to fit."""


def strict_object(**properties: dict[str, Any]) -> dict[str, Any]:
    """In OpenAI's strict mode every property is required, and no other is allowed."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@dataclass(frozen=True, slots=True)
class Call:
    """One prompt on its way to a provider. `cache_prefix` says that other calls will have the same prefix."""

    prompt: Prompt
    schema: ReplySchema
    max_output_tokens: int
    cache_prefix: bool = False


Resource = Literal["requests", "tokens", "output_tokens"]
Amounts = Mapping[Resource, float]


class Ending(Enum):
    """Why a reply ended. The values say it to the user."""

    COMPLETE = "the reply is whole"
    REFUSED = "the model refused"
    OUTPUT_LIMIT = "the reply was cut off at the output limit"
    CONTEXT_LIMIT = "the reply was cut off at the end of the model's context"
    OTHER = "the reply was cut off"


@dataclass(frozen=True, slots=True)
class Answer:
    """The provider answered, and charged for it. `usage` is None if it did not say for how much."""

    text: str
    usage: Usage | None = None
    ending: Ending = Ending.COMPLETE
    limits: Amounts = field(default_factory=dict)
    """For a minute, as the headers tell them."""
    refused_fields: tuple[str, ...] = ()
    """What bears on the reply and was left out of the request, because the server had refused it."""
    flex: bool = False
    """Whether it was served, and so is charged, as flex."""
    model: str = ""
    """The model that the server says it came from."""


class RejectionKind(Enum):
    TRANSIENT = auto()
    """It may pass when asked again."""
    UNREACHABLE = auto()
    """No connection was made, so nothing was charged."""
    LOST = auto()
    """The call may have been charged."""
    TIMED_OUT = auto()
    """Its deadline passed, and it may have been charged."""
    RATE_LIMIT = auto()
    TOO_LONG = auto()
    """The prompt does not fit the model's context."""
    OUTPUT_TOO_LARGE = auto()
    """The prompt may fit, but not with so high an output limit."""
    QUEUE_FULL = auto()
    """The account has no room for the tokens of this batch."""
    BAD_REQUEST = auto()
    """This request will never pass. Others may."""
    ADAPTED = auto()
    """An optional field was refused, and is left out from now on."""
    FATAL = auto()
    """No request will pass."""


@dataclass(frozen=True, slots=True)
class Rejection:
    """No answer came. `status` is the HTTP status if there was one, and `retry_after` is in seconds."""

    kind: RejectionKind
    message: str
    status: int | None = None
    retry_after: float | None = None
    max_output_tokens: int | None = None
    """With `OUTPUT_TOO_LARGE`: the limit that would pass, if the server says."""

    @property
    def may_be_billed(self) -> bool:
        return self.kind in (RejectionKind.LOST, RejectionKind.TIMED_OUT)

    def __str__(self) -> str:
        return f"{self.status} {self.message}" if self.status else self.message


Outcome = Answer | Rejection


class ProviderError(Exception):
    """A rejection where there is no outcome to return, as in a call to a batch service."""

    def __init__(self, rejection: Rejection) -> None:
        super().__init__(str(rejection))
        self.rejection = rejection


class Provider(Protocol):
    """An open connection to one model."""

    async def send(self, call: Call) -> Outcome:
        """Make exactly one request. Every failure comes back as a `Rejection`: the engine does the retrying."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class BatchState:
    """`queue_full`: the batch failed on the account's cap of queued tokens. `failure`: on anything else."""

    ended: bool
    cancelled: bool = False
    queue_full: bool = False
    failure: str | None = None


class Batches(Protocol):
    """A provider's batch service. Every coroutine can raise `ProviderError`."""

    max_requests: int

    @property
    def refused_fields(self) -> tuple[str, ...]:
        """What a line now goes without."""

    def line(self, key: str, call: Call) -> bytes: ...

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        """Returns the batch's id. `token` is our own name for it."""

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        """The id of a batch that was submitted without its id coming back. It is none of the `known` ids."""

    async def state(self, id: str) -> BatchState: ...

    async def delete(self, id: str) -> None:
        """Remove its requests and results, which hold the user's text."""

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        """By key. Its lines were like `example`, and went without `refused_fields`. Expired results are a 404."""


@runtime_checkable
class NamedBatches(Protocol):
    """A service that keeps our token with a batch. What `find` gives is surely ours, and so may be cancelled."""

    async def cancel(self, id: str) -> None: ...


@runtime_checkable
class BatchProvider(Protocol):
    """A provider that also takes batches."""

    def batches(self) -> Batches: ...
