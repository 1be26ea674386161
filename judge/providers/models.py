"""A model with all that is needed to ask it, and what is known of its service before any call."""

import asyncio
import datetime
import hashlib
import inspect
import json
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from judge.accounts import Usage
from judge.problems import InputError
from judge.providers.calls import Provider, ProviderError, Rejection, RejectionKind, ReplySchema
from judge.providers.catalogue import Family, Listing, Vendor, bare_name, undated
from judge.providers.http_errors import redact
from judge.providers.prices import Price, list_price

Returned = TypeVar("Returned")

OUTPUT_LIMIT_FIELDS = ("max_completion_tokens", "max_tokens")
_LEAST_OUTPUT_TOKENS = 2048
_TIMES_A_TYPICAL_REPLY = 4
# Hidden reasoning counts against the output limit.
_REASONING_ALLOWANCE = 6144
# A context holds the instructions, the document under a tokeniser less thrifty than our estimate, and the reply.
_INSTRUCTION_TOKENS = 2048
_TOKENISER_MARGIN = 1.5
_REPLY_TOKENS = 8192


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


@dataclass(frozen=True, kw_only=True)
class Model:
    name: str
    """As the user gave it: `gpt-5.4`, or a name from `judge.toml`."""
    provider: str
    service: Service
    id: str
    """The provider's name for the model."""
    base_url: str | None
    foreign_endpoint: bool
    """The user named the endpoint, so it may be anyone's and gets none of the provider's secrets."""
    key_variable: str | None
    api_version: str | None
    parameters: Mapping[str, Any]
    """More fields for the request."""
    own_parameters: frozenset[str]
    """Those of them that the user asked for, which are never left out."""
    reasons: bool
    max_output_tokens: int | None
    """The user's limit. Without one, the limit grows when a reply is cut off."""
    context: int
    """The most tokens of a document that a prompt should show."""
    concurrency: int
    rpm: int | None
    tpm: int | None
    own_price: Price | None
    check_truncation: bool
    timeout: float
    """Seconds. The deadline of one call, from its start to its last byte."""
    flex: bool

    @property
    def label(self) -> str:
        return f"{self.provider}:{self.id}"

    @property
    def endpoint(self) -> str:
        """Without user, password or query, so that it can be shown and stored."""
        if not self.base_url:
            return ""
        parts = urlsplit(self.base_url)
        host = parts.netloc.rpartition("@")[2]
        return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"

    @property
    def at_usual_endpoint(self) -> bool:
        return self.endpoint == self.service.endpoint

    @property
    def listing(self) -> Listing | None:
        return self.service.listing(self.id)

    @property
    def family(self) -> Family | None:
        return self.listing.family if self.listing else None

    @property
    def price(self) -> Price | None:
        """The vendor's, where this provider's own is not known."""
        known = self.own_price or self.service.price(self.id)
        return known or (list_price(self.listing.vendor, self.listing.name) if self.listing else None)

    @property
    def may_cut_prompts(self) -> bool:
        """Whether the server could drop a part of a long prompt without a word."""
        return self.check_truncation and self.service.may_cut_prompts(self)

    @property
    def is_listed(self) -> bool:
        """Whether it is known before the first reply if the model thinks."""
        return self.family is not None

    @property
    def bounds_thinking(self) -> bool:
        """Whether the output limit is promised to cover hidden thinking. Only OpenAI and Anthropic do that."""
        own_vendor = self.service.vendor if self.at_usual_endpoint else None
        return (self.listing.vendor if self.listing else own_vendor) in ("openai", "anthropic")

    @property
    def offers_flex(self) -> bool:
        return self.service.has_flex and self.family is not None and self.family.flex

    @property
    def token_ratio(self) -> float:
        """Its tokeniser's count over our estimate, until replies tell."""
        return self.family.token_ratio if self.family else 1.0

    @property
    def server_context(self) -> int:
        """The tokens that a server whose context we set should hold for one call."""
        reply_tokens = self.max_output_tokens or _REPLY_TOKENS
        return _INSTRUCTION_TOKENS + round(_TOKENISER_MARGIN * self.context) + reply_tokens

    def served_as(self, reported: str) -> str | None:
        """Which model gave a reply that names `reported`. It is `id` for the one asked for, or a snapshot of it.

        A reply that names none is taken for a listed model's own. Any other name can stand for any model: None.
        """
        if not reported:
            return self.id if self.listing else None
        asked = {bare_name(self.id), self.listing.name if self.listing else ""}
        name = bare_name(reported)
        is_as_asked = any(undated(name) == each or name in (each, undated(each)) for each in asked)
        return self.id if is_as_asked else undated(name)

    def notices(self) -> list[str]:
        """What the user should know before asking it. Each starts with the judge's name."""
        listing, notices = self.listing, []
        if listing and listing.shutdown:
            from_the_vendor = self.service.vendor == listing.vendor and self.at_usual_endpoint
            what_stays = "Cached replies stay usable" if from_the_vendor else "This endpoint may keep it longer"
            advice = f"For new work, use a model such as {listing.shutdown.use_instead}."
            notices.append(f"{listing.announcement(datetime.date.today())} {what_stays}. {advice}")
        if self.flex and not self.offers_flex:
            advice = " --batch halves it." if self.service.has_batches else ""
            notices.append(f"it is not known to have flex, so its calls have the usual price.{advice}")
        if listing and self.price and not (self.own_price or self.service.price(self.id)):
            notices.append(f"its price is assumed to be the list price of {listing.name}. {self.how_to_price}")
        return [f"{self.name}: {notice}" for notice in notices]

    @property
    def how_to_price(self) -> str:
        example = self.price or Price(input=2.5, output=10)
        line = f"price = {{ input = {example.input:g}, output = {example.output:g} }}"
        return f'To set it, put {line} under [judges."{self.name}"] in judge.toml, with your dollars a million tokens.'

    @property
    def fixed_output_limit(self) -> int | None:
        given = (self.parameters.get(field) for field in OUTPUT_LIMIT_FIELDS)
        return next((limit for limit in given if isinstance(limit, int)), self.max_output_tokens)

    def first_output_limit(self, schema: ReplySchema) -> int:
        for_the_answer = max(_LEAST_OUTPUT_TOKENS, _TIMES_A_TYPICAL_REPLY * schema.typical_tokens)
        return self.fixed_output_limit or for_the_answer + (_REASONING_ALLOWANCE if self.reasons else 0)

    def max_items(self, schema: ReplySchema) -> int | None:
        """The longest list that a reply can hold, or None if there is no bound."""
        if not self.service.bounds_lists:
            return None
        if self.max_output_tokens and schema.item_tokens:
            return max(1, self.max_output_tokens // schema.item_tokens)
        return schema.max_items

    def identity(self, schema: ReplySchema) -> str:
        """A hash of all but the prompt that decides a reply. Released caches depend on every byte of it."""
        model = self.service.model_identity(self.id)
        parts = [self.provider, self.endpoint, model, self.parameters, schema.json]
        if self.max_items(schema) not in (None, schema.max_items):
            parts.append({"max_items": self.max_items(schema)})
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def key(self) -> str | None:
        """The key, or None for an endpoint that needs none. Raises `InputError` if it is not set."""
        if self.key_variable is None:
            return None
        key = os.environ.get(self.key_variable, "").strip()
        if not key and not self.service.needs_key and self.key_variable == self.service.key_variable:
            return None
        if not key:
            raise InputError(f"{self.name} needs a key. Set {self.key_variable}, or see the cost with --dry-run.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds a line break or a character that no key has. Set it again.")
        return key

    async def connect(self) -> Provider:
        provider = self.service.connect(self)
        return await provider if inspect.isawaitable(provider) else provider

    async def within_deadline(self, request: Awaitable[Returned], crash: RejectionKind) -> Returned | Rejection:
        """What a request to its provider gives. An exception that nobody foresaw is a rejection of kind `crash`."""
        try:
            # The SDKs' own time-out is for each read, so a reply that trickles would never end.
            async with asyncio.timeout(self.timeout):
                return await request
        except TimeoutError:
            message = f"no whole answer came within {self.timeout:g} s. If the model needs longer, raise --timeout."
            return Rejection(RejectionKind.TIMED_OUT, message)
        except ProviderError as error:
            return error.rejection
        except Exception as error:
            # One provider's fault must not cancel the calls that other models have in flight.
            cause = redact(f"{type(error).__name__}: {error}", self.key())
            return Rejection(crash, f"its provider raised {cause}")
