"""Each system's score as a person would have scored all of it, from the windows that she checked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

import numpy as np

from judge.audits.assisted_totals import SampledTotal, sampled_total, total_bounds
from judge.audits.items import AuditItem, HumanVerdict, MarkCounts
from judge.audits.sample import Stratum
from judge.grouping import grouped
from judge.stats import ALL
from judge.stats.interval import Interval
from judge.stats.resampling import Array

ScoreUnit = Literal["document", "segment"]

# Penalties scatter more in long windows, so the fit weighs each by 1 / (length + this share of the mean length).
_LENGTH_FLOOR = 0.25


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """All windows of a stratum in random order, and the verdicts on the first of them."""

    items: Sequence[AuditItem]
    verdicts: Sequence[HumanVerdict]
    segments: int
    sampled: int
    checked: int
    skipped: Sequence[int] = ()
    human_total: float | None = None
    """Known only in a rehearsal."""


@dataclass(frozen=True)
class SystemEstimate:
    """A system in one mode, and in one direction or in all. `totals` is empty unless each part has verdicts."""

    stratum: Stratum
    unit: ScoreUnit
    parts: Sequence[Evidence]
    totals: Sequence[SampledTotal]
    judged_totals: Sequence[SampledTotal]
    """The same for her penalty in the judged windows alone."""

    @cached_property
    def items(self) -> list[AuditItem]:
        return [item for part in self.parts for item in part.items]

    @cached_property
    def sources(self) -> list[set[str]]:
        return [{item.doc for item in part.items} for part in self.parts]

    def count(self, unit: ScoreUnit) -> int:
        return sum(map(len, self.sources)) if unit == "document" else sum(part.segments for part in self.parts)

    @cached_property
    def total(self) -> Interval:
        return _bounded(self.totals)

    @property
    def score(self) -> Interval:
        return self.total.divided(self.count(self.unit))

    @property
    def plain_score(self) -> float:
        """From the same verdicts without the judge and the length."""
        return sum(each.seen / each.share for each in self.totals) / self.count(self.unit) if self.totals else math.nan

    @property
    def human_score(self) -> float:
        totals = [math.nan if part.human_total is None else part.human_total for part in self.parts]
        return sum(totals) / self.count(self.unit)

    @cached_property
    def unjudged(self) -> int:
        return sum(item.judged is None for item in self.items)

    @property
    def judge_score(self) -> float:
        return math.nan if self.unjudged else self._judge_total / self.count(self.unit)

    @cached_property
    def bias(self) -> Interval:
        """The judge's score less hers. It is measured on the judged windows, and scaled up by length to all."""
        hers = _bounded(self.judged_totals)
        excess = Interval(self._judge_total - hers.value, self._judge_total - hers.high, self._judge_total - hers.low)
        judged_length = sum(item.length for item in self.items if item.judged is not None)
        return excess.divided(self.count(self.unit) * judged_length / max(1, sum(item.length for item in self.items)))

    @property
    def marks(self) -> MarkCounts:
        return sum((verdict.marks for part in self.parts for verdict in part.verdicts), MarkCounts())

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.total.low)

    @property
    def more_windows(self) -> int | None:
        """That would halve the interval."""
        return sum(total.more_to_halve for total in self.totals) if self.has_interval else None

    @cached_property
    def _judge_total(self) -> float:
        return sum(item.judged for item in self.items if item.judged is not None)


def system_estimates(evidence: Mapping[Stratum, Evidence], unit: ScoreUnit, surprise: float) -> list[SystemEstimate]:
    """One for each stratum, and with several directions one over all for each system that has them all."""
    hints = {stratum: _hints(each.items) for stratum, each in evidence.items()}
    by_stretch: dict[bytes, list[float]] = {}
    for stratum, each in evidence.items():
        for item, hint in zip(each.items, hints[stratum].tolist(), strict=True):
            by_stretch.setdefault(item.stretch, []).append(hint)
    difficulty = {stretch: fmean(of_systems) for stretch, of_systems in by_stretch.items()}
    estimates = []
    for stratum, each in sorted(evidence.items()):
        totals, judged_totals = _totals(each, hints[stratum], difficulty, surprise)
        estimates.append(SystemEstimate(stratum, unit, [each], totals, judged_totals))
    return estimates + _over_all_directions(estimates)


def _hints(items: Sequence[AuditItem]) -> Array:
    """An unjudged window is expected to be like judged text of its length, and not to be clean."""
    judged_length = sum(item.length for item in items if item.hint is not None)
    rate = sum(item.hint for item in items if item.hint is not None) / max(1, judged_length)
    return np.array([rate * item.length if item.hint is None else item.hint for item in items], dtype=float)


def _totals(
    evidence: Evidence, hints: Array, difficulty: Mapping[bytes, float], surprise: float
) -> tuple[list[SampledTotal], list[SampledTotal]]:
    if not evidence.verdicts:
        return [], []
    stretches = [item.stretch for item in evidence.items]
    lengths = np.array([max(1, item.length) for item in evidence.items], dtype=float)
    # A long source that the judge faults in many systems has many errors, even where it names few in this one.
    predictors = np.column_stack((hints, lengths, lengths * [difficulty[stretch] for stretch in stretches]))
    weights = 1 / (lengths + _LENGTH_FLOOR * lengths.mean())
    penalties = np.array([verdict.penalty for verdict in evidence.verdicts], dtype=float)
    total = sampled_total(penalties, predictors, weights, stretches, surprise)
    is_judged = np.array([item.judged is not None for item in evidence.items])
    if is_judged.all():
        return [total], [total]
    where_judged = penalties * is_judged[: len(penalties)]
    return [total], [sampled_total(where_judged, predictors * is_judged[:, None], weights, stretches, surprise)]


def _bounded(totals: Sequence[SampledTotal]) -> Interval:
    if not totals:
        return Interval()
    value, seen = sum(each.total for each in totals), sum(each.seen for each in totals)
    low, high = total_bounds(totals)
    # The whole has at least the errors that she has seen. Scores from a file can be below 0, and then set no floor.
    if not math.isnan(low) and all(each.values.min() >= 0 for each in totals):
        low = max(low, min(seen, value))
    return Interval(value, low, high)


def _over_all_directions(estimates: Sequence[SystemEstimate]) -> list[SystemEstimate]:
    combined = []
    for mode, in_mode in grouped(estimates, lambda each: each.stratum.mode).items():
        directions = {each.stratum.direction for each in in_mode}
        for system, own in grouped(in_mode, lambda each: each.stratum.system).items():
            if len(own) == len(directions) > 1:
                known = own if all(each.totals for each in own) else []
                parts = [part for each in own for part in each.parts]
                totals = [total for each in known for total in each.totals]
                judged_totals = [total for each in known for total in each.judged_totals]
                combined.append(SystemEstimate(Stratum(system, mode, ALL), own[0].unit, parts, totals, judged_totals))
    return combined
