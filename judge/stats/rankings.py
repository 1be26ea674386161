"""Rankings from system scores. In every function higher is better, and tied systems share the better rank."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from judge.stats.agreement import kendall
from judge.stats.resampling import DECIMALS

# The RoCS-MT task gives a medal for each tenth of the systems.
_MEDAL_KINDS = 10


def ranks(scores: "pd.Series[float]") -> "pd.Series[float]":
    return scores.round(DECIMALS).rank(ascending=False, method="min")


def pareto_ranks(scores: pd.DataFrame) -> "pd.Series[float]":
    """scores: systems × measures. Rank 1 is the frontier, rank 2 the frontier of the rest, and so on."""
    values = scores.to_numpy()
    margins = values[:, None] - values[None]
    nowhere_worse = margins.min(axis=2) >= 0
    somewhere_better = margins.max(axis=2) > 0
    beats = nowhere_worse & somewhere_better

    system_ranks = np.zeros(len(values), dtype=int)
    unranked = np.ones(len(values), dtype=bool)
    rank = 1
    while unranked.any():
        beaten = beats[unranked].any(axis=0)
        system_ranks[unranked & ~beaten] = rank
        unranked &= beaten
        rank += 1
    return pd.Series(system_ranks, index=scores.index)


def gold_first(scores: pd.DataFrame) -> pd.DataFrame:
    """scores: systems × directions, NaN where skipped. Returns each system's `rank` and its `medals`, gold first.

    In each direction the best tenth of the systems get gold, the next tenth silver, and so on. Systems are
    ordered by their golds, then their silvers, and so on.
    """
    systems_ahead = scores.apply(ranks) - 1
    medals_won = systems_ahead * _MEDAL_KINDS // scores.count()
    tallies = []
    for won in medals_won.to_numpy():
        counts: Counter[float] = Counter(won)
        tallies.append(tuple(counts[medal] for medal in range(_MEDAL_KINDS)))
    best_first = sorted(tallies, reverse=True)
    system_ranks = [best_first.index(tally) + 1 for tally in tallies]
    return pd.DataFrame({"rank": system_ranks, "medals": tallies}, index=scores.index)


def mean_rank(one: "pd.Series[float]", other: "pd.Series[float]") -> "pd.Series[float]":
    """The overall rank from the mean of two ranks."""
    means = (one + other) / 2
    return ranks(-means)


@dataclass(frozen=True, slots=True)
class SystemChange:
    """A system's score and rank in two conditions."""

    system: str
    before: float
    after: float
    rank_before: int
    rank_after: int

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def places_gained(self) -> int:
        return self.rank_before - self.rank_after


def changes(before: "pd.Series[float]", after: "pd.Series[float]") -> list[SystemChange]:
    """For the systems that have both conditions, in their order after the change."""
    both = pd.DataFrame({"before": before, "after": after}).dropna()
    ranks_before = ranks(both["before"])
    ranks_after = ranks(both["after"])
    return [
        SystemChange(system, before[system], after[system], int(ranks_before[system]), int(ranks_after[system]))
        for system in ranks_after.sort_values().index
    ]


@dataclass(frozen=True, slots=True)
class MetricCorrelation:
    metric: str
    other: str
    systems: int
    tau: float
    p: float


def metric_correlations(scores: pd.DataFrame) -> list[MetricCorrelation]:
    """scores: systems × metrics. Kendall's τ for each two metrics, over the systems that have both."""
    correlations = []
    for metric, other in combinations(scores.columns, 2):
        both = scores[[metric, other]].dropna()
        result = kendall(both[metric].tolist(), both[other].tolist())
        if result is not None:
            correlations.append(MetricCorrelation(metric, other, len(both), result.tau, result.p))
    return correlations
