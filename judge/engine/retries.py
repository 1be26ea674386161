"""The one rule for trying again, for direct calls, batch lines and the calls that run a batch."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar

from judge.providers.calls import Rejection, RejectionKind

Returned = TypeVar("Returned")

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 900.0
"""A provider that asks for more is not waited for."""
_MOST_TRIES = {
    RejectionKind.TRANSIENT: 5,
    # Each may be paid for in full.
    RejectionKind.TIMED_OUT: 2,
    # Enough for the back-off to outlast a provider's minute.
    RejectionKind.RATE_LIMIT: 10,
    # More than a request has optional fields.
    RejectionKind.ADAPTED: 10,
}


def backoff(failures: int) -> float:
    """Seconds. They double with each failure."""
    seconds = FIRST_BACKOFF_SECONDS
    for _ in range(failures - 1):
        seconds = min(2 * seconds, _LONGEST_BACKOFF_SECONDS)
    return seconds


def asks_too_long_a_wait(rejection: Rejection) -> bool:
    return (rejection.retry_after or 0) > LONGEST_WAIT_SECONDS


class Tries:
    """The failed tries of one request."""

    def __init__(self) -> None:
        self.failures: Counter[RejectionKind] = Counter()

    def wait_after(self, rejection: Rejection) -> float | None:
        """Count a failure, and give the seconds until the next try, or None if there is to be none."""
        is_an_error = rejection.kind in (RejectionKind.UNREACHABLE, RejectionKind.LOST)
        kind = RejectionKind.TRANSIENT if is_an_error else rejection.kind
        self.failures[kind] += 1
        if self.failures[kind] >= _MOST_TRIES.get(kind, 1) or asks_too_long_a_wait(rejection):
            return None
        if kind is RejectionKind.ADAPTED:
            return 0.0
        if rejection.retry_after is not None:
            return rejection.retry_after
        # So that calls that failed together do not come back together.
        return backoff(self.failures[kind]) * random.uniform(0.5, 1)


async def retried(
    attempt: Callable[[], Awaitable[Returned | Rejection]],
    tries: Tries,
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
) -> Returned | Rejection:
    """What the first attempt to pass gives, or the last rejection."""
    while isinstance(outcome := await attempt(), Rejection) and (seconds := tries.wait_after(outcome)) is not None:
        await sleep(seconds)
    return outcome
