"""The one retry policy, for direct calls, batch lines and the calls that run a batch."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from judge.providers.calls import ProviderError, Rejection, RejectionKind

Returned = TypeVar("Returned")

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    invalid_tries: int = 3
    error_tries: int = 5
    rate_limit_tries: int = 10
    """Enough for the back-off to outlast a provider's minute."""
    timeout_tries: int = 2
    timeouts_in_a_row: int = 10
    failures_in_a_row: int = 100
    """After so many, the model is taken to be of no use."""
    longest_wait: float = 900.0
    """Seconds. A provider that asks for more is not waited for."""

    def tries(self, rejection: Rejection) -> int:
        return self.rate_limit_tries if rejection.kind is RejectionKind.RATE_LIMIT else self.error_tries

    def asks_too_long_a_wait(self, rejection: Rejection) -> bool:
        return (rejection.retry_after or 0) > self.longest_wait

    def allows_another_try(self, rejection: Rejection, tries_so_far: int) -> bool:
        return rejection.passes and tries_so_far < self.tries(rejection) and not self.asks_too_long_a_wait(rejection)

    def wait(self, rejection: Rejection, tries_so_far: int) -> float:
        """Seconds before the next try: what the provider asks for, else a doubling back-off with jitter."""
        if rejection.retry_after is not None:
            return rejection.retry_after
        backoff: float = min(_LONGEST_BACKOFF_SECONDS, FIRST_BACKOFF_SECONDS * 2 ** (tries_so_far - 1))
        return backoff * random.uniform(0.5, 1)

    async def retried(self, call: Callable[[], Awaitable[Returned]]) -> Returned:
        """Raises the last `ProviderError` if none of the tries passes."""
        tries = 0
        while True:
            try:
                return await call()
            except ProviderError as error:
                tries += 1
                if not self.allows_another_try(error.rejection, tries):
                    raise
                await asyncio.sleep(self.wait(error.rejection, tries))
