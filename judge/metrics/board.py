"""All metrics of all systems in one frame, with MQM and outside scores joined in."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from judge.metrics.corpus import Corpus
from judge.problems import InputError
from judge.readers.files import label
from judge.runs.run import Run
from judge.stats import ALL
from judge.stats.resampling import Array, bootstrap_p, clusters
from judge.stats.systems import summary

log = logging.getLogger(__name__)

KEYS = ["system", "mode", "direction"]


@dataclass(slots=True)
class Board:
    """`frame` has a row for each system, mode and direction. `lower` names the metrics where lower is better."""

    frame: pd.DataFrame
    lower: set[str] = field(default_factory=set)

    @property
    def metrics(self) -> list[str]:
        numbers = self.frame.drop(columns=[*KEYS, "documents"], errors="ignore").select_dtypes("number")
        return [str(name) for name in numbers if numbers[name].notna().any()]

    def known(self, metric: str) -> str:
        metric = next((name for name in self.metrics if label(name) == label(metric)), metric)
        if metric not in self.metrics:
            raise InputError(f"There is no metric {metric!r} (found: {', '.join(self.metrics)}).")
        return metric

    def join(self, rows: Sequence[dict[str, Any]], place: object) -> None:
        """Rows that lack a mode or a direction fit only where the board has just one."""
        other = pd.DataFrame(rows)
        if other.empty:
            raise InputError(f"{place}: has no scores.")
        for key in KEYS[1:]:
            if key not in other:
                values = self.frame[key].unique() if len(self.frame) else ["default" if key == "mode" else ALL]
                if len(values) > 1:
                    raise InputError(f"{place}: needs a {key} column, as the input has {', '.join(values)}.")
                other[key] = values[0]
        scores = [str(name) for name in other if name not in KEYS]
        other = other.astype(dict.fromkeys(scores, float)).set_index(KEYS)
        if self.frame.empty:
            self.frame = other.reset_index()
            return
        mine = self.frame.set_index(KEYS)
        if strangers := sorted(set(other.index.unique("system")) - set(mine.index.unique("system"))):
            log.warning("%s: these systems have no other scores: %s.", place, ", ".join(strangers))
        shared = mine.index.intersection(other.index)
        for name in scores:
            if name in mine and (mine[name].loc[shared].notna() & other[name].loc[shared].notna()).any():
                raise InputError(
                    f"{place}: {name} is scored already. Rename the column, or give the rows another mode."
                )
        self.frame = mine.combine_first(other).reset_index()

    def join_mqm(self, run: Run) -> None:
        rows = summary(run.scores)
        for judge, part in rows[rows["direction"] != ALL].groupby("judge", sort=False):
            name = "mqm" if len(run.judges) == 1 else f"mqm_{judge}"
            self.lower.add(name)
            self.join(
                [
                    {str(k): v for k, v in row.items()}
                    for row in part[[*KEYS, "mqm"]].rename(columns={"mqm": name}).to_dict("records")
                ],
                "the run",
            )

    def by_direction(self, metric: str, mode: str) -> pd.DataFrame:
        """Systems × directions."""
        rows = self.frame[self.frame["mode"] == mode]
        return (
            rows.pivot(index="system", columns="direction", values=metric).dropna(how="all").dropna(axis=1, how="all")
        )

    def average(self, metric: str, mode: str) -> "pd.Series[float]":
        """The mean over directions, for the systems that have them all."""
        return self.by_direction(metric, mode).dropna().mean(axis=1)

    def sign(self, metric: str) -> int:
        return -1 if metric in self.lower else 1

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [{str(k): None if pd.isna(v) else v for k, v in row.items()} for row in self.frame.to_dict("records")]


def board_of(corpora: Sequence[Corpus]) -> Board:
    frame = pd.DataFrame([corpus.row for corpus in corpora])
    empty = [name for name in frame if frame[name].isna().all()]
    return Board(frame.astype(dict.fromkeys(empty, float)))


def bootstrap_clusters(corpora: Sequence[Corpus], seed: int = 0) -> dict[tuple[str, str, str], dict[str, int]]:
    """Rank clusters by paired bootstrap over segments, for each system, mode and direction, by metric."""
    groups: dict[tuple[str, str], list[Corpus]] = {}
    for corpus in corpora:
        groups.setdefault((corpus.row["mode"], corpus.row["direction"]), []).append(corpus)
    found: dict[tuple[str, str, str], dict[str, int]] = {}
    for (mode, direction), group in groups.items():
        docs = [document.doc for document in max((corpus.documents for corpus in group), key=len)]
        group = [corpus for corpus in group if [document.doc for document in corpus.documents] == docs]
        quality = group[0].quality
        for metric, kind, score in (
            ("bleu", "quality", lambda sums, quality=quality: quality.bleu(sums.tolist())),
            ("chrf", "quality", lambda sums, quality=quality: quality.chrf(sums.tolist())),
            ("proper_term_accuracy", "proper", _share),
        ):
            if (
                any(corpus.row[metric] is None for corpus in group)
                or len({c.statistics[kind].shape for c in group}) > 1
            ):
                continue
            statistics = np.array([corpus.statistics[kind] for corpus in group])
            # Resampling a few documents would find any difference significant.
            enough = statistics.shape[2] >= 5 and len(group) > 1
            p_values = bootstrap_p(statistics, score, seed) if enough else np.ones((len(group), len(group)))
            for corpus, rank in zip(group, clusters(-np.array([c.row[metric] for c in group]), p_values), strict=True):
                found.setdefault((corpus.row["system"], mode, direction), {})[metric] = rank
    return found


def _share(sums: Array) -> float:
    return float(sums[0] / max(1, sums[1]))
