"""Rankings from system scores. In every function higher is better, and tied systems share the better rank."""

from itertools import combinations

import numpy as np
import pandas as pd

from judge.stats.agreement import kendall


def ranks(scores: "pd.Series[float]") -> "pd.Series[float]":
    return scores.round(9).rank(ascending=False, method="min")


def pareto_ranks(scores: pd.DataFrame) -> "pd.Series[float]":
    """scores: systems × measures. Rank 1 is the frontier, rank 2 the frontier of the rest, and so on."""
    values = scores.to_numpy()
    margins = values[:, None] - values[None]
    beats = (margins.min(axis=2) >= 0) & (margins.max(axis=2) > 0)
    found = np.zeros(len(values), dtype=int)
    while (left := found == 0).any():
        found[left & ~beats[left].any(axis=0)] = found.max() + 1
    return pd.Series(found, index=scores.index)


def gold_first(scores: pd.DataFrame) -> pd.DataFrame:
    """scores: systems × directions, NaN where skipped. Returns each system's `rank` and its `medals` by tenth.

    In each direction the best tenth of the systems get gold, the next tenth silver, and so on. Systems are
    ordered by their golds, then their silvers, and so on.
    """
    tenths = (scores.apply(ranks) - 1) * 10 // scores.count()
    medals = [tuple(int((row == tenth).sum()) for tenth in range(10)) for row in tenths.to_numpy()]
    order = [1 + sum(other > own for other in medals) for own in medals]
    return pd.DataFrame({"rank": order, "medals": medals}, index=scores.index)


def mean_rank(one: "pd.Series[float]", other: "pd.Series[float]") -> "pd.Series[float]":
    """The overall rank from the mean of two ranks."""
    return ranks(-(one + other) / 2)


def change(before: "pd.Series[float]", after: "pd.Series[float]") -> pd.DataFrame:
    """For the systems that have both conditions. A positive `places` is a rise."""
    both = pd.DataFrame({"before": before, "after": after}).dropna()
    both["change"] = both["after"] - both["before"]
    both["rank_before"], both["rank_after"] = ranks(both["before"]), ranks(both["after"])
    return both.assign(places=both["rank_before"] - both["rank_after"]).sort_values("rank_after")


def metric_correlations(scores: pd.DataFrame) -> pd.DataFrame:
    """scores: systems × metrics. Kendall's τ for each two metrics, over the systems that have both."""
    rows = []
    for one, other in combinations(scores.columns, 2):
        both = scores[[one, other]].dropna()
        if result := kendall(both[one].tolist(), both[other].tolist()):
            rows.append((one, other, len(both), *result))
    return pd.DataFrame(rows, columns=["metric", "other", "systems", "tau", "p"])
