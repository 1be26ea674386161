"""A figure with its 95% interval."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Interval:
    """Each is NaN where there is none."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def divided(self, divisor: float) -> "Interval":
        return Interval(self.value / divisor, self.low / divisor, self.high / divisor) if divisor else Interval()
