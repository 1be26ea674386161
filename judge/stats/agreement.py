"""How far two sets of scores or spans agree. Score matrices are (systems, segments) of penalties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from judge.documents import Span
from judge.stats.resampling import DECIMALS, Array, flipped_sums

# Both as in the WMT metrics task.
_SOFT_ACCURACY_FLIPS = 1000
_CREDIT_FOR_OTHER_SEVERITY = 0.5


def pair_differences(scores: Array) -> Array:
    """scores: (systems, ...). Returns (pairs of systems, ...)."""
    first, second = np.triu_indices(len(scores), 1)
    return np.round(scores[first] - scores[second], DECIMALS)


def one_sided_p(differences: Array, seed: int) -> Array:
    """differences: (pairs of systems, segments). Returns (pairs,): p-values from the same sign flips."""
    observed = np.round(differences.sum(axis=1), DECIMALS)
    flipped = np.round(flipped_sums(differences, _SOFT_ACCURACY_FLIPS, seed), DECIMALS)
    return np.asarray(np.mean(flipped <= observed[:, None], axis=1))


@dataclass(frozen=True, slots=True)
class AccuracyWithTies:
    """`epsilon` is the size up to which the judge's differences are best taken as ties."""

    by_segment: Array
    epsilon: float


def acc_eq(people: Array, judge: Array) -> AccuracyWithTies:
    """For each segment, the share of its system pairs that are ordered alike or tied in both. NaN is unrated."""
    first, second = np.triu_indices(len(people), 1)
    people_signs = np.sign(people[first] - people[second])
    judge_differences = pair_differences(judge)
    is_known = np.isfinite(people_signs) & np.isfinite(judge_differences)
    pairs = is_known.sum(axis=0)
    weights = (is_known / np.maximum(pairs, 1))[is_known]
    right_if_ordered = np.sign(judge_differences) == people_signs
    right_if_tied = people_signs == 0

    # Only the sizes that occur can change the result, and 0 stands for adding no ties.
    sizes = np.abs(judge_differences)
    epsilons = np.union1d(sizes[is_known], [0.0])
    tied_from = np.searchsorted(epsilons, sizes[is_known])
    gains = weights * (right_if_tied[is_known].astype(float) - right_if_ordered[is_known])
    gain_by_epsilon = np.cumsum(np.bincount(tied_from, gains, minlength=len(epsilons)))
    epsilon = float(epsilons[np.round(gain_by_epsilon, DECIMALS).argmax()])

    is_right = is_known & np.where(sizes <= epsilon, right_if_tied, right_if_ordered)
    return AccuracyWithTies(np.where(pairs, is_right.sum(axis=0) / np.maximum(pairs, 1), np.nan), epsilon)


@dataclass(frozen=True, slots=True)
class MarkedSpan:
    span: Span
    severity: str


@dataclass(slots=True)
class SpanScore:
    """Counts of marked characters, pooled over all that is added. Critical counts as major."""

    credit: float = 0
    in_both: int = 0
    in_gold: int = 0
    in_predicted: int = 0

    def add(self, gold: Iterable[MarkedSpan], predicted: Iterable[MarkedSpan]) -> None:
        gold_marked, gold_major = _characters(gold)
        predicted_marked, predicted_major = _characters(predicted)
        in_both = gold_marked & predicted_marked
        other_severity = (in_both & (gold_major ^ predicted_major)).bit_count()
        self.in_gold += gold_marked.bit_count()
        self.in_predicted += predicted_marked.bit_count()
        self.in_both += in_both.bit_count()
        self.credit += in_both.bit_count() - (1 - _CREDIT_FOR_OTHER_SEVERITY) * other_severity

    @property
    def precision(self) -> float:
        return self.credit / self.in_predicted if self.in_predicted else 0.0

    @property
    def recall(self) -> float:
        return self.credit / self.in_gold if self.in_gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.credit / (self.in_gold + self.in_predicted) if self.credit else 0.0

    @property
    def overlap(self) -> float | None:
        """The F1 with no regard to severity, or None if neither side marked anything."""
        marked = self.in_gold + self.in_predicted
        return 2 * self.in_both / marked if marked else None


def _characters(marks: Iterable[MarkedSpan]) -> tuple[int, int]:
    """Those that are marked, and those that are marked as worse than minor, as the bits of two numbers."""
    marked = major = 0
    for mark in marks:
        start, end = mark.span
        bits = (1 << end) - (1 << start)
        marked |= bits
        if mark.severity != "minor":
            major |= bits
    return marked, major


class KendallTau(NamedTuple):
    tau: float
    p: float


def kendall(one: Sequence[float], other: Sequence[float]) -> KendallTau | None:
    """Kendall's τ-b and its p-value, or None where either side is constant."""
    # Imported here, as it is slow to load and a run's report does not need it.
    from scipy.stats import kendalltau

    if _is_constant(one) or _is_constant(other):
        return None
    result = kendalltau(one, other)
    return KendallTau(float(result.statistic), float(result.pvalue))


def pearson(one: Sequence[float], other: Sequence[float]) -> float | None:
    """Pearson's r, or None where either side is constant."""
    from scipy.stats import pearsonr

    if _is_constant(one) or _is_constant(other):
        return None
    return float(pearsonr(one, other).statistic)


def _is_constant(values: Sequence[float]) -> bool:
    return len(set(values)) < 2
