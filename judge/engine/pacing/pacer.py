"""Keep one model's calls to every limit that is known or has been learned."""

import math
from collections import deque

from judge.accounts import Usage
from judge.engine.pacing.call_log import CallLog, Ticket
from judge.engine.pacing.evidence import Evidence, Refusal, evidence_of
from judge.engine.pacing.known_limits import KnownLimits
from judge.engine.pacing.learned_limit import Guess, best_guesses
from judge.engine.pacing.measures import USUAL_MEASURES, Counting, Load, Measure
from judge.engine.pacing.proven_pace import ProvenPace
from judge.engine.pacing.schedule import Schedule
from judge.engine.pacing.strays import LimitSigns
from judge.providers.calls import Limits, Rejection

# Until the first answer, calls gather speed, so that a wrong key or a low limit shows after a few.
_FIRST_OPENING_GAP = 0.05
_OPENING_GAP_SHRINKS_TO = 0.75
_LEAST_OPENING_GAP = 0.005
# The pause doubles with each 429 in a row, so that nine outlast a minute's window.
_FIRST_PAUSE = 0.5
_MOST_DOUBLINGS = 5
_REFUSALS_REMEMBERED = 24
# If guess after guess is soon refused, the provider's rule is none of ours, and each further 429 cuts the pace.
_ANSWERS_OF_A_FAIR_GUESS = 15
_GUESSES_TO_FIND_A_RULE = 8
_CUT_TO = 0.96
_MOST_CUTS = 15
_UNEXPLAINED_TO_DOUBT_KNOWN_LIMITS = 2


