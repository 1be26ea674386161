"""The pace that has lately passed, whatever the provider's rule.

Some rule fits any few 429s by chance, also those of a provider that is only busy or has a rule that we do not know.
This keeps such a guess from slowing the calls to far below what the provider has been taking.
"""

from collections import deque
from collections.abc import Mapping, Sequence

from judge.engine.pacing.call_log import LoggedCall
from judge.engine.pacing.enforcement import MINUTE
from judge.engine.pacing.measures import Measure

_MEMORY_SECONDS = 60
_LEAST_CALLS = 10
"""With fewer, one call more or less is too large a part."""
_CALLS_OF_A_PACE_THAT_HOLDS = 5
_SHARE_TRUSTED = 0.97


class ProvenPace:
    def __init__(self) -> None:
        self.per_minute: Mapping[Measure, float] = {}
        self._refused_at: deque[float] = deque()

    def refused(self, now: float, admitted: Sequence[LoggedCall]) -> None:
        """The limit was used up at an earlier 429 and is so now, so at least what passed in between is allowed."""
        if self.per_minute and sum(call.at > self._refused_at[-1] for call in admitted) < _CALLS_OF_A_PACE_THAT_HOLDS:
            # That pace was refused at once, so the limit has been lowered.
            self._refused_at.clear()
        while len(self._refused_at) > 1 and now - self._refused_at[1] > _MEMORY_SECONDS:
            self._refused_at.popleft()
        self._refused_at.append(now)
        earlier = self._refused_at[0]
        passed = [call.load for call in admitted if call.at > earlier]
        self.per_minute = {}
        if len(passed) >= _LEAST_CALLS:
            minutes = (now - earlier) / MINUTE
            totals = {measure: sum(load[measure] for load in passed) for measure in passed[0]}
            self.per_minute = {measure: total / minutes * _SHARE_TRUSTED for measure, total in totals.items()}
