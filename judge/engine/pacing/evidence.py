"""What one 429 says about the limit, under each rule that the provider may have."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from judge.engine.pacing.call_log import CallLog, Ticket
from judge.engine.pacing.enforcement import ENFORCEMENTS, Enforcement, Numbers, SlidingWindow
from judge.engine.pacing.measures import Measure

_TOLERANCE = 1.04
"""Our clock is not the provider's, nor is our count of tokens."""
_DOUBT_OF_A_SIZE = 1.2
"""The factor by which the estimate of a call that has had no answer may be off."""
_NETWORK_SECONDS = 0.02
"""How much sooner or later than the others a call may arrive."""
_RETRY_AFTER_ROUNDING = 1.0
"""Providers round the wait up to whole seconds."""


@dataclass(frozen=True, slots=True)
class Rule:
    measure: Measure
    enforcement: Enforcement


@dataclass(frozen=True, slots=True)
class Bounds:
    """On a limit for a minute."""

    at_least: float = 0.0
    at_most: float = math.inf

    @property
    def are_possible(self) -> bool:
        return self.at_most > 0 and self.at_least <= self.at_most * _TOLERANCE

    @property
    def are_exact(self) -> bool:
        """Whether they are possible without any tolerance."""
        return self.at_least <= self.at_most

    def within(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.at_least, other.at_least), min(self.at_most, other.at_most))

    def allow(self, limit: float) -> bool:
        return self.within(Bounds(limit, limit)).are_possible


Evidence = Mapping[Rule, Bounds]


@dataclass(frozen=True, slots=True)
class Refusal:
    """A 429 as it came. `previous_at` is the time of the 429 before it."""

    ticket: Ticket
    at: float
    retry_after: float | None
    previous_at: float


def evidence_of(refusal: Refusal, log: CallLog, is_size_known: bool) -> Evidence:
    """The limit is high enough for what passed or is promised to, and too low for what was refused.

    The log must have a call from before the refused one.
    """
    admitted = log.before(refusal.ticket.at)
    loads = [*(call.load for call in admitted), log.load_of(refusal.ticket)]
    times = np.array([call.at for call in admitted])
    evidence = {}
    for measure in log.measures:
        amounts = np.array([load[measure] for load in loads], dtype=float)
        doubt = 1.0 if is_size_known or measure.resource != "tokens" else _DOUBT_OF_A_SIZE
        for enforcement in ENFORCEMENTS:
            rule = Rule(measure, enforcement)
            evidence[rule] = _bounds(rule, refusal, times, amounts, doubt)
    return evidence


def _bounds(rule: Rule, refusal: Refusal, times: Numbers, amounts: Numbers, doubt: float) -> Bounds:
    """`times` are those of the admitted calls, oldest first. `amounts` ends with one more, of the refused call."""

    def least_limit(index: int, at: float, scale: float = 1.0) -> float:
        ages = at - times[:index][::-1]
        totals = np.cumsum(amounts[:index][::-1])
        amount = 0.0 if rule.measure.counted_afterwards else amounts[index] * scale
        return rule.enforcement.least_limit(ages, totals, amount)

    refused = len(times)
    last_admitted = refused - 1
    first_after_the_pause = min(last_admitted, int(np.searchsorted(times, refusal.previous_at)))
    needed = [least_limit(index, times[index] + _NETWORK_SECONDS) for index in (first_after_the_pause, last_admitted)]
    if isinstance(rule.enforcement, SlidingWindow):
        needed.append(rule.enforcement.limit_that_holds(amounts[:refused].max()))
    still_refused_at = refusal.ticket.at - _NETWORK_SECONDS
    if refusal.retry_after is not None:
        needed.append(least_limit(refused, refusal.at + refusal.retry_after, 1 / doubt))
        still_refused_at += max(0.0, refusal.retry_after - _RETRY_AFTER_ROUNDING)
    return Bounds(max(needed), least_limit(refused, still_refused_at, doubt))