class Pacer:
    """`tpm` is the user's limit. `counts_as` is how the provider is expected to count a call's tokens."""

    def __init__(self, tpm: int | None, counts_as: Counting) -> None:
        measures = (Measure("tokens", counts_as), *USUAL_MEASURES)
        self._log = CallLog(measures)
        self._known_limits = KnownLimits(tpm, measures)
        self._refusals: deque[Evidence] = deque(maxlen=_REFUSALS_REMEMBERED)
        # The last 429, until a later call is answered.
        self._unsettled: Refusal | None = None
        self._proven = ProvenPace()
        self._signs = LimitSigns()
        self._known: list[Schedule] = []
        self._guessed: dict[Guess, Schedule] = {}
        self._failed_guesses = 0
        self._last_sent: Ticket | None = None
        self._opening_gap = _FIRST_OPENING_GAP
        self._paused_until = -math.inf
        self._refusals_in_a_row = 0
        self._refused_at = -math.inf
        self._last_refused: Usage | None = None
        self._answers_since_refusal = 0
        self._plan()

    def skip_the_opening(self) -> None:
        """Let the first calls go together."""
        self._opening_gap = 0.0

    def wait(self, now: float, expected: Usage | None = None, max_output_tokens: int = 0) -> float:
        """Seconds until the next call may go.

        Describe it as for `send`. Otherwise it is taken to be like the last, and a larger one goes too early.
        """
        last = self._last_sent
        if last is None:
            return 0.0
        load = self._log.load_after(last) if expected is None else self._log.likely_load(expected, max_output_tokens)
        times = [self._paused_until, last.at + self._opening_gap]
        if self._refusals and not self._signs.show_a_limit:
            # If there is a limit after all, it shows after a few calls.
            times.append(last.at + _LEAST_OPENING_GAP)
        times += [schedule.ready_at(load) for schedule in self._known]
        if self._guessed:
            # The guesses are rivals, and only a 429 can rule out a wrong one.
            times.append(min(schedule.ready_at(load) for schedule in self._guessed.values()))
        return max(0.0, max(times) - now)

    def send(self, now: float, expected: Usage, max_output_tokens: int) -> Ticket:
        """`expected` is our estimate of the call, with the prefix as cached if an earlier reply has cached it."""
        ticket = Ticket(now, expected, max_output_tokens)
        load = self._log.add(ticket)
        self._signs.sent(ticket)
        for schedule in self._schedules():
            schedule.sent(now, load)
        if self._opening_gap:
            self._opening_gap = max(_LEAST_OPENING_GAP, self._opening_gap * _OPENING_GAP_SHRINKS_TO)
        self._last_sent = ticket
        return ticket

    def answered(self, ticket: Ticket, usage: Usage | None, limits: Limits) -> None:
        self._opening_gap = 0.0
        self._refusals_in_a_row = 0
        real_load = self._correct(ticket, usage) if usage and usage.prompt else None
        if self._known_limits.read(limits, real_load):
            self._plan()
        if ticket.at < self._refused_at:
            return
        if self._unsettled:
            self._settle(self._unsettled, ticket)
        self._answers_since_refusal += 1
        for guess, schedule in self._guessed.items():
            schedule.limit = self._limit_to_try(guess, self._answers_since_refusal, ticket.at - self._refused_at)

    def refused(self, ticket: Ticket, now: float, rejection: Rejection, retried: bool) -> None:
        """A 429. Everything waits. `retried` says that this request was refused before."""
        self._log.remove(ticket)
        self._signs.refused(ticket, rejection.retry_after)
        self._paused_until = max(self._paused_until, now + (rejection.retry_after or 0))
        # A call that was on its way when the last 429 came says nothing new.
        if ticket.at >= self._refused_at:
            self._back_off(now, is_wait_told=rejection.retry_after is not None)
            self._learn_from(Refusal(ticket, now, rejection.retry_after, self._refused_at), retried)
            self._refused_at = now
            self._answers_since_refusal = 0
        self._plan()

    def _correct(self, ticket: Ticket, usage: Usage) -> Load:
        estimated_load = self._log.load_of(ticket)
        real_load = self._log.correct(ticket, usage)
        for schedule in self._schedules():
            schedule.correct(estimated_load, real_load)
        return real_load

    def _back_off(self, now: float, is_wait_told: bool) -> None:
        """A wait that was told and did not help is not trusted again."""
        if self._refusals_in_a_row or not is_wait_told:
            doublings = min(self._refusals_in_a_row, _MOST_DOUBLINGS)
            self._paused_until = max(self._paused_until, now + _FIRST_PAUSE * 2**doublings)
            self._opening_gap = _FIRST_OPENING_GAP
        self._refusals_in_a_row += 1

    def _learn_from(self, refusal: Refusal, retried: bool) -> None:
        admitted = self._log.before(refusal.ticket.at)
        if not admitted:
            return
        evidence = evidence_of(refusal, self._log, is_size_known=False)
        is_like_the_last = refusal.ticket.expected == self._last_refused
        self._last_refused = refusal.ticket.expected
        if self._unsettled and admitted[-1].at < self._refused_at:
            # Nothing has passed since the last 429, so this is a later word on the same calls.
            self._refusals[-1] = evidence
        elif retried and is_like_the_last and self._overturns_all_guesses(evidence):
            # A request that is refused again and again may be at fault itself.
            return
        else:
            self._judge_the_guesses()
            self._refusals.append(evidence)
        self._unsettled = refusal
        self._proven.refused(refusal.at, admitted)

    def _judge_the_guesses(self) -> None:
        """Count the guesses that fit the 429s and are soon refused all the same. One that lasts takes one off."""
        if self._guessed and self._answers_since_refusal < _ANSWERS_OF_A_FAIR_GUESS:
            self._failed_guesses += 1
        else:
            self._failed_guesses = max(0, self._failed_guesses - 1)

    def _limit_to_try(self, guess: Guess, answers: int, seconds: float) -> float:
        cuts = min(_MOST_CUTS, max(0, self._failed_guesses - _GUESSES_TO_FIND_A_RULE))
        return guess.limit_to_try(answers, seconds) * _CUT_TO**cuts

    def _overturns_all_guesses(self, evidence: Evidence) -> bool:
        if not self._refusals:
            return False
        return not any(bounds.within(evidence[rule]).are_possible for rule, bounds in self._refusals[-1].items())

    def _settle(self, refusal: Refusal, answered: Ticket) -> None:
        """Weigh the last 429 again, now that replies have told the real size of the calls around it."""
        self._unsettled = None
        is_size_known = answered.expected.prompt == refusal.ticket.expected.prompt or answered.expected.cached > 0
        self._refusals[-1] = evidence_of(refusal, self._log, is_size_known)
        self._plan()

    def _plan(self) -> None:
        """Make the schedules anew from all that is known."""
        known = self._known_limits.most_likely(self._refusals)
        self._known = [Schedule(limit.rule, limit.per_minute, self._log) for limit in known]
        unexplained = [each for each in self._refusals if not any(limit.explains(each) for limit in known)]
        if not self._signs.show_a_limit or (known and len(unexplained) < _UNEXPLAINED_TO_DOUBT_KNOWN_LIMITS):
            unexplained = []
        guesses = best_guesses(unexplained, expected=self._log.measures[0], floors=self._proven.per_minute)
        self._guessed = {guess: Schedule(guess.rule, self._limit_to_try(guess, 0, 0), self._log) for guess in guesses}
        self._doubt_a_falling_guess()

    def _doubt_a_falling_guess(self) -> None:
        if not self._guessed or self._last_sent is None:
            return
        load = self._log.load_after(self._last_sent)
        paces = [schedule.limit / max(1, load[schedule.rule.measure]) for schedule in self._guessed.values()]
        self._signs.guessed(max(paces))
        if not self._signs.show_a_limit:
            self._guessed = {}

    def _schedules(self) -> list[Schedule]:
        return [*self._known, *self._guessed.values()]
