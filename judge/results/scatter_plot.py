"""The plot of `judge compare`: for each two judges, one's score of each document against the other's."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from judge.display_names import DisplayNames
from judge.mqm import BEST_QUALITY, Measure
from judge.results.comparison import Comparison
from judge.results.document_scores import DocumentScore, document_scores
from judge.results.judge_pairs import JudgeAgreement
from judge.stats.grouping import grouped
from judge.tables.figures import MAX_SYSTEMS, SMALL_FONT_SIZE, WIDTH, new_figure, series, short
from judge.tables.labels import MEASURE_NAMES

_MAX_PANELS_ACROSS = 3
_LEGEND_COLUMNS = 3
# In inches.
_MAX_PANEL_SIDE = 3.6
_LEGEND_ROW_HEIGHT = 0.16
_TITLE_HEIGHT = 0.35
# In MQM points. The axes start below 0, so that perfect documents do not lie on the frame.
_AXIS_START = -1
_MIN_AXIS_END = 10.0
_END_MARGIN = 1.1
_QUALITY_AXIS_END = BEST_QUALITY + 2
# A few runaway documents would squeeze all others into a corner, so a longer axis is logarithmic.
_MAX_LINEAR_AXIS = 300
_LOGARITHMIC_FROM = 10
_LOGARITHMIC_TICKS = (0, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000)


def scatter_plot(comparison: Comparison) -> Figure:
    documents = document_scores(comparison.run)
    by_system = grouped(documents, lambda each: each.system)
    marks_systems = 1 < len(by_system) <= MAX_SYSTEMS
    groups = [by_system[system] for system in sorted(by_system)] if marks_systems else [documents]

    panels_across = min(_MAX_PANELS_ACROSS, len(comparison.agreements))
    panels_down = math.ceil(len(comparison.agreements) / panels_across)
    side = min(_MAX_PANEL_SIDE, WIDTH / panels_across)
    legend_rows = math.ceil(len(groups) / _LEGEND_COLUMNS)
    figure = new_figure((side + _TITLE_HEIGHT) * panels_down + (legend_rows + 1) * _LEGEND_ROW_HEIGHT)
    names = comparison.run.names
    for number, pair in enumerate(comparison.agreements, 1):
        panel = figure.add_subplot(panels_down, panels_across, number)
        _draw_points(panel, pair, groups)
        _draw_frame(panel, pair, names, documents)
    if marks_systems:
        handles = figure.axes[0].get_lines()[: len(groups)]
        labels = [short(names.system(system)) for system in sorted(by_system)]
        figure.legend(handles, labels, loc="outside lower center", ncols=_LEGEND_COLUMNS, fontsize=SMALL_FONT_SIZE)
    return figure


def _scores(documents: Sequence[DocumentScore], judge: str) -> list[float]:
    """A comparison has the same documents in the same order for every judge."""
    return [each.result for each in documents if each.judge == judge]


def _draw_points(panel: Axes, pair: JudgeAgreement, groups: Sequence[Sequence[DocumentScore]]) -> None:
    for index, documents in enumerate(groups):
        look = series(index)
        panel.plot(
            _scores(documents, pair.judge),
            _scores(documents, pair.other),
            look.marker,
            color=look.colour,
            markersize=3,
            markerfacecolor="none",
            markeredgewidth=0.6,
        )


def _draw_frame(panel: Axes, pair: JudgeAgreement, names: DisplayNames, documents: Sequence[DocumentScore]) -> None:
    """Judges with the same kind of result share a scale, and agree on its diagonal."""
    x_scores, y_scores = _scores(documents, pair.judge), _scores(documents, pair.other)
    x_label, y_label = short(names.judge(pair.judge)), short(names.judge(pair.other))
    if pair.result == pair.other_result:
        x_end = y_end = _axis_end(pair.result, x_scores + y_scores)
        panel.plot([0, x_end], [0, y_end], color="#888888", linewidth=0.6, linestyle="--")
        subject = "Quality" if pair.result == "quality" else "MQM"
    else:
        x_end, y_end = _axis_end(pair.result, x_scores), _axis_end(pair.other_result, y_scores)
        x_label += f"\n{MEASURE_NAMES[pair.result]}"
        y_label += f"\n{MEASURE_NAMES[pair.other_result]}"
        subject = "Score"
    if x_end > _MAX_LINEAR_AXIS:
        panel.set_xscale("symlog", linthresh=_LOGARITHMIC_FROM, linscale=0.5)
        panel.set_xticks(*_logarithmic_ticks(x_end))
    if y_end > _MAX_LINEAR_AXIS:
        panel.set_yscale("symlog", linthresh=_LOGARITHMIC_FROM, linscale=0.5)
        panel.set_yticks(*_logarithmic_ticks(y_end))
    panel.set(xlim=(_AXIS_START, x_end), ylim=(_AXIS_START, y_end), xlabel=x_label, ylabel=y_label)
    # Against MQM, the best quality is at the origin too, so that the points rise where the correlation is positive.
    if subject == "Score":
        (panel.xaxis if pair.result == "quality" else panel.yaxis).set_inverted(True)
    panel.set_box_aspect(1)
    panel.set_title(f"{subject} of each document\n{_correlation(pair)}")


def _axis_end(measure: Measure, scores: Sequence[float]) -> float:
    return _QUALITY_AXIS_END if measure == "quality" else max(_MIN_AXIS_END, max(scores) * _END_MARGIN)


def _logarithmic_ticks(axis_end: float) -> tuple[list[int], list[str]]:
    ticks = [tick for tick in _LOGARITHMIC_TICKS if tick <= axis_end]
    return ticks, [f"{tick:,}" for tick in ticks]


def _correlation(pair: JudgeAgreement) -> str:
    if pair.document_pearson is None or pair.document_kendall is None:
        return f"r is undefined, n = {pair.documents:,}"
    return f"r = {pair.document_pearson:z.2f}, τ = {pair.document_kendall:z.2f}, n = {pair.documents:,}"
