"""Spread calls evenly under one limit, as providers enforce a minute in slices."""

import math
from itertools import islice

from judge.engine.pacing.call_log import CallLog
from judge.engine.pacing.enforcement import MINUTE, SlidingWindow
from judge.engine.pacing.evidence import Rule
from judge.engine.pacing.measures import Load

_SHARE_USED = 0.98
"""The rest is for calls that arrive closer together than they were sent."""
_CATCH_UP_SECONDS = 0.02
"""A call that goes this little late does not delay the next."""
_MOST_REFUND_SECONDS = 0.1
"""What an estimate that was too high gives back. More would have overflowed a small bucket."""
_WINDOW_MARGIN = 1.01
"""The provider's window begins when a call arrives, which is after we send it."""
_MOST_CALLS_IN_WINDOW = 300
"""With more, each is so small a part of the window that an even pace keeps to it."""


class Schedule:
    """Each call takes the time in which the limit earns its load. A call waits for that time before it goes."""

    def __init__(self, rule: Rule, limit: float, log: CallLog) -> None:
        self.rule = rule
        self.limit = limit
        self._log = log
        self._taken_until = -math.inf
        if last := next(log.newest_first(), None):
            self.sent(last.at, last.load)

    def ready_at(self, load: Load) -> float:
        amount = 0 if self.rule.measure.counted_afterwards else load[self.rule.measure]
        earned_at = self._taken_until + self._seconds_for(amount)
        if isinstance(self.rule.enforcement, SlidingWindow):
            return max(earned_at, self._fits_at(amount, self.rule.enforcement))
        return earned_at

    def sent(self, now: float, load: Load) -> None:
        seconds = self._seconds_for(load[self.rule.measure])
        if self.rule.measure.counted_afterwards:
            self._taken_until = max(self._taken_until, now - _CATCH_UP_SECONDS) + seconds
        else:
            self._taken_until = max(self._taken_until + seconds, now - _CATCH_UP_SECONDS)

    def correct(self, estimated: Load, real: Load) -> None:
        seconds = self._seconds_for(real[self.rule.measure] - estimated[self.rule.measure])
        self._taken_until += seconds if self.rule.measure.counted_afterwards else max(seconds, -_MOST_REFUND_SECONDS)

    def _seconds_for(self, amount: int) -> float:
        return amount / (self.limit * _SHARE_USED) * MINUTE

    def _fits_at(self, amount: int, window: SlidingWindow) -> float:
        """When enough of the earlier calls have left the window."""
        left = self.limit * window.seconds / MINUTE - amount
        for call in islice(self._log.newest_first(), _MOST_CALLS_IN_WINDOW):
            left -= call.load[self.rule.measure]
            if left < 0:
                return call.at + window.seconds * _WINDOW_MARGIN
        return -math.inf
