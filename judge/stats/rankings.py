"""Rankings from system scores. In every function higher is better, and tied systems share the better rank."""

import numpy as np
import pandas as pd

from judge.stats.resampling import DECIMALS

# The RoCS-MT task gives a medal for each tenth of the systems.
MEDAL_KINDS = 10


def ranks(scores: "pd.Series[float]") -> "pd.Series[float]":
    return scores.round(DECIMALS).rank(ascending=False, method="min")


def pareto_ranks(scores: pd.DataFrame) -> "pd.Series[float]":
    """scores: systems × measures. Rank 1 is the frontier, rank 2 the frontier of the rest, and so on."""
    values = scores.to_numpy()
    margins = values[:, None] - values[None]
    beats = (margins.min(axis=2) >= 0) & (margins.max(axis=2) > 0)
    system_ranks = np.zeros(len(values), dtype=int)
    left = np.ones(len(values), dtype=bool)
    while left.any():
        system_ranks += left
        left &= beats[left].any(axis=0)
    return pd.Series(system_ranks, index=scores.index)


def gold_first(scores: pd.DataFrame) -> pd.DataFrame:
    """scores: systems × directions, NaN where skipped. Returns each system's `rank` and its `medals`, gold first.

    In each direction the best tenth of the systems get gold, the next tenth silver, and so on. Systems are
    ordered by their golds, then their silvers, and so on.
    """
    systems_ahead = scores.apply(ranks) - 1
    medals_won = systems_ahead * MEDAL_KINDS // scores.count()
    tallies = [tuple(list(won).count(medal) for medal in range(MEDAL_KINDS)) for won in medals_won.to_numpy()]
    best_first = sorted(tallies, reverse=True)
    system_ranks = [best_first.index(tally) + 1 for tally in tallies]
    return pd.DataFrame({"rank": system_ranks, "medals": tallies}, index=scores.index)


def mean_rank(one: "pd.Series[float]", other: "pd.Series[float]") -> "pd.Series[float]":
    """The overall rank from the mean of two ranks."""
    return ranks(-(one + other) / 2)


def changes(before: "pd.Series[float]", after: "pd.Series[float]") -> pd.DataFrame:
    """The systems that have both conditions, in their order after the change, with their scores and ranks."""
    both = pd.DataFrame({"before": before, "after": after}).dropna()
    both["gain"] = both["after"] - both["before"]
    both["rank_before"] = ranks(both["before"])
    both["rank_after"] = ranks(both["after"])
    both["places_gained"] = both["rank_before"] - both["rank_after"]
    return both.sort_values("rank_after")
