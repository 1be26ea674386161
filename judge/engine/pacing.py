"""Keep one model's calls to the limits in its provider's headers, else slow down on a 429 and speed up on answers.

Calls are spread evenly, as providers enforce a minute's limit in slices as short as a second.
"""

import asyncio
import bisect
import itertools
import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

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
"""The last minute's pace was mostly pauses if it was too fast, so the limit can be so many times higher."""
_REGROUP_SECONDS = 0.01
"""A pause lasts this much longer than asked, so that the refused call is back at the head of the line."""


@dataclass(slots=True, eq=False)
class Ticket:
    """A request's place in the line, which it keeps when it is tried again, and what it is expected to count."""

    number: int
    amounts: Amounts = field(default_factory=dict)
    sent_at: float = 0.0


class Pacer:
    """`rpm` and `tpm` are the user's limits."""

    def __init__(self, rpm: int | None, tpm: int | None) -> None:
        self.opening_gap = _FIRST_OPENING_GAP
        self._now = asyncio.get_running_loop().time
        # One period of a minute would let all its calls go at once.
        calls_a_period = math.ceil(rpm / _MINUTE / 2) if rpm else 0
        self._throttler = Throttler(calls_a_period, _MINUTE / (rpm // calls_a_period), 0.005) if rpm else None
        self._stated: Amounts = {"tokens": tpm} if tpm else {}
        self._told: Amounts = {}
        self._used_until: dict[Resource, float] = {}
        """For each limit, the time by which it has earned all that was sent."""
        self._seconds_a_call = 0.0
        self._seconds_a_token = 0.0
        """The pace that 429s have taught, in both measures, as they do not say which one the provider limits."""
        self._last_sent_at = -math.inf
        self._paused_until = -math.inf
        self._refused_at = -math.inf
        self._refusals_in_a_row = 0
        self._recent: deque[Ticket] = deque()
        """The last minute's calls, but for those that were refused."""
        self._numbers = itertools.count()
        self._line: list[int] = []
        self._changed = asyncio.Event()

    def ticket(self) -> Ticket:
        return Ticket(next(self._numbers))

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
        self._last_sent_at = max(self._last_sent_at + self._learned_gap(ticket), counts_from)
        self._recent.append(ticket)
        while self._recent[0].sent_at < now - _MINUTE:
            self._recent.popleft()
        if self.opening_gap:
            self._paused_until = now + self.opening_gap / len(self._recent)

    def answered(self, ticket: Ticket, counted: Amounts, limits: Amounts) -> None:
        """`counted` is what the call did count, and `limits` are those of the reply's headers."""
        self._told = {**self._told, **limits}
        self._recount(ticket, counted)
        self._seconds_a_call /= _SPEED_UP
        self._seconds_a_token /= _SPEED_UP
        self._refusals_in_a_row = 0
        self.opening_gap = 0.0

    def refused(self, ticket: Ticket, retry_after: float | None) -> None:
        """A 429. Every call waits: as long as it asks, and longer with each one in a row."""
        now = self._now()
        self._recount(ticket, dict.fromkeys(ticket.amounts, 0))
        self._last_sent_at -= self._learned_gap(ticket)
        with suppress(ValueError):
            self._recent.remove(ticket)
        # A call that was on its way when the last 429 came says nothing new.
        is_news = ticket.sent_at >= self._refused_at
        if is_news:
            self._refused_at = now
            self._refusals_in_a_row += 1
        pause = max(retry_after or 0, backoff(self._refusals_in_a_row))
        self._paused_until = max(self._paused_until, now + pause + _REGROUP_SECONDS)
        # Further 429s with no answer between them are an outage, which says nothing of the pace. Headers say it better.
        if is_news and self._refusals_in_a_row == 1 and self._recent and not self._told:
            seconds = self._paused_until - self._recent[0].sent_at
            tokens = sum(each.amounts["tokens"] for each in self._recent)
            self._seconds_a_call = _slowed(self._seconds_a_call, recent=seconds / len(self._recent))
            self._seconds_a_token = _slowed(self._seconds_a_token, recent=seconds / tokens)

    def _learned_gap(self, ticket: Ticket) -> float:
        """The shorter of the two, as a 429 costs less than a pace that is too slow."""
        return min(self._seconds_a_call, self._seconds_a_token * ticket.amounts["tokens"])

    async def _wait_until_due(self, ticket: Ticket) -> None:
        while True:
            earned = [self._earned_at(ticket, resource) for resource in ticket.amounts]
            due = max(self._paused_until, self._last_sent_at + self._learned_gap(ticket), *earned)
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
        limit = min(self._told.get(resource, math.inf), self._stated.get(resource, math.inf))
        return amount / (limit * _SHARE_USED) * _MINUTE


def _slowed(seconds: float, recent: float) -> float:
    """The pace after a 429. It starts from near the last minute's, as that is known to pass."""
    return min(max(seconds, recent / _MOST_OVER_RECENT), recent) / _SLOW_DOWN
