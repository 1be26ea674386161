"""All metrics of all systems in one frame, with MQM and outside scores joined in."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from judge.metrics.corpus import Corpus
from judge.problems import InputError
from judge.readers.files import label
from judge.results.document_scores import document_scores
from judge.results.systems import system_scores
from judge.runs.run import Run
from judge.stats import ALL
from judge.stats.grouping import grouped
from judge.stats.resampling import MIN_DOCUMENTS, Array, bootstrap_p, clusters

log = logging.getLogger(__name__)

KEYS = ["system", "mode", "direction"]
_DEFAULT_KEYS = {"mode": "default", "direction": ALL}


@dataclass(frozen=True, slots=True)
class Submission:
    """One system's output in one mode and direction."""

    system: str
    mode: str
    direction: str


@dataclass(frozen=True, slots=True)
class BoardEntry:
    """`values` has each metric, and notes such as a metric's signature. What is missing is None."""

    submission: Submission
    values: Mapping[str, Any]


ClusterRanks = Mapping[Submission, Mapping[str, int]]
"""Each submission's rank, by metric."""


@dataclass(slots=True)
class Board:
    """`frame` has a row for each submission. `lower` names the metrics where lower is better."""

    frame: pd.DataFrame
    lower: set[str] = field(default_factory=set)

    @property
    def metrics(self) -> list[str]:
        """Those that at least one submission has."""
        values = self.frame.drop(columns=[*KEYS, "documents"], errors="ignore")
        numbers = values.select_dtypes("number")
        return [str(name) for name in numbers if numbers[name].notna().any()]

    @property
    def entries(self) -> list[BoardEntry]:
        entries = []
        for row in self.frame.to_dict("records"):
            submission = Submission(row.pop("system"), row.pop("mode"), row.pop("direction"))
            values = {str(name): None if pd.isna(value) else value for name, value in row.items()}
            entries.append(BoardEntry(submission, values))
        return entries

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The entries as rows for JSON or CSV."""
        return [{**asdict(entry.submission), **entry.values} for entry in self.entries]

    def known(self, metric: str) -> str:
        """The board's name for a metric that a user named, in any case. Raises `InputError` if there is none."""
        metrics = self.metrics
        for name in metrics:
            if label(name) == label(metric):
                return name
        raise InputError(f"There is no metric {metric!r} (found: {', '.join(metrics)}).")

    def sign(self, metric: str) -> int:
        """The factor that makes higher better."""
        return -1 if metric in self.lower else 1

    def by_direction(self, metric: str, mode: str) -> pd.DataFrame:
        """Systems × directions, without those that have no score at all."""
        in_mode = self.frame[self.frame["mode"] == mode]
        scores = in_mode.pivot(index="system", columns="direction", values=metric)
        return scores.dropna(axis="index", how="all").dropna(axis="columns", how="all")

    def average(self, metric: str, mode: str) -> "pd.Series[float]":
        """The mean over directions, for the systems that have them all."""
        return self.by_direction(metric, mode).dropna().mean(axis="columns")

    def join(self, rows: Sequence[dict[str, Any]], place: object) -> None:
        """Add scores from `place`. Rows that lack a mode or a direction fit only where the board has just one."""
        incoming = self._with_keys(pd.DataFrame(rows), place)
        if self.frame.empty:
            self.frame = incoming.reset_index()
            return
        present = self.frame.set_index(KEYS)
        new_systems = set(incoming.index.unique("system")) - set(present.index.unique("system"))
        if new_systems:
            log.warning("%s: these systems have no other scores: %s.", place, ", ".join(sorted(new_systems)))
        shared = present.index.intersection(incoming.index)
        for metric in incoming.columns.intersection(present.columns):
            scored_twice = present[metric].loc[shared].notna() & incoming[metric].loc[shared].notna()
            if scored_twice.any():
                raise InputError(
                    f"{place}: {metric} is scored already. Rename the column, or give the rows another mode."
                )
        self.frame = present.combine_first(incoming).reset_index()

    def _with_keys(self, incoming: pd.DataFrame, place: object) -> pd.DataFrame:
        """The scores, indexed by system, mode and direction as the board names them."""
        if incoming.empty:
            raise InputError(f"{place}: has no scores.")
        for key, default in _DEFAULT_KEYS.items():
            if key in incoming:
                continue
            choices = [default] if self.frame.empty else list(self.frame[key].unique())
            if len(choices) > 1:
                raise InputError(f"{place}: needs a {key} column, as the input has {', '.join(choices)}.")
            incoming[key] = choices[0]
        if not self.frame.empty:
            spellings = {_bare_direction(each): each for each in self.frame["direction"]}
            incoming["direction"] = [spellings.get(_bare_direction(each), each) for each in incoming["direction"]]
        return incoming.set_index(KEYS).astype(float)

    def join_mqm(self, run: Run) -> None:
        """Add each judge's mean MQM scores as a metric."""
        scores = [each for each in system_scores(document_scores(run)) if each.direction != ALL]
        for judge, of_judge in grouped(scores, lambda each: each.judge).items():
            measure = run.measure(judge)
            metric = measure if len(run.judges) == 1 else f"{measure}_{judge}"
            if measure == "mqm":
                self.lower.add(metric)
            rows = [
                {"system": each.system, "mode": each.mode, "direction": each.direction, metric: each.result}
                for each in of_judge
            ]
            self.join(rows, "the run")


