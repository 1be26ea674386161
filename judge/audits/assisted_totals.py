"""A total from a random sample without replacement, made tighter by what is known of every item.

This is prediction-powered inference, or the regression estimator of survey sampling, with each sampled item predicted
from the others.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from judge.stats.resampling import ALPHA, DECIMALS, LEAST_P, Array

LEAST_FOR_AN_INTERVAL = 5
"""Fewer items say nothing about their spread."""

# Each slope is drawn to 0 as by so many items that show none. That steadies small samples and like predictors.
_RIDGE = 2.0
# The intercept is not shrunk. This only lets a fit on no item at all be solved.
_INTERCEPT_RIDGE = 1e-9
# A sample without a surprise does not prove that there is none. With two imagined ones the interval is then that of
# the rule of three: up to 3 in n items may hold one.
_IMAGINED_SURPRISES = 2
# Below this the skew changes no bound, and its formula would divide by nothing.
_LEAST_SKEW = 1e-9


@dataclass(frozen=True, slots=True)
class SampledTotal:
    """The estimate for one population. `residuals` are centred, and are those of the items that `keys` name."""

    total: float
    values: Array
    population: int
    keys: Sequence[Hashable]
    residuals: Array
    surprise: float

    @property
    def seen(self) -> float:
        """The sum over the sample alone."""
        return float(self.values.sum())

    @property
    def size(self) -> int:
        return len(self.residuals)

    @property
    def share(self) -> float:
        return self.size / self.population

    @property
    def has_interval(self) -> bool:
        return self.size >= LEAST_FOR_AN_INTERVAL or self.share == 1

    @property
    def variance(self) -> float:
        squares = float(self.residuals @ self.residuals) + _IMAGINED_SURPRISES * self.surprise**2
        return self.population**2 * (1 - self.share) / self.size * squares / max(1, self.size - 1)

    @property
    def third_moment(self) -> float:
        return self.population**3 * (1 - self.share) / self.size**2 * float(np.mean(self.residuals**3))

    @property
    def more_to_halve(self) -> int:
        """How many more items would leave a quarter of the variance."""
        per_item = (1 / self.size - 1 / self.population) / 4 + 1 / self.population
        return math.ceil(round(1 / per_item, DECIMALS)) - self.size


def sampled_total(
    values: Array, predictors: Array, weights: Array, keys: Sequence[Hashable], surprise: float
) -> SampledTotal:
    """values: (n,), of the first n of N items in random order. predictors: (N, k). weights: (N,), for the fit.

    Whatever the predictors, the estimate's mean over all samples is the total: given the others, each sampled item is
    a fair draw from the rest, and its prediction does not depend on it. `surprise` is the size of a typical miss.
    """
    size, population = len(values), len(predictors)
    spreads = predictors.std(axis=0)
    standardised = (predictors - predictors.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    design = np.column_stack((np.ones(population), standardised))
    slopes = _fits_without_each(values, design[:size], weights[:size] / weights.mean())
    residuals = values - (slopes * design[:size]).sum(axis=1)
    predicted_rest = slopes.mean(axis=0) @ design[size:].sum(axis=0)
    total = values.sum() + predicted_rest + (population - size) * residuals.mean()
    centred = residuals - residuals.mean()
    return SampledTotal(float(total), values, population, keys[:size], centred, surprise)


def _fits_without_each(values: Array, design: Array, weights: Array) -> Array:
    """Returns (n, columns): for each item, the weighted ridge regression on all the others."""
    weighted = design * weights[:, None]
    own_squares = weighted[:, :, None] * design[:, None, :]
    own_products = weighted * values[:, None]
    ridge = np.diag([_INTERCEPT_RIDGE, *[_RIDGE] * (design.shape[1] - 1)])
    squares = own_squares.sum(axis=0) - own_squares + ridge
    products = own_products.sum(axis=0) - own_products
    return np.asarray(np.linalg.solve(squares, products[:, :, None])[:, :, 0], dtype=float)


def total_bounds(parts: Sequence[SampledTotal]) -> tuple[float, float]:
    """The 95% interval of the sum of independent samples' totals, or NaN.

    Penalties are skewed: a sample that misses the worst items gives a low estimate and a low variance at once. So the
    t interval is stretched on the side of the long tail, by Hall's (1992) transformation.
    """
    # Imported here, as a run without an audit should not wait for scipy.
    from scipy.special import stdtrit

    if not all(part.has_interval for part in parts):
        return math.nan, math.nan
    total = sum(part.total for part in parts)
    error = math.sqrt(sum(part.variance for part in parts))
    if not error:
        return total, total
    quantile = float(stdtrit(_degrees_of_freedom(parts), 1 - ALPHA / 2))
    # The terms of the Edgeworth expansion of a studentised mean, for sampling without replacement.
    curve = sum(part.third_moment * (2 - part.share) for part in parts) / (6 * error**3)
    shift = sum(part.third_moment * (1 - 2 * part.share) for part in parts) / (6 * error**3)
    below = max(quantile, _unskewed(quantile, curve, shift))
    above = max(quantile, -_unskewed(-quantile, curve, shift))
    return total - below * error, total + above * error


def _unskewed(quantile: float, curve: float, shift: float) -> float:
    if abs(curve) < _LEAST_SKEW:
        return quantile
    return (math.cbrt(1 + 3 * curve * (quantile - shift)) - 1) / curve


def _degrees_of_freedom(parts: Sequence[SampledTotal]) -> float:
    """Welch and Satterthwaite's."""
    variance = sum(part.variance for part in parts)
    return variance**2 / sum(part.variance**2 / max(1, part.size - 1) for part in parts)


def difference_p(first: Sequence[SampledTotal], second: Sequence[SampledTotal], scales: tuple[float, float]) -> float:
    """The two-sided p-value for two sums of totals being equal, each times its scale. Their parts pair up in order."""
    from scipy.special import stdtr

    difference = variance = 0.0
    for one, other in zip(first, second, strict=True):
        difference += one.total * scales[0] - other.total * scales[1]
        variance += one.variance * scales[0] ** 2 + other.variance * scales[1] ** 2
        variance -= 2 * _covariance(one, other) * scales[0] * scales[1]
    if variance <= 0:
        return 1.0 if round(difference, DECIMALS) == 0 else LEAST_P
    freedom = min(_degrees_of_freedom(parts) for parts in (first, second) if any(part.variance for part in parts))
    return max(LEAST_P, float(2 * stdtr(freedom, -abs(difference) / math.sqrt(variance))))


def _covariance(one: SampledTotal, other: SampledTotal) -> float:
    """An item with one key has one random number in both orders, so the larger sample has it if the smaller does."""
    others = dict(zip(other.keys, other.residuals.tolist(), strict=True))
    pairs = zip(one.keys, one.residuals.tolist(), strict=True)
    products: float = sum(residual * others.get(key, 0.0) for key, residual in pairs)
    # As in the variances, centring has cost each sample one degree of freedom.
    centring = math.sqrt(one.size / max(1, one.size - 1) * other.size / max(1, other.size - 1))
    return (1 - max(one.share, other.share)) / (one.share * other.share) * products * centring
