"""The tables of `judge score`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from judge.metrics.board import Board
from judge.problems import InputError
from judge.report.labels import direction_name, directions_shown, mode_name, modes_in_order
from judge.report.table import Column, Table, number, text
from judge.stats import ALL, rankings

_SHARES = {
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
_NAMES = {"bleu": "BLEU", "chrf": "chrF++", "mqm": "MQM"} | _SHARES


def metric_name(metric: str) -> str:
    return _NAMES.get(metric, metric.replace("mqm_", "MQM "))


def scale(metric: str) -> int:
    """Tables show shares as percentages, as the papers do."""
    return 100 if metric in _SHARES else 1


def _column(board: Board, metric: str, *heads: str) -> Column:
    small = metric not in _NAMES and board.frame[metric].abs().max() < 10
    return number(*heads, digits=3 if small else 1)


@dataclass(frozen=True, slots=True)
class View:
    """The two axes of the trade-off, the mode that is ranked, and the two modes that are compared, if any."""

    quality: str | None
    terminology: str | None
    mode: str
    conditions: tuple[str, str] | None
    ranked: Sequence[str]


def view_of(
    board: Board, quality: str | None, terminology: str | None, conditions: str | None, rank_by: str | None
) -> View:
    metrics, modes = board.metrics, modes_in_order(board.frame["mode"])
    if not metrics:
        raise InputError("No metric could be computed: the glossary matches nothing, and there is no reference.")
    terms = [name for name in ("proper_term_accuracy", "exact_match") if name in metrics]
    others = [name for name in ("chrf", *metrics) if name in metrics and name not in _SHARES]
    quality = board.known(quality) if quality else next(iter(others), None)
    terminology = board.known(terminology) if terminology else next(iter(terms), None)
    pair = [name.strip() for name in conditions.split(",")] if conditions else [modes[-1], modes[0]]
    if len(pair) != 2 or not set(pair) <= set(modes):
        raise InputError(f"--conditions {conditions}: name two of the modes ({', '.join(modes)}), as BEFORE,AFTER.")
    default = list(dict.fromkeys(filter(None, (quality, terminology, *others))))[:2]
    ranked = [board.known(name.strip()) for name in rank_by.split(",")] if rank_by else default
    if len(ranked) > 2:
        raise InputError(f"--rank-by {rank_by}: name one metric or two.")
    return View(quality, terminology, modes[0], (pair[0], pair[1]) if pair[0] != pair[1] else None, ranked)


def _aligner_notes(board: Board) -> list[str]:
    aligners = board.frame["aligner"].dropna().unique() if "consistency_frequent" in board.metrics else []
    caveat = ": all wordings outside the glossary count as one, so it is not the paper's figure"
    return [f"Consistency uses the {name} aligner{caveat if name == 'glossary-only' else ''}." for name in aligners]


def scores_table(board: Board) -> Table:
    metrics = board.metrics
    order = {mode: place for place, mode in enumerate(modes_in_order(board.frame["mode"]))}
    ranked = next((name for name in ("chrf", *metrics) if name in metrics), "system")
    rows = sorted(board.rows, key=lambda r: (order[r["mode"]], r["direction"], -board.sign(ranked) * (r[ranked] or 0)))
    cells = [
        [
            f"{mode_name(r['mode'])}, {direction_name(r['direction'])}",
            r["system"],
            *(r[m] and r[m] * scale(m) for m in metrics),
        ]
        for r in rows
    ]
    signatures = [
        f"{metric_name(metric)}: {signature}"
        for metric in ("bleu", "chrf")
        for signature in board.frame.get(f"{metric}_signature", pd.Series()).dropna().unique()
    ]
    columns = [text("Mode, direction"), text("System"), *(_column(board, m, metric_name(m)) for m in metrics)]
    return Table(
        "metrics", "Scores. Shares are percentages.", columns, cells, [*_aligner_notes(board), *signatures], True
    )


def main_table(board: Board, view: View) -> Table:
    """The paper's tables 2 and 3. Term accuracy is against the proper glossary in every mode."""
    modes, directions = modes_in_order(board.frame["mode"]), directions_shown(board.frame["direction"]) or [ALL]
    wanted = [view.quality, view.terminology, "consistency_frequent"]
    blocks = [
        (mode, metric)
        for place, mode in enumerate(modes)
        for metric in wanted[: max(1, 3 - place)]
        if metric and metric in board.metrics
    ]
    parts, columns = [], [text("System")]
    for mode, metric in blocks:
        scores = board.by_direction(metric, mode).assign(**{ALL: board.average(metric, mode)})
        parts.append(scores.reindex(columns=directions) * scale(metric))
        head = metric_name(metric) if len(modes) == 1 else f"{mode_name(mode)}, {metric_name(metric)}"
        columns += [_column(board, metric, head, direction_name(direction)) for direction in directions]
    table = pd.concat(parts, axis=1, ignore_index=True)
    table = table.sort_values(table.columns[0], ascending=blocks[0][1] in board.lower)
    return Table(
        "main_results", "Main results.", columns, table.reset_index().to_numpy().tolist(), _aligner_notes(board)
    )


