"""All metrics of all systems in one frame, with MQM and outside scores joined in, and what they are ranked by."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from judge.grouping import grouped
from judge.metrics.corpus import Corpus
from judge.problems import InputError
from judge.readers.files import label
from judge.results.scores import document_scores, system_scores
from judge.runs.run import Run
from judge.stats import ALL
from judge.stats.rankings import pareto_ranks
from judge.tables.labels import modes_in_order

log = logging.getLogger(__name__)

KEYS = ["system", "mode", "direction"]
_DEFAULT_KEYS = {"mode": "default", "direction": ALL}
_TERMINOLOGY_METRICS = ("proper_term_accuracy", "exact_match")
_MAX_RANKED_METRICS = 2
# Of two systems, the scores themselves show whether one is better in both.
_MIN_PARETO_SYSTEMS = 3

SHARE_NAMES = {
    "proper_term_accuracy": "Term acc.",
    "random_term_accuracy": "Random-term acc.",
    "consistency_frequent": "Cons.",
    "consistency_first": "Cons. (first)",
    "consistency_dictionary": "Cons. (dict.)",
    "exact_match": "Exact match",
    "window_overlap_2": "Overlap 2",
    "window_overlap_3": "Overlap 3",
    "one_minus_term": "1 − TERm",
}
"""The metrics that run from 0 to 1."""
METRIC_NAMES = {"bleu": "BLEU", "chrf": "chrF++", "mqm": "MQM"} | SHARE_NAMES


def metric_name(metric: str) -> str:
    return METRIC_NAMES.get(metric, metric.replace("mqm_", "MQM "))


def scale(metric: str) -> int:
    """Shares are shown as percentages, as in the papers."""
    return 100 if metric in SHARE_NAMES else 1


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
    def rows(self) -> list[dict[str, Any]]:
        """For JSON or CSV. What is missing is None."""
        records = self.frame.to_dict("records")
        return [{str(name): None if pd.isna(value) else value for name, value in row.items()} for row in records]

    def known(self, metric: str) -> str:
        """The board's name for a metric that a user named, in any case. Raises `InputError` if there is none."""
        if name := {label(name): name for name in self.metrics}.get(label(metric)):
            return name
        raise InputError(f"There is no metric {metric!r} (found: {', '.join(self.metrics)}).")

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
        # WMT publishes MQM scores negated, and then higher is better.
        self.lower |= {name for name in incoming.columns if _is_mqm(name) and not (incoming[name] < 0).any()}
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
                raise InputError(f"{place}: {metric} is scored already. Rename the column, or give it another mode.")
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
            rows = [
                {key: getattr(each, key) for key in KEYS} | {metric_of_judge(run, judge): each.result}
                for each in of_judge
            ]
            self.join(rows, "the run")


def metric_of_judge(run: Run, judge: str) -> str:
    measure = run.measure(judge)
    return measure if len(run.judges) == 1 else f"{measure}_{judge}"


def _is_mqm(metric: str) -> bool:
    return metric.partition("_")[0] == "mqm"


def _bare_direction(direction: str) -> str:
    """Without case and separators: mt-metrics-eval's `en-pt_BR` means our `en_pt-BR`."""
    return label(direction).replace(" ", "")


def board_of(corpora: Sequence[Corpus]) -> Board:
    frame = pd.DataFrame([corpus.row for corpus in corpora])
    # A column of None alone would not be numeric, and so could not be joined with scores.
    empty_columns = [name for name in frame if frame[name].isna().all()]
    return Board(frame.astype(dict.fromkeys(empty_columns, float)))


@dataclass(frozen=True, slots=True)
class View:
    """`quality` and `terminology` are the axes of the trade-off. Systems are ranked in `mode`, by `ranked`.

    `wants_ranking` is whether the user named those. `conditions` are two modes to compare, before and after.
    """

    quality: str | None
    terminology: str | None
    mode: str
    conditions: tuple[str, str] | None
    ranked: Sequence[str]
    wants_ranking: bool = False

    @property
    def axes(self) -> list[str]:
        return [metric for metric in (self.quality, self.terminology) if metric]


def view_of(
    board: Board, quality: str | None, terminology: str | None, conditions: str | None, rank_by: str | None
) -> View:
    """From the user's choices, with a default for each that is None. Raises `InputError` if one does not fit."""
    metrics = board.metrics
    if not metrics:
        raise InputError("No metric could be computed: the glossary matches nothing, and there is no reference.")
    modes = modes_in_order(board.frame["mode"])
    quality_metrics = [name for name in ("chrf", *metrics) if name in metrics and name not in SHARE_NAMES]
    terminology_metrics = [name for name in _TERMINOLOGY_METRICS if name in metrics]
    quality = board.known(quality) if quality else next(iter(quality_metrics), None)
    terminology = board.known(terminology) if terminology else next(iter(terminology_metrics), None)

    compared = [name.strip() for name in conditions.split(",")] if conditions else [modes[-1], modes[0]]
    if len(compared) != 2 or not set(compared) <= set(modes):
        raise InputError(f"--conditions {conditions}: name two of the modes ({', '.join(modes)}), as BEFORE,AFTER.")
    before, after = compared

    named = [board.known(name.strip()) for name in rank_by.split(",")] if rank_by else []
    if len(named) > _MAX_RANKED_METRICS:
        raise InputError(f"--rank-by {rank_by}: name one metric or two.")
    usual = list(dict.fromkeys(filter(None, (quality, terminology, *quality_metrics))))[:_MAX_RANKED_METRICS]
    return View(
        quality, terminology, modes[0], None if before == after else (before, after), named or usual, bool(named)
    )


def trade_off(board: Board, view: View) -> pd.DataFrame:
    """The systems that have every direction, by Pareto `rank` and then by quality.

    `quality` and `terminology` are their means over the directions, scaled as they are shown. It is empty where there
    is nothing to trade: without two axes on which the systems differ, or with too few systems.
    """
    if not view.quality or not view.terminology or view.quality == view.terminology:
        return pd.DataFrame()
    axes = {"quality": view.quality, "terminology": view.terminology}
    means = {axis: board.average(metric, view.mode) * scale(metric) for axis, metric in axes.items()}
    points = pd.DataFrame(means).dropna()
    if len(points) < _MIN_PARETO_SYSTEMS or points.nunique().min() < 2:
        return pd.DataFrame()
    points["rank"] = pareto_ranks(points * [board.sign(metric) for metric in axes.values()])
    return points.sort_values(["rank", "quality"], ascending=[True, view.quality in board.lower])