def _bare_direction(direction: str) -> str:
    """Without case and separators: mt-metrics-eval's `en-pt_BR` means our `en_pt-BR`."""
    return label(direction).replace(" ", "")


def board_of(corpora: Sequence[Corpus]) -> Board:
    frame = pd.DataFrame([corpus.row for corpus in corpora])
    # A column of None alone would not be numeric, and so could not be joined with scores.
    empty_columns = [name for name in frame if frame[name].isna().all()]
    return Board(frame.astype(dict.fromkeys(empty_columns, float)))


@dataclass(frozen=True, slots=True)
class _ResampledMetric:
    """`statistics` names the corpus's counts, and `score` makes the metric from their sums."""

    name: str
    statistics: str
    score: Callable[[Array], float]


def bootstrap_clusters(corpora: Sequence[Corpus], seed: int = 0) -> ClusterRanks:
    """Rank clusters within each mode and direction, by paired bootstrap over segments."""
    ranks: dict[Submission, dict[str, int]] = {}
    for entered in grouped(corpora, lambda corpus: (corpus.row["mode"], corpus.row["direction"])).values():
        all_docs = max(map(_docs, entered), key=len)
        complete = [corpus for corpus in entered if _docs(corpus) == all_docs]
        for metric in _resampled_metrics(complete[0]):
            for submission, rank in _cluster_ranks(complete, metric, seed).items():
                ranks.setdefault(submission, {})[metric.name] = rank
    return ranks


def _docs(corpus: Corpus) -> list[str]:
    return [document.doc for document in corpus.documents]


def _resampled_metrics(corpus: Corpus) -> list[_ResampledMetric]:
    return [
        _ResampledMetric("bleu", "quality", lambda sums: corpus.quality.bleu(sums.tolist())),
        _ResampledMetric("chrf", "quality", lambda sums: corpus.quality.chrf(sums.tolist())),
        _ResampledMetric("proper_term_accuracy", "proper", _term_accuracy),
    ]


def _term_accuracy(sums: Array) -> float:
    earned, counted = sums
    return float(earned / max(1, counted))


def _cluster_ranks(corpora: Sequence[Corpus], metric: _ResampledMetric, seed: int) -> dict[Submission, int]:
    """Empty unless all corpora have the metric, over equally many segments."""
    scores = [corpus.row[metric.name] for corpus in corpora]
    if None in scores:
        return {}
    counts = [corpus.statistics[metric.statistics] for corpus in corpora]
    if len({each.shape for each in counts}) > 1:
        return {}
    statistics = np.array(counts)
    systems, _, segments = statistics.shape
    if systems > 1 and segments >= MIN_DOCUMENTS:
        p_values = bootstrap_p(statistics, metric.score, seed)
    else:
        p_values = np.ones((systems, systems))
    submissions = [Submission(*(corpus.row[key] for key in KEYS)) for corpus in corpora]
    return dict(zip(submissions, clusters(-np.array(scores), p_values), strict=True))
