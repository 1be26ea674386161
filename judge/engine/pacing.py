"""When the next call may go: under the user's token limit, the provider's headers, and what its 429s reveal.

Times are the caller's clock, in seconds. Calls are spread evenly, as providers enforce a minute in slices.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from judge.accounts import Usage
from judge.engine.learned_rate import SHARE_USED, LearnedRate
from judge.providers.calls import Limits, Rejection, Resource

_MINUTE = 60.0
_OPENING_RATE = 200.0
"""Calls a second until the first reply, so that a wrong key or a low limit shows after a few."""
_CATCH_UP_SECONDS = 0.02
"""A call that goes this little late does not delay the next."""
_PAUSE_SECONDS = 0.25
"""After a 429 that names no wait."""
_PLENTY = 0.8
"""With this share of the minute's allowance left, calls may go faster than the limit's rate."""
_SPEED_UP = 1.02
"""For each reply. Gathering speed by degrees, a provider that allows no burst refuses one call and not dozens."""
_MOST_SPEED_UPS = 500
_FIRST_TOKEN_RATIO = 1.15
"""The provider's count over our estimate, until replies tell."""
_LEAST_LEARNING_RATE = 0.02


@dataclass(frozen=True, slots=True)
class Ticket:
    """A call as it was sent: when, its estimated tokens, and the totals sent up to and with it."""

    at: float
    tokens: int
    max_output_tokens: int
    totals: dict[Resource, float]


@dataclass(frozen=True, slots=True)
class _ToldLimit:
    """A limit from the headers. It is used up when the total sent reaches `exhausted_at`."""

    per_minute: float
    exhausted_at: float


class Pacer:
    def __init__(self, tpm: int | None, counts_as: Callable[[Usage, int], int]) -> None:
        self._counts_as = counts_as
        self._tpm = tpm
        self._next_call = -math.inf
        self._paused_until = -math.inf
        self._totals: dict[Resource, float] = {"requests": 0.0, "tokens": 0.0}
        self._token_ratio = _FIRST_TOKEN_RATIO
        self._told: dict[Resource, _ToldLimit] = {}
        self._learned = LearnedRate()
        self._answers = 0
        self._refusals = 0

    def wait(self, now: float) -> float:
        return max(0.0, self._next_call - now, self._paused_until - now)

    def send(self, now: float, expected: Usage, max_output_tokens: int) -> Ticket:
        """`expected` is our estimate of the call, with the prefix as cached if an earlier reply has cached it."""
        tokens = self._counts_as(expected, max_output_tokens)
        load: dict[Resource, float] = {"requests": 1.0, "tokens": tokens * self._token_ratio}
        for resource, amount in load.items():
            self._totals[resource] += amount
        on_time = now - self._next_call < _CATCH_UP_SECONDS
        self._next_call = (self._next_call if on_time else now) + self._interval_after(load)
        self._learned.sent(now, self._paused_until)
        return Ticket(now, tokens, max_output_tokens, dict(self._totals))

    def answered(self, ticket: Ticket, usage: Usage | None, limits: Limits) -> None:
        tokens = self._counts_as(usage, ticket.max_output_tokens) if usage else 0
        self._answers += 1
        if tokens:
            learning_rate = max(_LEAST_LEARNING_RATE, 1 / self._answers)
            self._token_ratio += (tokens / max(1, ticket.tokens) - self._token_ratio) * learning_rate
        if limits and not self._told:
            self._learned.forget()
        for resource, allowance in limits.items():
            self._told[resource] = _ToldLimit(allowance.limit, ticket.totals[resource] + allowance.remaining)
        self._learned.answered(ticket.at)

    def refused(self, ticket: Ticket, now: float, rejection: Rejection, retried: bool) -> None:
        """A 429. Everything waits. One on a call that was refused before says nothing new about the rate."""
        self._refusals += 1
        pause = _PAUSE_SECONDS if rejection.retry_after is None else rejection.retry_after
        self._paused_until = max(self._paused_until, now + pause)
        if not retried:
            admitted = self._totals["requests"] - self._refusals
            self._learned.refused(ticket.at, now, admitted, limit_is_told=bool(self._told))

    def _interval_after(self, load: dict[Resource, float]) -> float:
        intervals = [1 / self._learned.rate]
        if not self._answers:
            intervals.append(1 / _OPENING_RATE)
        if self._tpm:
            intervals.append(_MINUTE * load["tokens"] / (self._tpm * SHARE_USED))
        for resource, limit in self._told.items():
            allowed = limit.per_minute * SHARE_USED * self._speed(resource, limit)
            intervals.append(_MINUTE * load[resource] / allowed)
        return max(intervals)

    def _speed(self, resource: Resource, limit: _ToldLimit) -> float:
        """How many times the limit's own rate calls may go at."""
        left = limit.exhausted_at - self._totals[resource]
        if self._refusals or left < limit.per_minute * _PLENTY:
            return 1.0
        return _SPEED_UP ** min(self._answers, _MOST_SPEED_UPS)
