"""Each contestant's agreement with people, with intervals, tests and ranks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import stdtr
from threadpoolctl import threadpool_limits

from judge.agreement import showings
from judge.agreement.measures import MEASURES, Measured, MeasureName, measured
from judge.agreement.opinions import Contestant
from judge.agreement.rating_grids import RESAMPLES, Grid, grids
from judge.readers.ratings.rated_segments import RatedSegment
from judge.stats.interval import Interval
from judge.stats.resampling import ALPHA, DECIMALS, MIN_DOCUMENTS, Array, clusters, holm


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """A row of `judge meta`. Only contestants have a rank and are tested against the baselines."""

    name: str
    measures: Mapping[MeasureName, Interval]
    epsilon: float
    rank: int | None = None
    baseline_p: float | None = None
    """The largest of its one-sided p-values against the baselines."""

    @property
    def beats_baselines(self) -> bool | None:
        return None if self.baseline_p is None else self.baseline_p < ALPHA


@dataclass(frozen=True, slots=True, kw_only=True)
class Duel:
    """A two-sided paired test between two contestants. `difference` is the first's measure less the second's."""

    first: str
    second: str
    difference: float
    p: float
    p_holm: float


@dataclass(frozen=True, slots=True, kw_only=True)
class MetaEvaluation:
    """The contestants, then the baselines, then the raters. The tests and ranks are of the measure `ranked_by`."""

    standings: list[Standing]
    duels: list[Duel]
    ranked_by: MeasureName
    best_baseline: str | None
    grids: list[Grid]

    @property
    def systems(self) -> int:
        return len({grid.ratings[index].system for grid in self.grids for _, index in grid.rated})

    @property
    def segments(self) -> int:
        return sum(grid.segment_count for grid in self.grids)


def meta_evaluation(
    ratings: Sequence[RatedSegment], contestants: Sequence[Contestant], ranked_by: MeasureName, seed: int
) -> MetaEvaluation:
    shared = grids(ratings, contestants, seed)
    units = sum(grid.unit_count for grid in shared)
    tests = _Tests(units, len(shared))
    throws = {each.name: showings.of_contestant(each, shared) for each in contestants}
    throws |= showings.of_baselines(shared, seed)
    if raters := showings.of_raters(shared):
        throws[showings.RATERS] = raters
    # The products are small, and on a busy machine BLAS's threads take five times as long over them.
    with threadpool_limits(1, "blas"):
        results = {name: _mean([measured(throw, seed) for throw in each]) for name, each in throws.items()}

    scores = {name: each.values[ranked_by] for name, each in results.items() if np.isfinite(each.values[ranked_by][0])}
    ranked = [each.name for each in contestants if each.name in scores]
    baselines = [name for name in showings.BASELINES if name in scores]
    duels = tests.duels({name: scores[name] for name in ranked})
    ranks = _ranks(ranked, scores, duels)
    standings = [
        Standing(
            name=name,
            measures={measure: tests.bounded(result.values[measure]) for measure in MEASURES},
            epsilon=result.epsilon,
            rank=ranks.get(name),
            baseline_p=max((tests.p_above(scores[name], scores[each]) for each in baselines), default=None)
            if name in ranked
            else None,
        )
        for name, result in results.items()
    ]
    best = max(baselines, key=lambda name: scores[name][0], default=None)
    return MetaEvaluation(standings=standings, duels=duels, ranked_by=ranked_by, best_baseline=best, grids=shared)


def _mean(throws: Sequence[Measured]) -> Measured:
    """The resamples take the throws in turn, so that their spread is that of a single throw."""
    turns = np.arange(1 + RESAMPLES)
    values = {}
    for measure in MEASURES:
        by_throw = np.array([each.values[measure] for each in throws])
        values[measure] = by_throw[turns % len(throws), turns]
        values[measure][0] = by_throw[:, 0].mean()
    return Measured(values, float(np.mean([each.epsilon for each in throws])))


@dataclass(frozen=True, slots=True)
class _Tests:
    """From the resamples of `units` documents or segments, drawn within each of `strata` language pairs."""

    units: int
    strata: int

    @property
    def _freedom(self) -> int:
        return self.units - self.strata if self.units >= MIN_DOCUMENTS * self.strata else 0

    def bounded(self, values: Array) -> Interval:
        value, resampled = float(values[0]), values[1:][np.isfinite(values[1:])]
        if not self._freedom or math.isnan(value) or not resampled.size:
            return Interval(value, math.nan, math.nan)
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
            return 0.5**self.units if differences[0] > 0 else 1.0
        return float(stdtr(self._freedom, -differences[0] / error))

    def duels(self, scores: Mapping[str, Array]) -> list[Duel]:
        pairs = list(combinations(scores, 2))
        p_values = [
            min(1.0, 2 * self.p_above(scores[one], scores[other]), 2 * self.p_above(scores[other], scores[one]))
            for one, other in pairs
        ]
        return [
            Duel(first=one, second=other, difference=float(scores[one][0] - scores[other][0]), p=p, p_holm=adjusted)
            for (one, other), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ]


def _ranks(names: Sequence[str], scores: Mapping[str, Array], duels: Sequence[Duel]) -> dict[str, int]:
    p_values = np.ones((len(names), len(names)))
    for duel in duels:
        one, other = names.index(duel.first), names.index(duel.second)
        p_values[one, other] = p_values[other, one] = duel.p
    return dict(zip(names, clusters(np.array([-scores[name][0] for name in names]), p_values.item), strict=True))