def pareto(board: Board, view: View) -> pd.DataFrame:
    """The systems that have every direction, with their two averages and their Pareto rank."""
    if not view.quality or not view.terminology or view.quality == view.terminology:
        return pd.DataFrame()
    axes = (view.quality, view.terminology)
    points = pd.DataFrame({metric: board.average(metric, view.mode) * scale(metric) for metric in axes}).dropna()
    points["rank"] = rankings.pareto_ranks(points * [board.sign(metric) for metric in axes])
    return points.sort_values(["rank", view.quality], ascending=[True, view.quality in board.lower])


def ranking_tables(board: Board, view: View, clusters: Mapping[tuple[str, str, str], Mapping[str, int]]) -> list[Table]:
    tables, mode = [], mode_name(view.mode)
    if len(points := pareto(board, view)) > 1:
        columns = [
            text("System"),
            *(_column(board, m, metric_name(m)) for m in points.columns[:2]),
            number("Pareto rank", digits=0),
        ]
        caption = f"Pareto ranks in the {mode} mode, on the means over directions. Rank 1 is the frontier."
        tables.append(Table("pareto", caption, columns, points.reset_index().to_numpy().tolist()))
    if board.frame["system"].nunique() < 2:
        return tables + _change_tables(board, view)
    if clusters:
        metrics = list(dict.fromkeys(metric for found in clusters.values() for metric in found))
        rows = [
            [f"{mode_name(m)}, {direction_name(d)}", s, *map(found.get, metrics)]
            for (s, m, d), found in clusters.items()
        ]
        columns = [text("Mode, direction"), text("System"), *(number(metric_name(m), digits=0) for m in metrics)]
        caption = "Rank clusters by paired bootstrap (1,000 resamples, p < 0.05)."
        tables.append(Table("clusters", caption, columns, rows, sections=True))
    averages = pd.DataFrame({m: board.average(m, view.mode) * board.sign(m) for m in board.metrics})
    if len(taus := rankings.metric_correlations(averages)):
        columns = [
            text("Metric"),
            text("Other"),
            number("Systems", digits=0),
            number("τ", digits=2),
            number("p", digits=3),
        ]
        rows = [[metric_name(one), metric_name(other), *rest] for one, other, *rest in taus.to_numpy().tolist()]
        caption = (
            f"Kendall's τ between metrics over systems in the {mode} mode. Positive is agreement on which is better."
        )
        tables.append(Table("metric_correlations", caption, columns, rows))
    return [*tables, *_gold_first(board, view), *_change_tables(board, view)]


def _gold_first(board: Board, view: View) -> list[Table]:
    scores = [board.by_direction(metric, view.mode) * board.sign(metric) for metric in view.ranked]
    if not scores or any(each.empty for each in scores):
        return []
    table = pd.DataFrame({"directions": scores[0].count(axis=1)})
    columns = [text("System"), number("Directions", digits=0)]
    for metric, each in zip(view.ranked, scores, strict=True):
        found = rankings.gold_first(each)
        table[f"{metric} rank"] = found["rank"]
        table[f"{metric} medals"] = found["medals"].map(lambda medals: ", ".join(map(str, medals[:3])))
        columns += [number(metric_name(metric), "Rank", digits=0), text(metric_name(metric), "Medals")]
    first, last = (table[f"{metric} rank"] for metric in (view.ranked[0], view.ranked[-1]))
    table["overall"], table["gap"] = rankings.mean_rank(first, last), (first - last).abs()
    columns += [number("Overall", digits=0), number("Rank gap", digits=0)]
    caption = (
        f"Gold-first ranking in the {mode_name(view.mode)} mode. Medals count the directions in which a system is in "
        "the first, second and third tenth. Overall ranks the mean of the metrics' ranks."
    )
    return [Table("gold_first", caption, columns, table.sort_values("overall").reset_index().to_numpy().tolist())]


def _change_tables(board: Board, view: View) -> list[Table]:
    if not view.conditions:
        return []
    rows: list[list[object]] = []
    for metric in view.ranked:
        sign = board.sign(metric)
        before, after = (board.by_direction(metric, mode) * sign for mode in view.conditions)
        # Each system's means are over the directions that it has in both conditions.
        both = (before * 0 + after * 0).dropna(how="all")
        change = rankings.change(*((each + both).mean(axis=1) for each in (before, after)))
        change[["before", "after", "change"]] *= sign * scale(metric)
        rows += [[metric_name(metric), *row] for row in change.reset_index().to_numpy().tolist()]
    names = list(map(mode_name, view.conditions))
    columns = [text("Metric"), text("System"), *(number("Score", head, digits=2) for head in (*names, "Change"))]
    columns += [number("Rank", head, digits=0) for head in (*names, "Places gained")]
    return [
        Table(
            "change",
            f"The change from {names[0]} to {names[1]}, over the directions that a system has in both.",
            columns,
            rows,
            sections=True,
        )
    ]
