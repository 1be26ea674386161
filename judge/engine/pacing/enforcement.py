"""How a provider may hold calls to a limit for a minute.

`least_limit` is the lowest limit under which a call of `amount` passes after the earlier calls. `ages` holds the
seconds since each of those, newest first, and `totals` the sum of their amounts back to and with each.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MINUTE = 60.0
_AN_INSTANT = 1e-6

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class TokenBucket:
    """It fills at the limit's rate, and holds `seconds` of it or one call, whichever is more."""

    seconds: float

    def least_limit(self, ages: Numbers, totals: Numbers, amount: float) -> float:
        # Take the bucket as full before each earlier call in turn. It held either its seconds or just that call.
        rate_if_it_held_its_seconds = (totals + amount) / (ages + self.seconds)
        totals_after = np.concatenate(([0.0], totals[:-1]))
        rate_if_it_held_the_call = (totals_after + amount) / np.maximum(ages, _AN_INSTANT)
        rates = np.minimum(rate_if_it_held_its_seconds, rate_if_it_held_the_call)
        return float(rates.max(initial=0)) * MINUTE


@dataclass(frozen=True, slots=True)
class SlidingWindow:
    """The calls of the last `seconds` must fit into that share of the limit."""

    seconds: float

    def least_limit(self, ages: Numbers, totals: Numbers, amount: float) -> float:
        calls_within = int(np.searchsorted(ages, self.seconds))
        if not calls_within:
            return 0.0
        return self.limit_that_holds(totals[calls_within - 1] + amount)

    def limit_that_holds(self, amount: float) -> float:
        return float(amount) / self.seconds * MINUTE


Enforcement = TokenBucket | SlidingWindow

# Providers document a second, ten seconds and a minute. Buckets come first, as they are the more usual.
ENFORCEMENTS: tuple[Enforcement, ...] = (
    TokenBucket(1),
    TokenBucket(10),
    TokenBucket(MINUTE),
    SlidingWindow(1),
    SlidingWindow(10),
    SlidingWindow(MINUTE),
)
