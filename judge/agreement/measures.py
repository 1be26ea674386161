"""The measures of the WMT metrics task, on the data and on each resample of it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.special import ndtr
from scipy.stats import pearsonr

from judge.agreement.grids import RESAMPLES, RatingGrid
from judge.stats.agreement import acc_eq, one_sided_p
from judge.stats.resampling import DECIMALS, Array, pair_differences
from judge.stats.spans import SpanCounts

MeasureName = Literal[
    "pairwise_accuracy",
    "soft_pairwise_accuracy",
    "system_pearson",
    "acc_eq",
    "segment_pearson",
    "span_precision",
    "span_recall",
    "span_f1",
    "mpp_f1",
]
MEASURES: tuple[MeasureName, ...] = get_args(MeasureName)


@dataclass(frozen=True, slots=True)
class Penalties:
    """One scorer on one grid. The penalties are (systems, segments), with NaN where there is none.

    `spans` is (the fields of `SpanCounts`, segments), or None if either side has no spans.
    """

    grid: RatingGrid
    people: Array
    judge: Array
    spans: Array | None


@dataclass(frozen=True, slots=True)
class Measured:
    """Each array has the measure and then its value in each resample. NaN where it is not defined."""

    values: dict[MeasureName, Array]
    epsilon: float


def measured(variants: Sequence[Sequence[Penalties]], seed: int) -> Measured:
    """The mean of the variants. The resamples take them in turn, so that their spread is that of a single one."""
    of_each = [_measured(variant, seed) for variant in variants]
    turns = np.arange(1 + RESAMPLES)
    values = {}
    for measure in MEASURES:
        by_variant = np.array([each.values[measure] for each in of_each])
        values[measure] = by_variant[turns % len(variants), turns]
        values[measure][0] = by_variant[:, 0].mean()
    return Measured(values, float(np.mean([each.epsilon for each in of_each])))


def _measured(by_grid: Sequence[Penalties], seed: int) -> Measured:
    """Over language pairs, system pairs and spans are pooled, and the other measures are averaged."""
    with warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
        # A mean of nothing and the correlation of a constant are NaN, which is meant.
        warnings.simplefilter("ignore", RuntimeWarning)
        means = [(_system_means(each.grid, each.people), _system_means(each.grid, each.judge)) for each in by_grid]
        orders_agree = [np.sign(pair_differences(one)) == np.sign(pair_differences(other)) for one, other in means]
        with_ties = [_acc_eq(each) for each in by_grid]
        values: dict[MeasureName, Array] = {
            "pairwise_accuracy": np.concatenate(orders_agree).mean(axis=0),
            "soft_pairwise_accuracy": np.concatenate([_soft_accuracies(each, seed) for each in by_grid]).mean(axis=0),
            "system_pearson": np.nanmean([_system_pearson(*each) for each in means], axis=0),
            "acc_eq": np.nanmean([accuracies for accuracies, _ in with_ties], axis=0),
            "segment_pearson": np.nanmean([_segment_pearson(each) for each in by_grid], axis=0),
        }
        values |= _span_measures(by_grid)
    return Measured(values, float(np.mean([epsilon for _, epsilon in with_ties])))


def _system_means(grid: RatingGrid, penalties: Array) -> Array:
    return grid.resampled_sums(np.nan_to_num(penalties)) / grid.resampled_sums(np.isfinite(penalties).astype(float))


def _system_pearson(people: Array, judge: Array) -> Array:
    """Of means that are (systems, 1 + resamples). A system that no rating counts for is left out."""
    is_rated = np.isfinite(people[:, 0])
    if is_rated.sum() < 2:
        return np.full(people.shape[1], np.nan)
    return np.asarray(pearsonr(people[is_rated].round(DECIMALS), judge[is_rated].round(DECIMALS), axis=0).statistic)


def _on_rated(scored: Penalties) -> tuple[Array, Array]:
    return scored.people, np.where(np.isnan(scored.people), np.nan, scored.judge)


def _soft_accuracies(scored: Penalties, seed: int) -> Array:
    """Returns (pairs of systems, 1 + resamples).

    Flipping signs in every resample would take a million sums, so there the p-values are those of the normal
    approximation, moved so that it gives the exact accuracy on the data itself.
    """
    is_rated = ~np.isnan(scored.people).all(axis=0)
    exact, approximate = [], []
    for penalties in _on_rated(scored):
        differences = np.nan_to_num(pair_differences(penalties))
        exact.append(one_sided_p(differences[:, is_rated], seed))
        spread = np.sqrt(scored.grid.resampled_sums(differences**2))
        approximate.append(np.where(spread > 0, ndtr(scored.grid.resampled_sums(differences) / spread), 1.0))
    accuracies = 1 - np.abs(approximate[0] - approximate[1])
    return np.asarray(accuracies - accuracies[:, :1] + (1 - np.abs(exact[0] - exact[1]))[:, None]).clip(0, 1)


def _acc_eq(scored: Penalties) -> tuple[Array, float]:
    """The resamples keep the tie threshold of the whole data."""
    result = acc_eq(*_on_rated(scored))
    by_segment = result.by_segment
    counted = scored.grid.resampled_sums(np.isfinite(by_segment).astype(float))
    return scored.grid.resampled_sums(np.nan_to_num(by_segment)) / counted, result.epsilon


def _segment_pearson(scored: Penalties) -> Array:
    """From resampled sums, as scipy would need a copy of all the scores for each resample."""
    one, other = (np.nan_to_num(np.round(each - np.nanmean(each), DECIMALS)) for each in _on_rated(scored))
    terms = np.stack([np.isfinite(scored.people), one, other, one**2, other**2, one * other]).sum(axis=1)
    count, sum_one, sum_other, squares_one, squares_other, products = scored.grid.resampled_sums(terms)
    variances = (squares_one - sum_one**2 / count) * (squares_other - sum_other**2 / count)
    correlations = (products - sum_one * sum_other / count) / np.sqrt(variances)
    return np.where(variances > 0, correlations, np.nan).clip(-1, 1)


def _span_measures(by_grid: Sequence[Penalties]) -> dict[MeasureName, Array]:
    sums = [each.grid.resampled_sums(each.spans) for each in by_grid if each.spans is not None]
    if not sums:
        return dict.fromkeys(("span_precision", "span_recall", "span_f1", "mpp_f1"), np.full(1 + RESAMPLES, np.nan))
    total = dict(zip(SpanCounts._fields, np.sum(sums, axis=0), strict=True))
    mpp_precision = _share(total["precision_credit"], total["judge_spans"])
    mpp_recall = _share(total["recall_credit"], total["people_spans"])
    return {
        "span_precision": _share(total["credit"], total["judge_characters"]),
        "span_recall": _share(total["credit"], total["people_characters"]),
        "span_f1": _share(2 * total["credit"], total["judge_characters"] + total["people_characters"]),
        "mpp_f1": _share(2 * mpp_precision * mpp_recall, mpp_precision + mpp_recall),
    }


def _share(part: Array, whole: Array) -> Array:
    return np.where(whole > 0, part / whole, 0.0)
