"""Intervals and paired tests over documents. All are seeded."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

ALPHA = 0.05
"""The level of every test, and what a 95% interval leaves out."""
LEAST_P = 0.0001
"""A smaller p-value is given as this. No sample shows that chance is ruled out, and a table would print 0."""
MIN_DOCUMENTS = 5
"""Resampling fewer says nothing about their spread, and would find any difference significant."""
MIN_RANKED_DOCUMENTS = 6
"""With fewer, no pattern of signs is rare enough for a paired test to tell two systems apart."""
DECIMALS = 9
"""Scores that agree to this many decimals are tied, so that 0.1 + 0.2 ties with 0.3."""

# Each bound of a 95% interval then has 50 resamples beyond it.
_INTERVAL_RESAMPLES = 2000
# With the observed signs as one more, the least p-value is 1 / 5,000. Up to 12 documents have fewer patterns of signs
# than this, and then all are tried.
_RANDOM_FLIPS = 4999
# Their sums under all flips take 80 MB.
_MAX_PAIRS_AT_ONCE = 2000
# Holds each array of random draws to 16 MB, however many documents there are.
_MAX_DRAWS_AT_ONCE = 2_000_000
# A resample of equal scores has no variance to divide by.
_MIN_VARIANCE = 1e-18
_SIGNS = (-1.0, 1.0)


def _batch_sizes(resamples: int, documents: int) -> Iterator[int]:
    largest = max(1, _MAX_DRAWS_AT_ONCE // documents)
    for start in range(0, resamples, largest):
        yield min(largest, resamples - start)


def _resampled_sums(values: Array, resamples: int, seed: int) -> Array:
    """values: (..., documents). Returns (..., resamples): sums over the same resampled documents."""
    documents = values.shape[-1]
    generator = np.random.default_rng(seed)
    sums = []
    for size in _batch_sizes(resamples, documents):
        drawn = generator.integers(documents, size=(size, documents))
        # Each resample gets bins of its own, so that one call counts the draws of all.
        first_bins = np.arange(size)[:, None] * documents
        counts = np.bincount((drawn + first_bins).ravel(), minlength=size * documents)
        times_drawn = counts.reshape(size, documents).astype(float)
        sums.append(values @ times_drawn.T)
    return np.concatenate(sums, axis=-1)


def intervals(scores: Array, seed: int = 0) -> Array:
    """scores: (systems, documents). Returns (systems, 2): 95% bootstrap-t intervals of the means, or NaN.

    MQM scores are skewed, and there the plain percentile interval is too narrow. scipy has no bootstrap-t.
    """
    systems, documents = scores.shape
    if documents < MIN_DOCUMENTS:
        return np.full((systems, 2), np.nan)
    means = scores.mean(axis=1, keepdims=True)
    centred = scores - means
    moments = np.stack((centred, centred**2))
    shifts, mean_squares = _resampled_sums(moments, _INTERVAL_RESAMPLES, seed) / documents
    variances = np.maximum(mean_squares - shifts**2, _MIN_VARIANCE)
    pivots = shifts / np.sqrt(variances)
    pivot_quantiles = np.quantile(pivots, [1 - ALPHA / 2, ALPHA / 2], axis=1).T
    bounds = means - pivot_quantiles * scores.std(axis=1, keepdims=True)
    return np.asarray(bounds.clip(scores.min(axis=1, keepdims=True), scores.max(axis=1, keepdims=True)))


def flipped_sums(scores: Array, flips: int, seed: int) -> Array:
    """scores: (systems, documents). Returns (systems, flips): sums under the same random signs."""
    documents = scores.shape[1]
    generator = np.random.default_rng(seed)
    signs = (generator.choice(_SIGNS, size=(size, documents)) for size in _batch_sizes(flips, documents))
    return np.concatenate([scores @ each.T for each in signs], axis=1)


def pair_differences(scores: Array) -> Array:
    """scores: (systems, ...). Returns (pairs of systems, ...), in the order of `itertools.combinations`."""
    first, second = np.triu_indices(len(scores), 1)
    return np.round(scores[first] - scores[second], DECIMALS)


def paired_p(scores: Array, seed: int = 0) -> Array:
    """scores: (systems, documents). Returns (systems, systems): two-sided p-values of the sign-flip test.

    A document counts for each two systems that both have a score for it, and NaN is no score.
    """
    p_values = np.ones((len(scores), len(scores)))
    differences = np.nan_to_num(pair_differences(scores))
    # One document has only two patterns of signs, and both are as extreme.
    if len(differences) and scores.shape[1] > 1:
        starts = range(0, len(differences), _MAX_PAIRS_AT_ONCE)
        tested = [_sign_flip_p(differences[start : start + _MAX_PAIRS_AT_ONCE], seed) for start in starts]
        p_values[np.triu_indices(len(scores), 1)] = np.concatenate(tested)
    return np.minimum(p_values, p_values.T)


def _sign_flip_p(differences: Array, seed: int) -> Array:
    """differences: (pairs, documents). scipy flips a sample of ones, so that one product applies its signs to all."""
    # Imported here, as it is slow to load and a run of one system does not need it.
    from scipy.stats import permutation_test

    def size_of_sums(signs: Array, axis: int) -> Array:
        return np.abs(signs @ differences.T).round(DECIMALS)

    documents = differences.shape[1]
    result = permutation_test(
        (np.ones(documents),),
        size_of_sums,
        permutation_type="samples",
        alternative="greater",
        n_resamples=_RANDOM_FLIPS,
        batch=max(1, _MAX_DRAWS_AT_ONCE // documents),
        rng=seed,
    )
    return np.asarray(result.pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, adjusted for making all of these tests (Holm 1979)."""
    smallest_first = np.argsort(p_values, kind="stable")
    tests_left = np.arange(len(p_values), 0, -1)
    adjusted = np.empty(len(p_values))
    adjusted[smallest_first] = np.maximum.accumulate(np.array(p_values)[smallest_first] * tests_left)
    return list(map(float, adjusted.clip(max=1)))


def rank_ranges(penalties: Array, p_values: Array) -> list[tuple[int, int]]:
    """Each system's best and worst rank: behind all that are significantly better, and ahead of all that are worse."""
    is_beaten_by = (penalties[:, None] > penalties[None]) & (p_values < ALPHA)
    best, worst = 1 + is_beaten_by.sum(axis=1), len(penalties) - is_beaten_by.sum(axis=0)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def clusters(penalties: Array, p_value: Callable[[int, int], float]) -> list[int]:
    """Ranks from 1, lowest penalty first. A new rank begins only where all above differ from all below.

    `p_value` tests two systems by their indexes. It can be slow, so the closest, which fail soonest, are tried first.
    """
    best_first = np.argsort(penalties, kind="stable").tolist()
    ranks = [1] * len(best_first)
    rank = 1
    for position in range(1, len(best_first)):
        above_and_below = product(reversed(best_first[:position]), best_first[position:])
        if all(p_value(above, below) < ALPHA for above, below in above_and_below):
            rank += 1
        ranks[best_first[position]] = rank
    return ranks
