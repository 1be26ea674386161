"""Find a limit that the provider does not tell, from when it answers 429."""

import math
from collections import deque
from dataclasses import dataclass

SHARE_USED = 0.97
"""The share of a known limit that is used."""

_LEAST_RATE = 1.0
_RECENT_CALLS = 50
"""How many calls show the pace before the first 429."""
_MEMORY_SECONDS = 120
"""Two of the provider's minutes."""
_LEAST_CALLS_MEASURED = 3
_STEADY_SECONDS = 10
"""With so long between two 429s, the pace was nearly right."""
_JUST_UNDER = 0.95
_WELL_UNDER = 0.8
_RECOVERY_SECONDS = 3
# The growth in a second above the pace that was refused. After a long quiet, the limit may have been raised.
_QUIET_SECONDS = 90
_SLOW_CREEP = 0.001
_FAST_CREEP = 0.02


@dataclass(frozen=True, slots=True)
class _Exhaustion:
    """A moment at which the allowance was used up, and how many calls had been admitted by then."""

    at: float
    admitted: float


class LearnedRate:
    """`rate` is in calls a second, and infinite until a 429 has come."""

    def __init__(self) -> None:
        self.rate = math.inf
        self._ceiling = math.inf
        self._recent_calls: deque[float] = deque(maxlen=_RECENT_CALLS)
        self._exhaustions: deque[_Exhaustion] = deque()

    def forget(self) -> None:
        self.rate = math.inf

    def sent(self, now: float, paused_until: float) -> None:
        # Calls from before a pause would make the pace look slower than it is.
        if self._recent_calls and self._recent_calls[-1] < paused_until:
            self._recent_calls.clear()
        self._recent_calls.append(now)

    def answered(self, sent_at: float) -> None:
        """Return quickly to just under the pace that was refused, then creep past it."""
        if not self._exhaustions or self.rate == math.inf:
            return
        quiet = sent_at - self._exhaustions[-1].at >= _QUIET_SECONDS
        creep = self.rate * (_FAST_CREEP if quiet else _SLOW_CREEP)
        recovery = (self._ceiling - self.rate) / _RECOVERY_SECONDS
        seconds_a_call = min(1.0, 1 / self.rate)
        self.rate += seconds_a_call * max(creep, recovery)

    def refused(self, sent_at: float, now: float, admitted: float, limit_is_told: bool) -> None:
        already_known = bool(self._exhaustions) and sent_at <= self._exhaustions[-1].at
        if already_known:
            return
        while len(self._exhaustions) > 1 and now - self._exhaustions[1].at > _MEMORY_SECONDS:
            self._exhaustions.popleft()
        proven = self._proven_rate(now, admitted)
        if proven or not limit_is_told:
            self._slow_down(now, proven)
        self._exhaustions.append(_Exhaustion(now, admitted))

    def _proven_rate(self, now: float, admitted: float) -> float:
        """The allowance was used up then and is used up now, so at least what passed in between is allowed."""
        if not self._exhaustions:
            return 0.0
        seconds = now - self._exhaustions[0].at
        calls = admitted - self._exhaustions[0].admitted
        return calls / seconds * SHARE_USED if seconds >= 1 and calls >= _LEAST_CALLS_MEASURED else 0.0

    def _slow_down(self, now: float, proven: float) -> None:
        refused_rate = self.rate if self.rate < math.inf else self._recent_rate(now)
        # Waiting wastes up to half of a short allowance, so the limit can be twice what passed.
        most_possible = 2 * proven if proven else math.inf
        self._ceiling = max(_LEAST_RATE, proven, min(_JUST_UNDER * refused_rate, most_possible))
        steady = bool(self._exhaustions) and now - self._exhaustions[-1].at > _STEADY_SECONDS
        self.rate = self._ceiling if steady else max(_LEAST_RATE, proven, _WELL_UNDER * self._ceiling)

    def _recent_rate(self, now: float) -> float:
        return len(self._recent_calls) / max(now - self._recent_calls[0], 0.01)
