"""Each system's score as a person would have scored all of it, from the windows that she checked."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

import numpy as np

from judge.audits.assisted_totals import SampledTotal, sampled_total, total_bounds
from judge.audits.evidence import AuditItem, Evidence
from judge.audits.sample import Stratum
from judge.grouping import grouped
from judge.stats import ALL
from judge.stats.interval import Interval
from judge.stats.resampling import Array

ScoreUnit = Literal["document", "segment"]
"""A simulation counts segments."""

# Penalties scatter more in long windows, so the fit weighs each by 1 / (length + this share of the mean length).
_LENGTH_FLOOR = 0.25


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

    @property
    def count(self) -> int:
        """Of its units."""
        return sum(map(len, self.sources)) if self.unit == "document" else sum(part.segments for part in self.parts)

    @cached_property
    def score(self) -> Interval:
        return _bounded(self.totals).divided(self.count)

    @cached_property
    def bias(self) -> Interval:
        """The judge's score less hers. It is measured on the judged windows, and scaled up by length to all."""
        hers, its = _bounded(self.judged_totals), sum(item.judged or 0 for item in self.items)
        judged_length = sum(item.length for item in self.items if item.judged is not None)
        judged_share = judged_length / max(1, sum(item.length for item in self.items))
        return Interval(its - hers.value, its - hers.high, its - hers.low).divided(self.count * judged_share)

    def row(self) -> dict[str, Any]:
        """What is known without the judge's results. A figure that is not known is NaN."""
        total, is_simulation = _bounded(self.totals), self.unit == "segment"
        return {
            "system": self.stratum.system,
            "estimate": self.score.value,
            "low": self.score.low,
            "high": self.score.high,
            "unit": self.unit,
            "mode": self.stratum.mode,
            "direction": self.stratum.direction,
            "per_document": total.value / sum(map(len, self.sources)),
            "per_segment": _share(total.value, sum(part.segments for part in self.parts)),
            "per_window": total.value / len(self.items),
            "plain_estimate": _share(
                sum(each.seen / each.share for each in self.totals), self.count if self.totals else 0
            ),
            "human_score": sum(item.penalty for item in self.items) / self.count if is_simulation else math.nan,
            "windows": len(self.items),
            "sampled": sum(part.sampled for part in self.parts),
            "checked": sum(part.checked for part in self.parts),
            "skipped": sum(len(part.skipped) for part in self.parts),
            "more_windows": None if math.isnan(total.low) else sum(each.more_to_halve for each in self.totals),
        }

    def of_judge(self) -> dict[str, float]:
        marks = sum((item.marks for part in self.parts for item in part.items[: part.usable]), Counter[str]())
        # Only spans are compared with ratings, so a judge that gives none has not missed them.
        has_marks = self.totals and (marks["judge"] or self.unit == "document")
        penalties = [math.nan if item.judged is None else item.judged for item in self.items]
        return {
            "judge_score": sum(penalties) / self.count,
            "bias": self.bias.value,
            "bias_low": self.bias.low,
            "bias_high": self.bias.high,
            "precision": _share(marks["both"], marks["judge"] if has_marks else 0),
            "recall": _share(marks["both"], marks["person"] if has_marks else 0),
        }


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def system_estimates(evidence: Mapping[Stratum, Evidence], unit: ScoreUnit, surprise: float) -> list[SystemEstimate]:
    """Best first: one for each stratum, and with several directions one over all for each system that has them."""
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
    estimates += _over_all_directions(estimates)
    return sorted(
        estimates,
        key=lambda each: (each.stratum.mode, each.stratum.direction, each.score.value if each.totals else math.inf),
    )


def _hints(items: Sequence[AuditItem]) -> Array:
    """An unjudged window is expected to be like judged text of its length, and not to be clean."""
    judged_length = sum(item.length for item in items if item.hint is not None)
    rate = sum(item.hint for item in items if item.hint is not None) / max(1, judged_length)
    return np.array([rate * item.length if item.hint is None else item.hint for item in items], dtype=float)


def _totals(
    evidence: Evidence, hints: Array, difficulty: Mapping[bytes, float], surprise: float
) -> tuple[list[SampledTotal], list[SampledTotal]]:
    if not evidence.usable:
        return [], []
    stretches = [item.stretch for item in evidence.items]
    lengths = np.array([max(1, item.length) for item in evidence.items], dtype=float)
    # A long source that the judge faults in many systems has many errors, even where it names few in this one.
    predictors = np.column_stack((hints, lengths, lengths * [difficulty[stretch] for stretch in stretches]))
    weights = 1 / (lengths + _LENGTH_FLOOR * lengths.mean())
    penalties = np.array([item.penalty for item in evidence.items[: evidence.usable]], dtype=float)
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
