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


def _pair_differences(scores: Array) -> Array:
    """scores: (systems, ...). Returns (pairs of systems, ...)."""
    first, second = np.triu_indices(len(scores), 1)
    return np.round(scores[first] - scores[second], DECIMALS)


def pairwise_accuracy(people: Array, judge: Array) -> float:
    """The share of system pairs whose difference has the same sign. A tie matches only a tie."""
    people_signs = np.sign(_pair_differences(people.sum(axis=1)))
    judge_signs = np.sign(_pair_differences(judge.sum(axis=1)))
    return float(np.mean(people_signs == judge_signs))


def soft_pairwise_accuracy(people: Array, judge: Array, seed: int = 0) -> float:
    """1 − mean |p − p′| over system pairs, each p one-sided from the same sign flips."""
    distances = np.abs(_one_sided_p(people, seed) - _one_sided_p(judge, seed))
    return float(1 - distances.mean())


def _one_sided_p(scores: Array, seed: int) -> Array:
    observed = _pair_differences(scores.sum(axis=1))
    flipped = _pair_differences(flipped_sums(scores, _SOFT_ACCURACY_FLIPS, seed))
    return np.asarray(np.mean(flipped <= observed[:, None], axis=1))


@dataclass(frozen=True, slots=True)
class AccuracyWithTies:
    """`epsilon` is the size up to which the judge's differences are best taken as ties."""

    accuracy: float
    epsilon: float


def acc_eq(people: Array, judge: Array) -> AccuracyWithTies:
    """The share of system pairs, over all segments, that are ordered alike or tied in both."""
    people_signs = np.sign(_pair_differences(people)).ravel()
    judge_differences = _pair_differences(judge).ravel()
    right_if_ordered = np.sign(judge_differences) == people_signs
    right_if_tied = people_signs == 0

    # Only the sizes that occur can change the result, and 0 stands for adding no ties.
    sizes = np.abs(judge_differences)
    epsilons = np.union1d(sizes, [0.0])
    tied_from = np.searchsorted(epsilons, sizes)
    gained = np.bincount(tied_from[right_if_tied], minlength=len(epsilons))
    lost = np.bincount(tied_from[right_if_ordered], minlength=len(epsilons))
    right_by_epsilon = np.count_nonzero(right_if_ordered) + np.cumsum(gained - lost)

    best = right_by_epsilon.argmax()
    return AccuracyWithTies(float(right_by_epsilon[best] / len(sizes)), float(epsilons[best]))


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
        gold_severities = _severity_by_character(gold)
        predicted_severities = _severity_by_character(predicted)
        self.in_gold += len(gold_severities)
        self.in_predicted += len(predicted_severities)
        for position in gold_severities.keys() & predicted_severities.keys():
            same_severity = gold_severities[position] == predicted_severities[position]
            self.credit += 1 if same_severity else _CREDIT_FOR_OTHER_SEVERITY
            self.in_both += 1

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


def _severity_by_character(marks: Iterable[MarkedSpan]) -> dict[int, str]:
    """`minor` or `major`. Where marks overlap, the worse one counts."""
    minor: dict[int, str] = {}
    major: dict[int, str] = {}
    for mark in marks:
        positions = range(*mark.span)
        if mark.severity == "minor":
            minor.update(dict.fromkeys(positions, "minor"))
        else:
            major.update(dict.fromkeys(positions, "major"))
    return minor | major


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
    if _is_constant(one) or _is_constant(other):
        return None
    return float(np.corrcoef(one, other)[0, 1])


def _is_constant(values: Sequence[float]) -> bool:
    return len(set(values)) < 2
