"""One HTTP call through a provider's SDK. The two SDKs have the same shape."""

import json
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import aiohttp
import httpx2
from pydantic_core import from_json, to_json

from judge.judges import wire
from judge.judges.protocol import ProviderError, Rejection
from judge.judges.specs import Spec


class Connection:
    """A client with the SDK's own retries off: the engine must see and count every call."""

    def __init__(self, sdk: ModuleType, client_class: Any, spec: Spec, key: str | None, **options: Any) -> None:
        self._sdk, self._endpoint, self.key = sdk, spec.endpoint, key
        # The aiohttp transport needs less processor time at high concurrency. The default one knows proxies best.
        proxied = urllib.request.getproxies().keys() & {"http", "https", "all"}
        transport = sdk.DefaultAsyncHttpxClient if proxied else sdk.DefaultAioHttpClient
        self.client = client_class(
            api_key=key or "none",
            base_url=spec.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(wire.TIMEOUT, connect=15),
            http_client=transport(limits=httpx2.Limits(max_connections=4096, max_keepalive_connections=4096)),
            **options,
        )

    @contextmanager
    def translated(self) -> Iterator[None]:
        """Turn the SDK's exceptions into `ProviderError`."""
        try:
            yield
        except self._sdk.APIStatusError as error:
            headers = error.response.headers
            raise ProviderError(wire.rejection(error.status_code, error.body, headers, self.key)) from None
        # The SDKs let some of their transport's own errors through.
        except (self._sdk.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, OSError) as error:
            raise ProviderError(wire.connection_failure(error, self._endpoint)) from None

    async def post(self, path: str, body: dict[str, Any] | bytes) -> tuple[Any, Mapping[str, str]]:
        """The reply's JSON and headers. Raw bytes skip the SDK's typed transforms, which cost more than the call."""
        with self.translated():
            content = body if isinstance(body, bytes) else to_json(body)
            response = await self.client.post(path, cast_to=httpx2.Response, content=content)
        return parse_body(response.content), response.headers


def parse_body(content: bytes) -> Any:
    try:
        return from_json(content)
    except ValueError:
        try:
            # Slower, but it takes a lone surrogate.
            return json.loads(content)
        except (ValueError, RecursionError):
            raise ProviderError(Rejection("lost", "the server's answer is not JSON. Check the endpoint.")) from None
