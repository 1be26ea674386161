"""Intervals and paired tests over documents. All are seeded."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

RESAMPLES = 2000
ALPHA = 0.05
MIN_DOCUMENTS = 5
"""With fewer there is no interval."""


def _chunks(count: int, width: int) -> Iterator[int]:
    step = max(1, 2_000_000 // width)
    return (min(step, count - start) for start in range(0, count, step))


def resampled_sums(values: Array, seed: int, resamples: int = RESAMPLES) -> Array:
    """values: (..., documents). Returns (..., resamples): sums over the same resampled documents."""
    count, generator = values.shape[-1], np.random.default_rng(seed)
    sums = []
    for size in _chunks(resamples, count):
        drawn = generator.integers(count, size=(size, count)) + np.arange(size)[:, None] * count
        sums.append(values @ np.bincount(drawn.ravel(), minlength=size * count).reshape(size, count).T.astype(float))
    return np.concatenate(sums, axis=-1)


def intervals(scores: Array, seed: int = 0) -> Array:
    """scores: (systems, documents). Returns (systems, 2): 95% bootstrap-t intervals of the means.

    MQM scores are skewed, and there the plain percentile interval is too narrow.
    """
    count = scores.shape[1]
    if count < MIN_DOCUMENTS:
        return np.full((len(scores), 2), np.nan)
    means = scores.mean(axis=1, keepdims=True)
    centred = scores - means
    shifts, squares = resampled_sums(np.stack((centred, centred**2)), seed) / count
    pivots = shifts / np.sqrt(np.maximum(squares - shifts**2, 1e-18))
    bounds = means - np.quantile(pivots, [1 - ALPHA / 2, ALPHA / 2], axis=1).T * scores.std(axis=1, keepdims=True)
    return np.asarray(bounds.clip(scores.min(axis=1, keepdims=True), scores.max(axis=1, keepdims=True)))


def flipped_sums(scores: Array, flips: int, seed: int) -> Array:
    """scores: (systems, documents). Returns (systems, flips): sums under the same random signs."""
    count, generator = scores.shape[1], np.random.default_rng(seed)
    parts = [scores @ generator.choice([-1.0, 1.0], size=(size, count)).T for size in _chunks(flips, count)]
    return np.concatenate(parts, axis=1)


def paired_p(scores: Array, seed: int = 0) -> Array:
    """scores: (systems, documents). Returns (systems, systems): two-sided p-values of the sign-flip test.

    Exact up to 12 documents.
    """
    exact = scores.shape[1] <= 12
    signs = np.array(list(product([-1.0, 1.0], repeat=scores.shape[1]))).T if exact else None
    sums = flipped_sums(scores, 4999, seed) if signs is None else scores @ signs
    totals = scores.sum(axis=1)
    extreme = np.array(
        [
            (abs(sums - row) >= abs(totals - total)[:, None] - 1e-9).sum(axis=1)
            for row, total in zip(sums, totals, strict=True)
        ]
    )
    return np.asarray(extreme / sums.shape[1] if exact else (extreme + 1) / (sums.shape[1] + 1))


def bootstrap_p(statistics: Array, score: Callable[[Array], float], seed: int = 0) -> Array:
    """statistics: (systems, counts, segments), whose sums over segments give a corpus score.

    Returns (systems, systems): one-sided paired-bootstrap p-values, the share of 1,000 resamples in which the
    better system does not win.
    """
    sums = resampled_sums(statistics, seed, 1000)
    scores = np.array([[score(column) for column in system.T] for system in sums])
    wins = (scores[:, None] > scores[None]).mean(axis=2)
    return np.asarray(1 - np.maximum(wins, wins.T))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for making all of these tests."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(value)) for value in adjusted]


def clusters(penalties: Array, p_values: Array) -> list[int]:
    """Ranks from 1, lowest penalty first. A new rank begins only where all above differ from all below."""
    order = np.argsort(penalties, kind="stable")
    ranks, rank = [0] * len(order), 1
    for position, system in enumerate(order):
        if position and (p_values[np.ix_(order[:position], order[position:])] < ALPHA).all():
            rank += 1
        ranks[system] = rank
    return ranks
