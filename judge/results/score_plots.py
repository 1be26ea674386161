"""Plots of scores: each system's mean with its interval, and one judge's score of each document against another's."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from judge.display_names import DisplayNames
from judge.grouping import grouped
from judge.mqm import BEST_QUALITY
from judge.results.comparison import Comparison, JudgeAgreement
from judge.results.results import Results
from judge.results.scores import document_scores
from judge.stats import ALL
from judge.stats.interval import Interval
from judge.tables.figures import MAX_SYSTEMS, SMALL_FONT_SIZE, WIDTH, dot_place, dot_plot, new_figure, series, short
from judge.tables.labels import MEASURE_NAMES, mode_name

# Keeps the last marker off the edge.
_END_MARGIN = 1.05
_ROOM_PAST_MEDIAN = 2
_MIN_AXIS_END = 10.0
_COLUMNS = 3
# In inches.
_MAX_PANEL_SIDE = 3.6
_LEGEND_ROW_HEIGHT = 0.16
_TITLE_HEIGHT = 0.35
# A few runaway documents would squeeze all others into a corner, so a longer axis is logarithmic.
_MAX_LINEAR_AXIS = 300


def ranking_plot(results: Results) -> Figure:
    """A panel for each judge and a marker for each mode. Some system must have a score."""
    systems = results.systems[:MAX_SYSTEMS]

    def means(judge: str, mode: str) -> list[Interval]:
        return [score.interval if (score := results.score(judge, mode, each)) else Interval() for each in systems]

    caption = results.result_caption("MQM for each document (lower is better).", "Quality (higher is better).")
    caption = caption.removesuffix(".") + ", with 95% intervals" * results.has_intervals
    caption += "; a bar marks the median" * any(each.documents > 2 for each in results.scores)
    caption += f"; the best {len(systems)} systems" * (len(systems) < len(results.systems))
    panels = {
        results.names.judge(judge): {mode_name(mode): means(judge, mode) for mode in results.modes}
        for judge in results.judges
    }
    figure = dot_plot(list(map(results.names.system, systems)), panels, caption)
    for panel, judge in zip(figure.axes, results.judges, strict=True):
        _add_medians(panel, results, judge, systems)
    return figure


def _add_medians(panel: Axes, results: Results, judge: str, systems: Sequence[str]) -> None:
    """The axis ends short of a mean that an outlier has lifted, which is then given as a number."""
    scores = [
        each for each in results.scores if (each.judge, each.direction) == (judge, ALL) and each.system in systems
    ]
    reached = [
        _ROOM_PAST_MEDIAN * each.median if each.outliers else max(each.result, each.interval.high, each.median)
        for each in scores
    ]
    end = max([1, *reached])
    panel.set_xlim(0, end * _END_MARGIN)
    for score in scores:
        index = results.modes.index(score.mode)
        place = dot_place(systems.index(score.system), index, len(results.modes))
        if score.documents > 2:
            panel.plot(score.median, place, "|", color=series(index).colour, markersize=7)
        if score.result > end:
            panel.text(end, place, f"{score.result:,.0f} →", size=SMALL_FONT_SIZE, ha="right", va="bottom")
    for system in set(systems) - {each.system for each in scores}:
        panel.text(end / 2, systems.index(system), "no overall score", ha="center", va="center", style="italic")


def scatter_plot(comparison: Comparison) -> Figure:
    """A comparison has the same documents in the same order for every judge."""
    documents, names = document_scores(comparison.run), comparison.run.names
    by_system = grouped(sorted(documents, key=lambda each: each.system), lambda each: names.system(each.system))
    groups = by_system if 1 < len(by_system) <= MAX_SYSTEMS else {"": documents}
    across = min(_COLUMNS, len(comparison.agreements))
    down = math.ceil(len(comparison.agreements) / across)
    legend_height = (math.ceil(len(groups) / _COLUMNS) + 1) * _LEGEND_ROW_HEIGHT
    figure = new_figure((min(_MAX_PANEL_SIDE, WIDTH / across) + _TITLE_HEIGHT) * down + legend_height)
    for number, pair in enumerate(comparison.agreements, 1):
        panel = figure.add_subplot(down, across, number)
        for index, own in enumerate(groups.values()):
            x, y = ([each.result for each in own if each.judge == judge] for judge in (pair.judge, pair.other))
            panel.plot(x, y, series(index).marker, color=series(index).colour, ms=3, fillstyle="none", mew=0.6)
        _draw_frame(panel, pair, names)
    if len(groups) > 1:
        handles = figure.axes[0].get_lines()[: len(groups)]
        figure.legend(handles, map(short, groups), loc="outside lower center", ncols=_COLUMNS, fontsize=SMALL_FONT_SIZE)
    return figure


def _draw_frame(panel: Axes, pair: JudgeAgreement, names: DisplayNames) -> None:
    """Judges with the same kind of result share a scale, and agree on its diagonal."""
    is_mixed = pair.result != pair.other_result
    highest = panel.dataLim.max if is_mixed else [max(panel.dataLim.max)] * 2
    sides = (("x", pair.judge, pair.result), ("y", pair.other, pair.other_result))
    for (axis, judge, measure), most in zip(sides, highest, strict=True):
        end = _END_MARGIN * (BEST_QUALITY if measure == "quality" else max(_MIN_AXIS_END, most))
        if end > _MAX_LINEAR_AXIS:
            getattr(panel, f"set_{axis}scale")("symlog", linthresh=_MIN_AXIS_END, linscale=0.5)
            getattr(panel, f"{axis}axis").set_major_formatter("{x:,.0f}")
        # Perfect documents should not lie on the frame. Against MQM the best quality is at the origin too, so that the
        # points rise where the correlation is positive.
        limits = (end, -1) if is_mixed and measure == "quality" else (-1, end)
        label = short(names.judge(judge)) + f"\n{MEASURE_NAMES[measure]}" * is_mixed
        panel.set(**{f"{axis}lim": limits, f"{axis}label": label})
    if not is_mixed:
        panel.plot([0, end], [0, end], color="#888888", linewidth=0.6, linestyle="--")
    subject = "Score" if is_mixed else "Quality" if pair.result == "quality" else "MQM"
    r, tau = pair.document_pearson, pair.document_kendall
    correlation = "r is undefined" if r is None or tau is None else f"r = {r:z.2f}, τ = {tau:z.2f}"
    panel.set(box_aspect=1, title=f"{subject} of each document\n{correlation}, n = {pair.documents:,}")
