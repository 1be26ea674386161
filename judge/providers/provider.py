"""What a provider must do, and what is known of its service before any call."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from judge.accounts import Usage
from judge.providers.calls import Call, Outcome, ProviderError, Rejection, RejectionKind
from judge.providers.catalogue import Listing, Vendor
from judge.providers.http_errors import redact
from judge.providers.prices import Price

if TYPE_CHECKING:
    from judge.providers.models import Model

Returned = TypeVar("Returned")


class Provider(Protocol):
    """An open connection to one model."""

    async def send(self, call: Call) -> Outcome:
        """Make exactly one request. Every failure comes back as a `Rejection`: the engine does the retrying."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class BatchState:
    """`queue_full`: the batch failed on the account's cap of queued tokens. `failure`: on anything else."""

    ended: bool
    running: bool = False
    """It has passed the provider's checks, and is being worked on."""
    cancelled: bool = False
    queue_full: bool = False
    failure: str | None = None


class Batches(Protocol):
    """A provider's batch service. Every coroutine can raise `ProviderError`."""

    max_requests: int
    knows_its_own: bool
    """Whether a batch that `find` gives is surely ours, so that it may be cancelled."""

    @property
    def refused_fields(self) -> tuple[str, ...]:
        """What a line now goes without."""

    def line(self, key: str, call: Call) -> bytes: ...

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        """Returns the batch's id. `token` is our own name for it."""

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        """The id of a batch that was submitted without its id coming back. It is none of the `known` ids."""

    async def state(self, id: str) -> BatchState: ...

    async def cancel(self, id: str) -> None: ...

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        """By key. Its lines were like `example`, and went without `refused_fields`. Expired results are a 404."""


@runtime_checkable
class BatchProvider(Protocol):
    """A provider that also takes batches."""

    def batches(self) -> Batches: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Service:
    """A provider's entry in the registry. Only `connect` is needed."""

    connect: Callable[["Model"], Provider | Awaitable[Provider]]
    """Is called only when there is something to ask. It may raise `InputError`."""
    endpoint: str | None = None
    """The usual base URL."""
    endpoint_variable: str | None = None
    host_variable: str | None = None
    """The variable that the service's own tools read. `endpoint_variable` wins over it."""
    base_url_of: Callable[[str], str] = str
    """The base URL for an address as the service's users write it."""
    key_variable: str | None = None
    needs_key: bool = True
    """If not, the key is sent only when `key_variable` is set."""
    bare_names: str | None = None
    """A pattern for the starts of model names that need no `PROVIDER:` before them."""
    price: Callable[[str], Price | None] = lambda model: None
    vendor: Vendor | None = None
    """Whose own service it is."""
    listing: Callable[[str], Listing | None] = lambda model: None
    """A model's entry in the catalogue."""
    reasons: Callable[[str], bool] = lambda model: False
    """Whether a model thinks before it answers, unasked, going by its name. The catalogue wins over it."""
    takes_temperature: bool = False
    """Whether a temperature is put among the parameters of a model that does not reason."""
    concurrency: int = 32
    prefix_spacing: float = 0.0
    """Seconds between the calls on one prefix, past which its cache starts to miss."""
    counts_as: Callable[[Usage, int], int] = lambda usage, max_output_tokens: usage.prompt + usage.completion
    """How many tokens a call counts against the limit for a minute."""
    has_batches: bool = False
    has_flex: bool = False
    takes_cache_key: bool = False
    """Whether it takes `prompt_cache_key`, and so is known to take OpenAI's other newer fields."""
    may_cut_prompts: Callable[["Model"], bool] = lambda model: bool(model.base_url) and not model.at_usual_endpoint
    """Whether a long prompt could be cut without a word, rather than refused."""
    reserves_context: bool = False
    """Whether we set the server's context, so that a longer one takes memory on the user's machine."""
    bounds_lists: bool = False
    """Whether the lists of a reply are held to a length."""
    model_identity: Callable[[str], str] = str
    """What stands for a model in the cache key."""
    check_installed: Callable[[], object] = lambda: None
    """Raises `InputError` if this machine lacks what `connect` needs."""


async def connect(model: "Model") -> Provider:
    provider = model.service.connect(model)
    return await provider if inspect.isawaitable(provider) else provider


async def within_deadline(request: Awaitable[Returned], model: "Model", crash: RejectionKind) -> Returned | Rejection:
    """What a request to the model's provider gives. An exception that nobody foresaw is a rejection of kind `crash`."""
    try:
        # The SDKs' own time-out is for each read, so a reply that trickles would never end.
        async with asyncio.timeout(model.timeout):
            return await request
    except TimeoutError:
        message = f"no whole answer came within {model.timeout:g} s. If the model needs longer, raise --timeout."
        return Rejection(RejectionKind.TIMED_OUT, message)
    except ProviderError as error:
        return error.rejection
    except Exception as error:
        # One provider's fault must not cancel the calls that other models have in flight.
        cause = redact(f"{type(error).__name__}: {error}", model.key())
        return Rejection(crash, f"its provider raised {cause}")
