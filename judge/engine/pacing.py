"""Keep one model's calls to the limits in its provider's headers, else slow down on a 429 and speed up on answers.

Calls are spread evenly, as providers enforce a minute's limit in slices as short as a second.
"""

import asyncio
import bisect
import itertools
import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from asyncio_throttle import Throttler

from judge.engine.retries import backoff
from judge.providers.calls import Amounts, Resource

_MINUTE = 60
_SHARE_USED = 0.98
"""Of a limit. The rest is for calls that arrive closer together than they were sent."""
_CATCH_UP_SECONDS = 0.1
"""A call that goes this little late, as on a busy machine, does not delay the next."""
_FIRST_OPENING_GAP = 0.05
"""Seconds. Until the first answer calls gather speed, so that a wrong key or a low limit shows after a few."""
# Ten answers undo one 429, so a server that refuses fewer calls than that at random does not wear the pace down.
_SLOW_DOWN = 0.9
_SPEED_UP = 1.01
_MOST_OVER_RECENT = 3
"""After a 429, the pace is at most so many times the last minute's, which was mostly pauses if it was too fast."""
_REGROUP_SECONDS = 0.01
"""A pause lasts this much longer than asked, so that the refused call is back at the head of the line."""


@dataclass(slots=True, eq=False)
class Ticket:
    """A request's place in the line, which it keeps when it is tried again, and what it is expected to count."""

    number: int
    amounts: Amounts
    sent_at: float = 0.0


class Pacer:
    """`rpm` and `tpm` are the user's limits. The pace that 429s teach is one more limit on requests."""

    def __init__(self, rpm: int | None, tpm: int | None) -> None:
        self.opening_gap = _FIRST_OPENING_GAP
        self._now = asyncio.get_running_loop().time
        # One period of a minute would let all its calls go at once.
        calls_a_period = math.ceil(rpm / _MINUTE / 2) if rpm else 0
        self._throttler = Throttler(calls_a_period, _MINUTE / (rpm // calls_a_period), 0.005) if rpm else None
        self._own_limits: dict[Resource, float] = {"requests": math.inf, "tokens": tpm or math.inf}
        self._told: Amounts = {}
        self._used_until: dict[Resource, float] = {}
        """For each limit, the time by which it has earned all that was sent."""
        self._paused_until = -math.inf
        self._refused_at = -math.inf
        self._refusals_in_a_row = 0
        self._recent: deque[Ticket] = deque()
        """The last minute's calls, but for those that were refused."""
        self._numbers = itertools.count()
        self._line: list[int] = []
        self._changed = asyncio.Event()

    def ticket(self, amounts: Amounts) -> Ticket:
        return Ticket(next(self._numbers), amounts)

    async def wait_for_turn(self, ticket: Ticket) -> None:
        """The oldest request goes first, or small calls would keep using what a large one waits for."""
        bisect.insort(self._line, ticket.number)
        try:
            await self._wait_until_due(ticket)
            if self._throttler:
                await self._throttler.acquire()
                # A 429 may have come meanwhile.
                await self._wait_until_due(ticket)
        finally:
            self._line.remove(ticket.number)
            self._changed.set()
        now = ticket.sent_at = self._now()
        counts_from = max(now - _CATCH_UP_SECONDS, self._paused_until)
        for resource in ticket.amounts:
            self._used_until[resource] = max(self._earned_at(ticket, resource), counts_from)
        self._recent.append(ticket)
        while self._recent[0].sent_at < now - _MINUTE:
            self._recent.popleft()
        if self.opening_gap:
            self._paused_until = now + self.opening_gap / len(self._recent)

    def answered(self, ticket: Ticket, counted: Amounts, limits: Amounts) -> None:
        """`counted` is what the call did count, and `limits` are those of the reply's headers."""
        self._told = {**self._told, **limits}
        self._recount(ticket, counted)
        # Where calls are seconds apart, a 429 costs less than a slow pace does, so each second counts as an answer.
        seconds_apart = _MINUTE / self._own_limits["requests"]
        self._own_limits["requests"] *= _SPEED_UP ** max(1, seconds_apart)
        self._refusals_in_a_row = 0
        self.opening_gap = 0.0

    def refused(self, ticket: Ticket, retry_after: float | None) -> None:
        """A 429. Every call waits: as long as it asks, and longer with each one in a row."""
        now = self._now()
        self._recount(ticket, dict.fromkeys(ticket.amounts, 0))
        with suppress(ValueError):
            self._recent.remove(ticket)
        # A call that was on its way when the last 429 came says nothing new.
        is_news = ticket.sent_at >= self._refused_at
        if is_news:
            self._refused_at = now
            self._refusals_in_a_row += 1
        pause = max(retry_after or 0, backoff(self._refusals_in_a_row))
        self._paused_until = max(self._paused_until, now + pause + _REGROUP_SECONDS)
        # Further 429s with no answer between them are an outage, which says nothing of the pace.
        if is_news and self._refusals_in_a_row == 1 and self._recent and not self._told:
            minutes = (self._paused_until - self._recent[0].sent_at) / _MINUTE
            most = _MOST_OVER_RECENT * len(self._recent) / minutes
            self._own_limits["requests"] = _SLOW_DOWN * min(self._own_limits["requests"], most)

    async def _wait_until_due(self, ticket: Ticket) -> None:
        while True:
            due = max(self._paused_until, *(self._earned_at(ticket, resource) for resource in ticket.amounts))
            is_first = self._line[0] == ticket.number
            if is_first and due <= self._now():
                return
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(due if is_first else None):
                    await self._changed.wait()

    def _recount(self, ticket: Ticket, counted: Amounts) -> None:
        for resource, amount in counted.items():
            self._used_until[resource] += self._seconds_for(resource, amount - ticket.amounts[resource])
        self._changed.set()

    def _earned_at(self, ticket: Ticket, resource: Resource) -> float:
        return self._used_until.get(resource, -math.inf) + self._seconds_for(resource, ticket.amounts[resource])

    def _seconds_for(self, resource: Resource, amount: float) -> float:
        limit = min(self._told.get(resource, math.inf), self._own_limits.get(resource, math.inf))
        return amount / (limit * _SHARE_USED) * _MINUTE
