"""When the next call may go: under the user's token limit, the provider's headers, and what its 429s reveal."""

import math
from collections import deque
from dataclasses import dataclass

from judge.judges.protocol import Limits

_USED = 0.97
"""The share of a known limit that is used."""
_PLENTY = 0.8
"""With this share of the minute's allowance left, calls go unpaced."""
_OPENING_RATE = 200.0
"""Calls a second until the first reply, so that a wrong key or a low limit shows after a few."""
_CATCH_UP = 0.05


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
        self._answered = self._refusals = self._streak = 0
        self._rate = math.inf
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
                if self._refusals or left < limit * _PLENTY:
                    intervals.append(amount * 60 / (limit * _USED))
        self._next = max(self._next, now - _CATCH_UP) + max(intervals)
        self._recent.append(now)
        return Ticket(now, tokens, dict(self._totals))

    def answered(self, ticket: Ticket, tokens: int, limits: Limits) -> None:
        self._answered += 1
        self._streak += 1
        if tokens:
            self._scale += (tokens / max(1, ticket.tokens) - self._scale) * max(0.02, 1 / self._answered)
        if limits and not self._limits:
            self._rate = math.inf
        for what, allowance in limits.items():
            self._limits[what] = allowance.limit
            self._exhausted_at[what] = ticket.totals[what] + allowance.remaining
        # Creep up to the limit that was found, and faster once it seems to have been raised.
        self._rate *= 1.0003 if self._streak < 300 else 1.001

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
        if now - since >= 1 and admitted - before >= 3:
            # The allowance was used up then and is used up now, so what passed in between is its rate.
            measured = (admitted - before) / (now - since) * _USED
            self._rate = max(measured, self._rate * 0.92) if self._streak >= 50 and self._rate < math.inf else measured
        elif not self._limits:
            sending = len(self._recent) / max(now - self._recent[0], 0.01)
            self._rate = max(1.0, 0.8 * min(self._rate, sending))
        self._events.append((now, admitted))
        self._streak = 0
