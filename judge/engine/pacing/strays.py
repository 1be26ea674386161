"""Tell the 429s of a limit from those that a busy server gives at random.

Any steady pace with a 429 now and then fits a limit at that pace, so the pace alone cannot tell. But a limit that is
overrun refuses call after call, or names a long wait. Stray 429s come one by one, however fast or slow the calls go.
"""

from collections import deque

from judge.engine.pacing.call_log import Ticket

_IN_A_ROW = 3
"""With one call in twenty refused at random, one 429 in 400 begins such a row."""
_LONGEST_WAIT_OF_A_STRAY = 2.0
_CALLS_REMEMBERED = 256
"""More than are sent before the first of them is refused."""
_FALL_TO_DOUBT = 0.6
"""Once lone 429s have cut the pace to this share, the limit must show again."""
_CALLS_OF_A_LOWERED_LIMIT = 10
"""`_IN_A_ROW` 429s within so few calls are a reason for the pace to fall."""


class LimitSigns:
    """`show_a_limit` is whether the 429s are taken to come from one."""

    def __init__(self) -> None:
        self.show_a_limit = False
        self._sent: deque[Ticket] = deque(maxlen=_CALLS_REMEMBERED)
        self._refused: deque[Ticket] = deque(maxlen=_IN_A_ROW)
        self._named_a_long_wait = False
        self._best_pace = 0.0

    def sent(self, ticket: Ticket) -> None:
        self._sent.append(ticket)

    def refused(self, ticket: Ticket, retry_after: float | None) -> None:
        self._refused.append(ticket)
        self._named_a_long_wait |= (retry_after or 0) > _LONGEST_WAIT_OF_A_STRAY
        if self._named_a_long_wait or self._refused_within(_IN_A_ROW):
            self.show_a_limit = True
        if self._refused_within(_CALLS_OF_A_LOWERED_LIMIT):
            self._best_pace = 0.0

    def guessed(self, calls_a_minute: float) -> None:
        """Note the pace that the guessed limit allows."""
        self._best_pace = max(self._best_pace, calls_a_minute)
        if calls_a_minute < self._best_pace * _FALL_TO_DOUBT and not self._named_a_long_wait:
            self.show_a_limit = False

    def _refused_within(self, calls: int) -> bool:
        """Whether the latest 429s were all among so many calls in a row."""
        places = [place for place, ticket in enumerate(self._sent) if ticket in self._refused]
        return len(places) == _IN_A_ROW and places[-1] - places[0] < calls
