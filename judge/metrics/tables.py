"""The tables of `judge score`."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import pandas as pd

from judge.metrics.board import METRIC_NAMES, Board, View, metric_name, scale, trade_off
from judge.metrics.corpus import Submission
from judge.stats import ALL, rankings
from judge.stats.agreement import kendall
from judge.stats.resampling import ALPHA
from judge.tables.labels import direction_name, directions_shown, mode_name, modes_in_order
from judge.tables.table import Table, TableColumn, integer, number, text

TABLE_NAMES = ["metrics", "main_results", "pareto", "clusters", "gold_first", "change", "glossary_effect"]
TABLE_NAMES += ["metric_correlations", "mqm_correlations"]
ClusterRanks = Mapping[Submission, Mapping[str, int]]

# An outside metric that stays below this, such as COMET, needs more decimals than one that runs to 100.
_SMALL_METRIC = 10
# Gold, silver and bronze.
_MEDALS_SHOWN = 3
# With fewer, not even the same order gives τ a p-value below 0.05.
MIN_CORRELATED = 5


def _metric_column(board: Board, metric: str, *heads: str) -> TableColumn:
    """With no heads given, it has the metric's name."""
    is_small = metric not in METRIC_NAMES and board.frame[metric].abs().max() < _SMALL_METRIC
    return number(*(heads or [metric_name(metric)]), digits=3 if is_small else 1)


def _section(mode: str, direction: str) -> str:
    return f"{mode_name(mode)}, {direction_name(direction)}"


def _aligner_notes(board: Board) -> list[str]:
    if "aligner" not in board.frame or "consistency_dictionary" not in board.metrics:
        return []
    caveat = ": it leaves out terms that never have a wording of the glossary, so it is not the paper's figure"
    aligners = board.frame["aligner"].dropna().unique()
    return [f"Consistency uses the {each} aligner{caveat if each == 'glossary-only' else ''}." for each in aligners]


def scores_table(board: Board) -> Table:
    """Every metric of every submission, with the best system first in each mode and direction."""
    metrics = board.metrics
    modes = modes_in_order(board.frame["mode"])
    ranked_by = "chrf" if "chrf" in metrics else metrics[0]

    def order(row: Mapping[str, Any]) -> tuple[int, str, float]:
        merit = -math.inf if row[ranked_by] is None else board.sign(ranked_by) * row[ranked_by]
        return modes.index(row["mode"]), row["direction"], -merit

    rows = []
    for row in sorted(board.rows, key=order):
        values = [None if row[metric] is None else row[metric] * scale(metric) for metric in metrics]
        rows.append([_section(row["mode"], row["direction"]), row["system"], *values])
    columns = [text("Mode, direction"), text("System"), *(_metric_column(board, metric) for metric in metrics)]
    lower = [metric_name(metric) for metric in metrics if metric in board.lower]
    notes = [f"Lower is better in {', '.join(lower)}."] if lower else []
    notes += _aligner_notes(board)
    for metric in (each for each in ("bleu", "chrf") if f"{each}_signature" in board.frame):
        notes += [f"{metric_name(metric)}: {each}" for each in board.frame[f"{metric}_signature"].dropna().unique()]
    return Table("metrics", "Scores. Shares are percentages.", columns, rows, notes, sections=True)


def main_table(board: Board, view: View) -> Table:
    """The paper's tables 2 and 3. Term accuracy is against the proper glossary in every mode."""
    modes = modes_in_order(board.frame["mode"])
    directions = directions_shown(board.frame["direction"]) or [ALL]
    columns = [text("System")]
    blocks = []
    metrics_shown = []
    for position, mode in enumerate(modes):
        # As in the paper, the second and the third mode each have one metric fewer.
        wanted = [view.quality, view.terminology, "consistency_frequent"][: max(1, 3 - position)]
        for metric in (each for each in wanted if each and each in board.metrics):
            scores = board.by_direction(metric, mode)
            scores[ALL] = board.average(metric, mode)
            blocks.append(scores.reindex(columns=directions) * scale(metric))
            metrics_shown.append(metric)
            head = metric_name(metric) if len(modes) == 1 else f"{mode_name(mode)}, {metric_name(metric)}"
            columns += [_metric_column(board, metric, head, direction_name(each)) for each in directions]
    joined = pd.concat(blocks, axis="columns", ignore_index=True)
    best_first = joined.sort_values(joined.columns[0], ascending=metrics_shown[0] in board.lower)
    return Table("main_results", "Main results.", columns, list(best_first.itertuples()), _aligner_notes(board))


def ranking_tables(board: Board, view: View) -> list[Table]:
    """All those that the scores allow."""
    tables = [_pareto_table(board, view), _correlation_table(board, view), _gold_first_table(board, view)]
    if view.conditions:
        tables.append(_change_table(board, view.ranked, *view.conditions))
    return [table for table in tables if table is not None]


