"""The quality gate: pass or fail."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from judge.mqm import SEVERITIES, Severity
from judge.runs.scorecard import Scorecard

Status = Literal["pass", "fail", "incomplete", "no gate"]
WORST_FIRST: tuple[Status, ...] = ("incomplete", "fail", "pass", "no gate")


@dataclass(frozen=True, slots=True)
class CardResult:
    """The gate's result for one judge, system, mode and language pair. `reason` says why it failed."""

    card: Scorecard
    status: Status
    reason: str = ""
    failing_from: Severity | None = None
    """The least severity of the errors that it fails on. Above `fail_above`, every error has a part in it."""

    def __str__(self) -> str:
        """As a scorecard shows it: `pass`, `fail: 1 major`, `incomplete`, or nothing where no gate is set."""
        if self.status == "no gate":
            return ""
        return f"{self.status}: {self.reason}" if self.reason else self.status


@dataclass(frozen=True, slots=True)
class GateResult:
    """`is_set` says whether the run has a `fail_above` or a `fail_on`."""

    cards: tuple[CardResult, ...]
    is_set: bool

    @property
    def status(self) -> Status:
        """The worst of the cards'. An incomplete run has neither passed nor failed."""
        return min((each.status for each in self.cards), key=WORST_FIRST.index)

    @property
    def passed(self) -> bool:
        """Whether every window is judged and nothing fails."""
        return self.status in ("pass", "no gate")

    @property
    def failures(self) -> tuple[CardResult, ...]:
        return tuple(each for each in self.cards if each.status == "fail")

    def __bool__(self) -> bool:
        # So that `assert run.gate` cannot let a failure through.
        return self.passed


@dataclass(frozen=True, slots=True)
class Gate:
    """Fails above a penalty for each 1,000 words, or on any error of a severity or worse."""

    fail_above: float | None = None
    fail_on: Severity | None = None

    @property
    def is_set(self) -> bool:
        return self.fail_above is not None or self.fail_on is not None

    def apply(
        self, cards: Sequence[Scorecard], judges: Collection[str], shards_missing: bool, rows_skipped: bool
    ) -> GateResult:
        """Only `judges` pass or fail. What is left after skipping malformed rows can fail, but cannot pass."""
        results = [(self if card.judge in judges else Gate()).result(card) for card in cards]
        if shards_missing:
            results = [CardResult(card, "incomplete") for card in cards]
        if rows_skipped:
            results = [CardResult(each.card, "incomplete") if each.status == "pass" else each for each in results]
        return GateResult(tuple(results), self.is_set)

    def result(self, card: Scorecard) -> CardResult:
        if card.per_thousand is None:
            return CardResult(card, "incomplete")
        # Rounded, so that a sum of floats that equals the limit passes.
        if self.fail_above is not None and round(card.per_thousand, 9) > self.fail_above:
            return CardResult(card, "fail", f"above {self.fail_above:g}", SEVERITIES[0])
        failing = SEVERITIES[SEVERITIES.index(self.fail_on) :] if self.fail_on else ()
        for severity in reversed(failing):
            if count := card.count(severity):
                return CardResult(card, "fail", f"{count:g} {severity}", self.fail_on)
        return CardResult(card, "pass" if self.is_set else "no gate")
