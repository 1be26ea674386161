"""Which metrics and modes `judge score` ranks by, and where the systems stand on its two axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from judge.metrics.board import Board
from judge.problems import InputError
from judge.results.labels import SHARE_NAMES, modes_in_order, scale
from judge.stats.rankings import pareto_ranks

_TERMINOLOGY_METRICS = ("proper_term_accuracy", "exact_match")
_MAX_RANKED_METRICS = 2


@dataclass(frozen=True, slots=True)
class Conditions:
    """Two modes whose scores are compared."""

    before: str
    after: str


@dataclass(frozen=True, slots=True)
class View:
    """`quality` and `terminology` are the axes of the trade-off. Systems are ranked in `mode`, by `ranked`."""

    quality: str | None
    terminology: str | None
    mode: str
    conditions: Conditions | None
    ranked: Sequence[str]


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
    quality = _chosen_metric(board, quality, quality_metrics)
    terminology = _chosen_metric(board, terminology, terminology_metrics)
    compared = _conditions(conditions, modes)
    if rank_by:
        ranked = _named_metrics(board, rank_by)
    else:
        candidates = [name for name in (quality, terminology, *quality_metrics) if name is not None]
        ranked = list(dict.fromkeys(candidates))[:_MAX_RANKED_METRICS]
    return View(quality, terminology, modes[0], compared, ranked)


def _chosen_metric(board: Board, named: str | None, defaults: Sequence[str]) -> str | None:
    if named:
        return board.known(named)
    return defaults[0] if defaults else None


def _named_metrics(board: Board, rank_by: str) -> list[str]:
    metrics = [board.known(name.strip()) for name in rank_by.split(",")]
    if len(metrics) > _MAX_RANKED_METRICS:
        raise InputError(f"--rank-by {rank_by}: name one metric or two.")
    return metrics


def _conditions(named: str | None, modes: Sequence[str]) -> Conditions | None:
    """By default from the last mode to the first. None if they are one and the same."""
    names = [name.strip() for name in named.split(",")] if named else [modes[-1], modes[0]]
    if len(names) != 2 or not set(names) <= set(modes):
        raise InputError(f"--conditions {named}: name two of the modes ({', '.join(modes)}), as BEFORE,AFTER.")
    before, after = names
    return None if before == after else Conditions(before, after)


@dataclass(frozen=True, slots=True)
class ParetoPoint:
    """A system's means over the directions, scaled as they are shown."""

    system: str
    quality: float
    terminology: float
    rank: int


@dataclass(frozen=True, slots=True)
class TradeOff:
    """`points` has the systems that have every direction: by Pareto rank, then by quality."""

    quality_metric: str
    terminology_metric: str
    points: Sequence[ParetoPoint]


def trade_off(board: Board, view: View) -> TradeOff | None:
    """None unless the view has two axes."""
    if not view.quality or not view.terminology or view.quality == view.terminology:
        return None
    axes = (view.quality, view.terminology)
    means = pd.DataFrame({metric: board.average(metric, view.mode) * scale(metric) for metric in axes}).dropna()
    ranks = pareto_ranks(means * [board.sign(metric) for metric in axes])
    points = [
        ParetoPoint(system, quality, terminology, int(ranks[system]))
        for system, quality, terminology in means.itertuples()
    ]
    quality_sign = board.sign(view.quality)
    points.sort(key=lambda point: (point.rank, -quality_sign * point.quality))
    return TradeOff(view.quality, view.terminology, points)
