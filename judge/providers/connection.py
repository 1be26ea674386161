"""HTTP calls through a provider's SDK. The two SDKs have the same shape."""

import json
import os
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from ssl import SSLContext
from typing import Any

from pydantic_core import to_json

from judge import escaping
from judge.providers import http_errors
from judge.providers.calls import Amounts, Answer, Call, Outcome, ProviderError, Rejection, RejectionKind, Resource
from judge.providers.models import Model

_CONNECT_SECONDS = 15.0
# The engine bounds the calls in flight, so the pool need not.
_MOST_CONNECTIONS = 4096
_TRUST_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
# The first for a resource counts.
_LIMIT_HEADERS: dict[str, Resource] = {
    "x-ratelimit-limit-requests": "requests",
    "x-ratelimit-limit-tokens": "tokens",
    "anthropic-ratelimit-requests-limit": "requests",
    "anthropic-ratelimit-input-tokens-limit": "tokens",
    "anthropic-ratelimit-tokens-limit": "tokens",
    "anthropic-ratelimit-output-tokens-limit": "output_tokens",
}

Body = dict[str, Any]


class HttpProvider(ABC):
    """Posts one JSON body to `path` for each call. The SDK's own retries are off: the engine must count every call."""

    sdk_name = "openai"
    path: str

    def __init__(self, model: Model, key: str | None = None) -> None:
        # Imported here, as that takes a second which a dry run need not spend.
        import aiohttp
        import httpx2

        self.model = model
        self.key = key or model.key()
        self._sdk = import_module(self.sdk_name)
        self._response_class = httpx2.Response
        # The SDKs let some of their transport's own errors through.
        self._transport_errors = (self._sdk.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, OSError)
        # The aiohttp transport needs less processor time at high concurrency. The default one knows proxies best.
        proxied = urllib.request.getproxies().keys() & {"http", "https", "all"}
        transport = self._sdk.DefaultAsyncHttpxClient if proxied else self._sdk.DefaultAioHttpClient
        pool = httpx2.Limits(max_connections=_MOST_CONNECTIONS, max_keepalive_connections=_MOST_CONNECTIONS)
        api_version = model.api_version if self.sdk_name == "openai" else None
        self.client = self._sdk.AsyncClient(
            api_key=self.key or "none",
            base_url=model.base_url,
            max_retries=0,
            # The engine holds each call to its deadline.
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=transport(limits=pool, verify=_tls_context(*map(os.environ.get, _TRUST_VARIABLES))),
            default_headers=self._foreign_headers() | ({"api-key": self.key or "none"} if api_version else {}),
            default_query={"api-version": api_version} if api_version else None,
        )

    def _foreign_headers(self) -> dict[str, Any]:
        """Without these, the SDK would send what the environment holds for its own provider."""
        if not self.model.foreign_endpoint and self.model.provider == self.sdk_name:
            return {}
        custom_lines = os.environ.get(f"{self.sdk_name.upper()}_CUSTOM_HEADERS", "").split("\n")
        custom = [line.partition(":")[0].strip() for line in custom_lines if line.strip()]
        key = self.key or "none"
        own = {"Authorization": f"Bearer {key}"} if self.sdk_name == "openai" else {"X-Api-Key": key}
        return dict.fromkeys(("OpenAI-Organization", "OpenAI-Project", *custom), self._sdk.omit) | own

    @contextmanager
    def as_provider_errors(self) -> Iterator[None]:
        """Turn the SDK's exceptions into `ProviderError`."""
        try:
            yield
        except self._sdk.APIStatusError as error:
            raise ProviderError(self.rejection(error.status_code, error.body, error.response.headers)) from None
        except self._transport_errors as error:
            raise ProviderError(http_errors.connection_failure(error, self.model.endpoint)) from None

    def rejection(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> Rejection:
        return http_errors.http_rejection(status, body, headers or {}, self.key)

    def quoted(self, text: object) -> str:
        return http_errors.redact(str(text), self.key)

    async def post(self, path: str, body: Body | bytes) -> tuple[Any, Mapping[str, str]]:
        """The reply and its headers, or `ProviderError`."""
        # Raw bytes skip the SDK's typed transforms, which cost more than the call.
        content = body if isinstance(body, bytes) else to_json(body)
        with self.as_provider_errors():
            response = await self.client.post(path, cast_to=self._response_class, content=content)
        parsed = parse_body(response.content)
        # A gateway that has sent its headers can no longer change the status.
        if http_errors.error_in(parsed):
            raise ProviderError(self.rejection(response.status_code, parsed, response.headers))
        return parsed, response.headers

    @abstractmethod
    def body(self, call: Call) -> Body: ...

    @abstractmethod
    def answer(self, reply: Any) -> Answer:
        """It takes the reply's shape for granted."""

    @abstractmethod
    def adapt(self, rejection: Rejection, body: Body) -> Rejection:
        """What the rejection means, given what was sent."""

    async def send(self, call: Call) -> Outcome:
        body = self.body(call)
        try:
            reply, headers = await self.post(self.path, body)
        except ProviderError as error:
            return self.adapt(error.rejection, body)
        return self.outcome(reply, headers)

    def outcome(self, reply: Any, headers: Mapping[str, str]) -> Outcome:
        try:
            answer = self.answer(reply)
            text = escaping.encodable(answer.text)
            model = escaping.encodable(self.quoted(reply.get("model") or ""))
        except (LookupError, TypeError, AttributeError, ValueError):
            return Rejection(RejectionKind.LOST, f"the server's answer has no message: {self.quoted(reply)}")
        usage = answer.usage if answer.usage and answer.usage.prompt else None
        flex = answer.flex or headers.get("x-gemini-service-tier") == "flex"
        return replace(answer, text=text, usage=usage, limits=_limits(headers), flex=flex, model=model)

    async def close(self) -> None:
        await self.client.close()


def _limits(headers: Mapping[str, str]) -> Amounts:
    found: dict[Resource, float] = {}
    for name, resource in _LIMIT_HEADERS.items():
        with suppress(KeyError, ValueError):
            if (limit := float(headers[name])) > 0:
                found.setdefault(resource, limit)
    return found


@cache
def _tls_context(*trust_settings: str | None) -> SSLContext:
    """Reading the certificates takes longer than all else in a small job. The arguments are only the cache's key."""
    import httpx2

    return httpx2.create_ssl_context()


def parse_body(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        message = "the server's answer is not JSON. Check the endpoint."
        raise ProviderError(Rejection(RejectionKind.LOST, message)) from None


def for_the_user(rejection: Rejection, advice: str = "Check the judge's settings.") -> Rejection:
    """A complaint about a setting would meet every other request too."""
    return replace(rejection, kind=RejectionKind.FATAL, message=f"{rejection.message} {advice}")


def marked_content(call: Call, mark: Body) -> list[Body] | None:
    """The prompt in two parts, if its prefix is to be cached. That costs a quarter more, so it must be read again."""
    if not (call.cache_prefix and call.prompt.prefix.text.strip()):
        return None
    return [{"type": "text", "text": call.prompt.prefix.text, **mark}, {"type": "text", "text": call.prompt.suffix}]