def _pareto_table(board: Board, view: View) -> Table | None:
    points = trade_off(board, view)
    if points.empty:
        return None
    axes = [_metric_column(board, metric) for metric in view.axes]
    columns = [text("System"), *axes, integer("Pareto rank")]
    caption = f"Pareto ranks in the {mode_name(view.mode)} mode, on the means over directions. Rank 1 is the frontier."
    return Table("pareto", caption, columns, list(points.itertuples()))


def cluster_table(clusters: ClusterRanks) -> Table | None:
    if not clusters:
        return None
    metrics = list(dict.fromkeys(metric for ranks in clusters.values() for metric in ranks))
    rows = []
    for (system, mode, direction), ranks in clusters.items():
        rows.append([_section(mode, direction), system, *(ranks.get(metric) for metric in metrics)])
    columns = [text("Mode, direction"), text("System"), *(integer(metric_name(metric)) for metric in metrics)]
    caption = f"Rank clusters at p < {ALPHA}, by sacrebleu's paired bootstrap, and for term accuracy by sign flips."
    return Table("clusters", caption, columns, rows, sections=True)


def _correlation_table(board: Board, view: View) -> Table | None:
    merits = pd.DataFrame({metric: board.average(metric, view.mode) * board.sign(metric) for metric in board.metrics})
    rows = []
    for metric, other in combinations(merits.columns, 2):
        both = merits[[metric, other]].dropna()
        if len(both) >= MIN_CORRELATED and (result := kendall(both[metric].tolist(), both[other].tolist())):
            rows.append([metric_name(metric), metric_name(other), len(both), result.tau, result.p])
    if not rows:
        return None
    columns = [text("Metric"), text("Other"), integer("Systems"), number("τ", digits=2), number("p", digits=4)]
    caption = (
        f"Kendall's τ between metrics over systems in the {mode_name(view.mode)} mode. "
        "Positive is agreement on which is better."
    )
    return Table("metric_correlations", caption, columns, rows)


def _gold_first_table(board: Board, view: View) -> Table | None:
    """Medals need several directions to be counted over, and enough systems for a tenth. Else it is only on request."""
    merits = [board.by_direction(metric, view.mode) * board.sign(metric) for metric in view.ranked]
    if not merits or any(len(each) < 2 for each in merits):
        return None
    has_medals = all((each.count() >= rankings.MEDAL_KINDS).sum() > 1 for each in merits)
    if not (has_medals or view.wants_ranking):
        return None
    frame = pd.DataFrame({"directions": merits[0].count(axis="columns")})
    columns = [text("System"), integer("Directions")]
    for position, metric in enumerate(view.ranked):
        standings = rankings.gold_first(merits[position])
        frame[f"rank {position}"] = standings["rank"]
        columns.append(integer(metric_name(metric), "Rank"))
        if has_medals:
            frame[f"medals {position}"] = standings["medals"].map(lambda won: ", ".join(map(str, won[:_MEDALS_SHOWN])))
            columns.append(text(metric_name(metric), "Medals"))
    first_ranks, last_ranks = frame["rank 0"], frame[f"rank {len(view.ranked) - 1}"]
    frame["overall"] = rankings.mean_rank(first_ranks, last_ranks)
    frame["gap"] = (first_ranks - last_ranks).abs()
    columns += [integer("Overall"), integer("Rank gap")]
    medals = " Medals count the directions in which a system is in the first, second and third tenth." * has_medals
    caption = (
        f"Gold-first ranking in the {mode_name(view.mode)} mode.{medals} Overall ranks the mean of the metrics' ranks."
    )
    return Table("gold_first", caption, columns, list(frame.sort_values("overall").itertuples()))


def _change_table(board: Board, metrics: Sequence[str], before: str, after: str) -> Table:
    rows = []
    for metric in metrics:
        then, now = board.by_direction(metric, before).align(board.by_direction(metric, after))
        means = [
            each.where(then.notna() & now.notna()).mean(axis="columns") * board.sign(metric) for each in (then, now)
        ]
        changes = rankings.changes(*means)
        # They are of scores turned so that higher is better. This turns them back.
        changes[["before", "after", "gain"]] *= board.sign(metric) * scale(metric)
        rows += [[metric_name(metric), *row] for row in changes.itertuples()]
    before, after = mode_name(before), mode_name(after)
    columns = [text("Metric"), text("System")]
    columns += [number("Score", head, digits=2) for head in (before, after, "Change")]
    columns += [integer("Rank", head) for head in (before, after, "Places gained")]
    caption = f"The change from {before} to {after}, over the directions that a system has in both."
    return Table("change", caption, columns, rows, sections=True)
