"""Systems' scores from documents' scores."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from judge.runs.scoring import SCORES
from judge.stats import ALL
from judge.stats.resampling import clusters, holm, intervals, paired_p

_DOCUMENT = ["direction", "doc"]


def comparable(scores: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each row's document is complete for every system that entered its mode and direction."""
    table = ["judge", "mode", "direction"]
    systems = scores.groupby(table)["system"].transform("nunique")
    return scores.groupby([*table, "doc"])["mqm"].transform("count") == systems


def left_out(scores: pd.DataFrame) -> dict[str, tuple[int, int]]:
    """For each judge: how many documents the tables leave out and how many there are, counted once in each mode."""
    documents = scores.assign(out=~comparable(scores)).drop_duplicates(["judge", "mode", *_DOCUMENT])
    return {str(judge): (int(rows["out"].sum()), len(rows)) for judge, rows in documents.groupby("judge", sort=False)}


def _matrices(scores: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame, pd.DataFrame]]:
    """For each judge, mode and direction: its rows, and their MQM scores as systems × documents."""
    for (judge, mode), rows in scores[comparable(scores)].groupby(["judge", "mode"], sort=False):
        for direction, part in ((ALL, rows), *rows.groupby("direction")):
            # A system that skipped a direction has no overall score.
            matrix = part.pivot(index="system", columns=_DOCUMENT, values="mqm").dropna()
            if not matrix.empty:
                yield {"judge": judge, "mode": mode, "direction": direction}, part, matrix


def summary(scores: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """For each judge, mode, direction and system: mean scores, a 95% interval and a rank cluster."""
    found = []
    for key, rows, matrix in _matrices(scores):
        values = matrix.to_numpy()
        means = rows.assign(mqm_sd=rows["mqm_sd"] ** 2).groupby("system")[list(SCORES)].mean().loc[matrix.index]
        means["mqm_sd"] = np.sqrt(means["mqm_sd"] / values.shape[1])
        means[["low", "high"]] = intervals(values, seed)
        means["rank"] = clusters(values.mean(axis=1), paired_p(values, seed))
        found += [key | {"documents": values.shape[1]} | row for row in means.reset_index().to_dict("records")]
    columns = ["judge", "mode", "direction", "system", "documents", *SCORES, "low", "high", "rank"]
    return pd.DataFrame(found, columns=columns)


def paired_tests(scores: pd.DataFrame, between: str, seed: int = 0) -> pd.DataFrame:
    """Each pair of systems within a mode (`between="system"`), or of modes within a system (`"mode"`)."""
    within = "mode" if between == "system" else "system"
    found = []
    for (judge, group), rows in scores[comparable(scores)].groupby(["judge", within], sort=False):
        matrix = rows.pivot(index=between, columns=_DOCUMENT, values="mqm")
        names = [str(name) for name in matrix.index]
        values = matrix.to_numpy()
        whole = [index for index, row in enumerate(values) if not np.isnan(row).any()]
        p_values = np.full((len(names), len(names)), np.nan)
        if whole:
            p_values[np.ix_(whole, whole)] = paired_p(values[whole], seed)
        tests = []
        for one, other in combinations(range(len(names)), 2):
            pair = values[[one, other]]
            pair = pair[:, ~np.isnan(pair).any(axis=0)]
            if pair.size:
                p = paired_p(pair, seed)[0, 1] if np.isnan(p_values[one, other]) else p_values[one, other]
                tests.append((names[one], names[other], pair.shape[1], float(np.mean(pair[0] - pair[1])), float(p)))
        adjusted = holm([test[-1] for test in tests])
        found += [(judge, group, *test, value) for test, value in zip(tests, adjusted, strict=True)]
    return pd.DataFrame(found, columns=["judge", within, "first", "second", "documents", "difference", "p", "p_holm"])
