"""Each scorer's agreement with people, with intervals, tests and ranks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr
from threadpoolctl import threadpool_limits

from judge.agreement.grids import RatingGrid, grids
from judge.agreement.measures import MEASURES, MeasureName, measured
from judge.agreement.pairings import CategoryAgreement, by_category, of_baselines, of_raters, of_scorer
from judge.agreement.scorers import BASELINES, RATERS, Scorer
from judge.readers.ratings.rated_segments import RatedSegment
from judge.stats.interval import Interval
from judge.stats.resampling import ALPHA, DECIMALS, LEAST_P, MIN_DOCUMENTS, Array, clusters, holm


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """A row of `judge meta`. Only scorers have a rank and are tested against the baselines."""

    name: str
    measures: Mapping[MeasureName, Interval]
    epsilon: float
    cost: float | None
    examples: str | None
    categories: Mapping[str, CategoryAgreement]
    rank: int | None
    baseline_p: float | None
    """The largest of its one-sided p-values against the baselines."""

    @property
    def beats_baselines(self) -> bool | None:
        return None if self.baseline_p is None else self.baseline_p < ALPHA


class ScorerTest(NamedTuple):
    """A two-sided paired test between two scorers. `difference` is the first's measure less the second's."""

    first: str
    second: str
    difference: float
    p: float
    p_holm: float


@dataclass(frozen=True, slots=True, kw_only=True)
class MetaEvaluation:
    """The scorers, then the baselines, then the raters. The tests and ranks are of the measure `ranked_by`."""

    standings: list[Standing]
    tests: list[ScorerTest]
    ranked_by: MeasureName
    best_baseline: str | None
    grids: list[RatingGrid]

    @property
    def ranked(self) -> list[Standing]:
        """Best first."""
        with_rank = [each for each in self.standings if each.rank]
        return sorted(with_rank, key=lambda each: -each.measures[self.ranked_by].value)

    def p_against(self, name: str) -> dict[str, float]:
        """By the name of each other ranked scorer."""
        own = [test for test in self.tests if name in (test.first, test.second)]
        return {test.second if test.first == name else test.first: test.p for test in own}

    @property
    def systems(self) -> int:
        return len({grid.ratings[index].system for grid in self.grids for _, index in grid.rated})

    @property
    def segments(self) -> int:
        return sum(len({column for column, _ in grid.rated}) for grid in self.grids)


def meta_evaluation(
    ratings: Sequence[RatedSegment], scorers: Sequence[Scorer], ranked_by: MeasureName, seed: int
) -> MetaEvaluation:
    shared = grids(ratings, scorers, seed)
    units = sum(len({grid.units[column] for column, _ in grid.rated}) for grid in shared)
    bootstrap = _Bootstrap(units, strata=len(shared))
    variants = {each.name: of_scorer(each, shared) for each in scorers}
    variants |= of_baselines(shared, seed)
    if raters := of_raters(shared):
        variants[RATERS] = raters
    # The products are small, and on a busy machine BLAS's threads take five times as long over them.
    with threadpool_limits(1, "blas"):
        results = {name: measured(each, seed) for name, each in variants.items()}

    scores = {name: each.values[ranked_by] for name, each in results.items() if np.isfinite(each.values[ranked_by][0])}
    ranked = [each.name for each in scorers if each.name in scores]
    baselines = [name for name in BASELINES if name in scores]
    paired = bootstrap.tests({name: scores[name] for name in ranked})
    p_values = {frozenset((ranked.index(test.first), ranked.index(test.second))): test.p for test in paired}
    places = clusters(np.array([-scores[name][0] for name in ranked]), lambda *pair: p_values[frozenset(pair)])
    ranks = dict(zip(ranked, places, strict=True))
    baseline_p = {
        name: max((bootstrap.p_above(scores[name], scores[each]) for each in baselines), default=None)
        for name in ranked
    }
    by_name = {each.name: each for each in scorers}
    standings = [
        Standing(
            name=name,
            measures={measure: bootstrap.interval(result.values[measure]) for measure in MEASURES},
            epsilon=result.epsilon,
            cost=by_name[name].cost if name in by_name else None,
            examples=by_name[name].examples if name in by_name else None,
            categories=by_category(by_name[name], shared) if name in by_name else {},
            rank=ranks.get(name),
            baseline_p=baseline_p.get(name),
        )
        for name, result in results.items()
    ]
    best = max(baselines, key=lambda name: scores[name][0], default=None)
    return MetaEvaluation(standings=standings, tests=paired, ranked_by=ranked_by, best_baseline=best, grids=shared)


@dataclass(frozen=True, slots=True)
class _Bootstrap:
    """From the resamples of `units` documents or segments, drawn within each of `strata` language pairs."""

    units: int
    strata: int

    @property
    def _freedom(self) -> int:
        return self.units - self.strata if self.units >= MIN_DOCUMENTS * self.strata else 0

    def interval(self, values: Array) -> Interval:
        value, resampled = float(values[0]), values[1:][np.isfinite(values[1:])]
        if not self._freedom or math.isnan(value) or not resampled.size:
            return Interval(value)
        low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2])
        # Noise can only lower an accuracy that is near 1, so the resamples may all lie below it.
        return Interval(value, min(value, float(low)), max(value, float(high)))

    def p_above(self, one: Array, other: Array) -> float:
        """One-sided, by Student's t on the difference over its spread in the resamples."""
        differences = np.round(one - other, DECIMALS)
        resampled = differences[1:][np.isfinite(differences[1:])]
        if not self._freedom or resampled.size < 2:
            return 1.0
        error = resampled.std() * math.sqrt(self.units / self._freedom)
        if error == 0:
            return max(LEAST_P, 0.5**self.units) if differences[0] > 0 else 1.0
        return max(LEAST_P, float(stdtr(self._freedom, -differences[0] / error)))

    def tests(self, scores: Mapping[str, Array]) -> list[ScorerTest]:
        pairs = list(combinations(scores, 2))
        p_values = [
            min(1.0, 2 * self.p_above(scores[one], scores[other]), 2 * self.p_above(scores[other], scores[one]))
            for one, other in pairs
        ]
        return [
            ScorerTest(one, other, float(scores[one][0] - scores[other][0]), p, adjusted)
            for (one, other), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ]
