"""How far two sets of scores agree. Score matrices are (systems, segments) of penalties."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from judge.stats.resampling import DECIMALS, LEAST_P, Array, flipped_sums, pair_differences

# As in the WMT metrics task.
_SOFT_ACCURACY_FLIPS = 1000


def one_sided_p(differences: Array, seed: int) -> Array:
    """differences: (pairs of systems, segments). Returns (pairs,): the metrics task's p-values."""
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


class KendallTau(NamedTuple):
    tau: float
    p: float


def kendall(one: Sequence[float], other: Sequence[float]) -> KendallTau | None:
    """Kendall's τ-b and its p-value, or None where either side is constant."""
    # Imported here, as it is slow to load.
    from scipy.stats import kendalltau

    if min(len(set(one)), len(set(other))) < 2:
        return None
    result = kendalltau(one, other)
    return KendallTau(float(result.statistic), float(np.maximum(result.pvalue, LEAST_P)))


def pearson(one: Sequence[float], other: Sequence[float]) -> float | None:
    """Pearson's r, or None where either side is constant."""
    from scipy.stats import pearsonr

    if min(len(set(one)), len(set(other))) < 2:
        return None
    return float(pearsonr(one, other).statistic)
