"""When the next call may go: under the user's token limit, the provider's headers, and what its 429s reveal."""

import math
from collections import deque
from dataclasses import dataclass

from judge.judges.protocol import Limits

_USED = 0.97
"""The share of a known limit that is used."""
_PLENTY = 0.8
"""With this share of the minute's allowance left, calls may go faster than the limit's rate."""
_OPENING_RATE = 200.0
"""Calls a second until the first reply, so that a wrong key or a low limit shows after a few."""
_CATCH_UP = 0.02
"""Seconds. A call that goes this little late does not delay the next."""


@dataclass(frozen=True, slots=True)
class Ticket:
    """A call as it was sent: when, its estimated tokens, and the totals sent up to and with it."""

    at: float
    tokens: int
    totals: dict[str, float]


class Pacer:
    """Times are the caller's clock, in seconds. Calls are spread evenly, as providers enforce a minute in slices."""

    def __init__(self, tpm: int | None = None) -> None:
        self._tpm = tpm
        self._next = self._paused_until = -math.inf
        self._totals = {"requests": 0.0, "tokens": 0.0}
        self._scale = 1.15
        self._limits: dict[str, float] = {}
        self._exhausted_at: dict[str, float] = {}
        self._answered = self._refusals = 0
        self._rate = self._ceiling = math.inf
        self._recent: deque[float] = deque(maxlen=50)
        self._events: deque[tuple[float, float]] = deque()

    def wait(self, now: float) -> float:
        return max(0.0, self._next - now, self._paused_until - now)

    def send(self, now: float, tokens: int) -> Ticket:
        cost = {"requests": 1.0, "tokens": tokens * self._scale}
        intervals = [1 / self._rate, 0 if self._answered else 1 / _OPENING_RATE]
        if self._tpm:
            intervals.append(cost["tokens"] * 60 / (self._tpm * _USED))
        for what, amount in cost.items():
            self._totals[what] += amount
            if limit := self._limits.get(what):
                left = self._exhausted_at[what] - self._totals[what]
                # Gathering speed by degrees, a provider that allows no burst refuses one call and not dozens.
                speed = 1 if self._refusals or left < limit * _PLENTY else 1.02 ** min(self._answered, 500)
                intervals.append(amount * 60 / (limit * _USED * speed))
        self._next = (self._next if now - self._next < _CATCH_UP else now) + max(intervals)
        if self._recent and self._recent[-1] < self._paused_until:
            self._recent.clear()
        self._recent.append(now)
        return Ticket(now, tokens, dict(self._totals))

    def answered(self, ticket: Ticket, tokens: int, limits: Limits) -> None:
        self._answered += 1
        if tokens:
            self._scale += (tokens / max(1, ticket.tokens) - self._scale) * max(0.02, 1 / self._answered)
        if limits and not self._limits:
            self._rate = math.inf
        for what, allowance in limits.items():
            self._limits[what] = allowance.limit
            self._exhausted_at[what] = ticket.totals[what] + allowance.remaining
        if self._events and self._rate < math.inf:
            # Return quickly to just under the pace that was refused, then creep: the limit may have been raised.
            seconds, quiet = min(1.0, 1 / self._rate), ticket.at - self._events[-1][0]
            creep = self._rate * (0.001 if quiet < 90 else 0.02)
            self._rate += seconds * max(creep, (self._ceiling - self._rate) / 3)

    def refused(self, ticket: Ticket, now: float, retry_after: float | None, retried: bool) -> None:
        """A 429. Everything waits. One on a call that was refused before says nothing new about the rate."""
        self._refusals += 1
        self._paused_until = max(self._paused_until, now + (0.25 if retry_after is None else retry_after))
        if retried or (self._events and ticket.at <= self._events[-1][0]):
            return
        admitted = self._totals["requests"] - self._refusals
        while len(self._events) > 1 and now - self._events[1][0] > 120:
            self._events.popleft()
        since, before = self._events[0] if self._events else (now, admitted)
        # The allowance was used up then and is used up now, so at least what passed in between is allowed.
        least = (admitted - before) / (now - since) * _USED if now - since >= 1 and admitted - before >= 3 else 0.0
        if least or not self._limits:
            refused = self._rate if self._rate < math.inf else len(self._recent) / max(now - self._recent[0], 0.01)
            steady = bool(self._events) and now - self._events[-1][0] > 10
            # Waiting wastes up to half of a short allowance, so the limit can be twice what passed.
            self._ceiling = max(1.0, least, min(0.95 * refused, 2 * least or math.inf))
            self._rate = self._ceiling if steady else max(1.0, least, 0.8 * self._ceiling)
        self._events.append((now, admitted))
