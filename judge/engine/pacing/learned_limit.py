"""Find a limit that the provider does not tell, from when it answers 429."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.engine.pacing.enforcement import SlidingWindow
from judge.engine.pacing.evidence import Bounds, Evidence, Rule
from judge.engine.pacing.measures import Measure

_WIDEST_BOUNDS = 2.0
"""A lower bound further than this factor below the upper one says too little to start from."""
# A quiet spell has both so many answers and so many seconds without a 429. One 429 for each spell costs little.
_QUIET_ANSWERS = 30
_QUIET_SECONDS = 30
_PROBE = 0.02
"""How far the upper bound is passed after one quiet spell, and ever faster after that, as limits get raised."""
_PROBE_POWER = 5
_LEAST_SHARE_OF_A_WINDOW = 0.5


@dataclass(frozen=True, slots=True)
class Guess:
    """A rule, and the bounds within which it explains the latest `explained` 429s."""

    rule: Rule
    bounds: Bounds
    explained: int
    floor: float
    """The least to try, whatever the bounds."""

    def limit_to_try(self, answers: int, seconds: float) -> float:
        """After so many answers and seconds without a 429. It starts between the bounds, and rises."""
        quiet_spells = min(answers / _QUIET_ANSWERS, seconds / _QUIET_SECONDS)
        limit = max(self.floor, self._limit_within_bounds(quiet_spells))
        return limit * (1 + _PROBE * quiet_spells**_PROBE_POWER)

    def _limit_within_bounds(self, quiet_spells: float) -> float:
        low, high = self.bounds.at_least, self.bounds.at_most
        if not self.explained:
            # The 429 fits no limit, so the provider may only have been busy.
            return low
        if low > high:
            # The bounds are that inexact, so keep as far below them.
            return high * (high / low)
        low = max(low, high / _WIDEST_BOUNDS)
        # Midway after the first 429. Each further one is a reason to start lower.
        start = 0.5 / self.explained
        way_up = min(1.0, start + (1 - start) * quiet_spells)
        return low + (high - low) * way_up


def best_guesses(refusals: Sequence[Evidence], expected: Measure, floors: Mapping[Measure, float]) -> list[Guess]:
    """Of the rules that explain the longest run of the latest 429s, the most generous for each measure.

    A guess that is too generous soon meets a 429 that rules it out. One that is too strict would never show.
    The `expected` measure is forgiven one 429, as that may have had another cause.
    """
    if not refusals:
        return []
    guesses = [_guess(rule, refusals, floors.get(rule.measure, 0)) for rule in refusals[-1]]
    guesses = [guess for guess in guesses if guess.bounds.at_most > 0]
    fitting = _best_fitting(guesses)
    if not any(guess.rule.measure is expected for guess in fitting):
        least_run = max([2, *(guess.explained for guess in fitting)]) - 1
        as_expected = [guess for guess in guesses if guess.rule.measure is expected]
        fitting += [guess for guess in _best_fitting(as_expected) if guess.explained >= least_run]
    most_generous = {guess.rule.measure: guess for guess in sorted(fitting, key=_generosity)}
    return list(most_generous.values())


def _best_fitting(guesses: Sequence[Guess]) -> list[Guess]:
    """Those that explain the longest run, and of these the ones that need no tolerance for it, if any."""
    longest_run = max((guess.explained for guess in guesses), default=0)
    longest = [guess for guess in guesses if guess.explained == longest_run]
    exact = [guess for guess in longest if guess.bounds.are_exact]
    return exact or longest


def _generosity(guess: Guess) -> float:
    """Large calls leave part of a window unused."""
    is_window = isinstance(guess.rule.enforcement, SlidingWindow)
    return guess.limit_to_try(0, 0) * (_LEAST_SHARE_OF_A_WINDOW if is_window else 1)


def _guess(rule: Rule, refusals: Sequence[Evidence], floor: float) -> Guess:
    bounds = refusals[-1][rule]
    explained = 0
    for evidence in reversed(refusals):
        narrower = bounds.within(evidence[rule])
        if not narrower.are_possible:
            break
        bounds = narrower
        explained += 1
    return Guess(rule, bounds, explained, floor)
