"""The plots of `judge score`: the trade-off with its frontier, and the effect of the mode."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from judge.metrics.board import Board
from judge.metrics.score_view import ParetoPoint, View, trade_off
from judge.results.labels import metric_name, mode_name, modes_in_order, scale
from judge.tables.figures import SMALL_FONT_SIZE, SeriesStyle, fix_layout, new_figure, series, short

# Further ranks are of little interest, and share one grey marker.
_RANKS_TOLD_APART = 3
_LOWER_RANKS_STYLE = SeriesStyle("#999999", "x")
# With more systems the plot is taller, and their quartiles are firm enough to tell an outlier by.
_FEW_SYSTEMS = 8
# In interquartile ranges, from the middle of the quartiles.
_OUTLIER_DISTANCE = 4
# Leaves space for the names beside the outermost points.
_MARGIN = 0.12

# Heights in inches.
_TRADE_OFF_HEIGHT = 3.2
_TALL_TRADE_OFF_HEIGHT = 4.2
_FRAME_HEIGHT = 1.0
_SYSTEM_HEIGHT = 0.22
# In points.
_MARKER_SIZE = 5
_GAP_BETWEEN_NAMES = 3
_POINTS_PER_INCH = 72
# Each mode's marker is smaller than the last, so that all show where they coincide.
_MARKER_SHRINK = 0.5


@dataclass(frozen=True, slots=True)
class _LabelSide:
    """Where a name stands: its offset from the marker in points, and its alignment."""

    right: int
    up: int
    horizontal: str
    vertical: str


# The most readable first.
_LABEL_SIDES = (
    _LabelSide(5, 0, "left", "center"),
    _LabelSide(-5, 0, "right", "center"),
    _LabelSide(0, 5, "center", "bottom"),
    _LabelSide(0, -5, "center", "top"),
    _LabelSide(5, 4, "left", "bottom"),
    _LabelSide(-5, 4, "right", "bottom"),
    _LabelSide(5, -4, "left", "top"),
    _LabelSide(-5, -4, "right", "top"),
)


def _axis_label(metric: str) -> str:
    return metric_name(metric) if scale(metric) == 1 else f"{metric_name(metric)} (%)"


def trade_off_plot(board: Board, view: View) -> Figure | None:
    """Quality against terminology. None if no system has both."""
    plane = trade_off(board, view)
    if plane is None or not plane.points:
        return None
    outliers = _outliers(plane.points)
    points = [point for point in plane.points if point not in outliers]
    figure = new_figure(_TALL_TRADE_OFF_HEIGHT if len(points) > _FEW_SYSTEMS else _TRADE_OFF_HEIGHT)
    panel = figure.subplots()
    _draw_ranks(panel, points)

    title = f"{mode_name(view.mode)} mode, mean over directions"
    if outliers:
        title += f" (off the scale: {', '.join(short(point.system) for point in outliers)})"
    panel.set_title(title)
    panel.set_xlabel(metric_name(plane.quality_metric))
    panel.set_ylabel(_axis_label(plane.terminology_metric))
    panel.margins(_MARGIN)
    panel.grid()
    figure.legend(loc="outside upper center", ncols=_RANKS_TOLD_APART + 1)
    # The names can be placed only once the panel is.
    fix_layout(figure)
    _name_points(panel, points)
    return figure


def _outliers(points: Sequence[ParetoPoint]) -> list[ParetoPoint]:
    """Broken systems, which would squeeze all others into a corner."""
    if len(points) <= _FEW_SYSTEMS:
        return []
    lower_quartile, upper_quartile = np.quantile([point.quality for point in points], [0.25, 0.75])
    middle = (lower_quartile + upper_quartile) / 2
    reach = _OUTLIER_DISTANCE * (upper_quartile - lower_quartile)
    return [point for point in points if point.rank > _RANKS_TOLD_APART and abs(point.quality - middle) > reach]


def _draw_ranks(panel: Axes, points: Sequence[ParetoPoint]) -> None:
    frontier = [point for point in points if point.rank == 1]
    _draw_series(panel, frontier, "frontier", series(0), line="--")
    for rank in range(2, _RANKS_TOLD_APART + 1):
        of_rank = [point for point in points if point.rank == rank]
        _draw_series(panel, of_rank, f"rank {rank}", series(rank - 1))
    lower = [point for point in points if point.rank > _RANKS_TOLD_APART]
    _draw_series(panel, lower, "lower ranks", _LOWER_RANKS_STYLE)


def _draw_series(panel: Axes, points: Sequence[ParetoPoint], label: str, look: SeriesStyle, line: str = "") -> None:
    if not points:
        return
    left_to_right = sorted(points, key=lambda point: point.quality)
    panel.plot(
        [point.quality for point in left_to_right],
        [point.terminology for point in left_to_right],
        marker=look.marker,
        markersize=_MARKER_SIZE,
        color=look.colour,
        linestyle=line,
        linewidth=0.8,
        label=label,
    )


def _name_points(panel: Axes, points: Sequence[ParetoPoint]) -> None:
    """Put each name on the side of its point where it covers least."""
    pixels_per_point = panel.figure.dpi / _POINTS_PER_INCH
    centres = panel.transData.transform([(point.quality, point.terminology) for point in points])
    taken = [Bbox.from_bounds(x, y, 0, 0).padded(_MARKER_SIZE / 2 * pixels_per_point) for x, y in centres]
    for point in points:
        candidates = [_name_beside(panel, point, side) for side in _LABEL_SIDES]
        best = min(candidates, key=lambda name: _collisions(name.get_window_extent(), taken, panel))
        taken.append(best.get_window_extent().padded(_GAP_BETWEEN_NAMES * pixels_per_point, 0))
        for candidate in candidates:
            if candidate is not best:
                candidate.remove()


def _name_beside(panel: Axes, point: ParetoPoint, side: _LabelSide) -> Annotation:
    return panel.annotate(
        short(point.system),
        xy=(point.quality, point.terminology),
        xytext=(side.right, side.up),
        textcoords="offset points",
        ha=side.horizontal,
        va=side.vertical,
        size=SMALL_FONT_SIZE,
        in_layout=False,
    )


def _collisions(box: Bbox, taken: Sequence[Bbox], panel: Axes) -> int:
    """Leaving the panel counts as one."""
    overlaps = box.count_overlaps(taken)
    sticks_out = box.x0 < panel.bbox.x0 or box.x1 > panel.bbox.x1
    return overlaps + 1 if sticks_out else overlaps


def mode_plot(board: Board, view: View) -> Figure | None:
    """The paper's figure 3, with a panel for quality and one for terminology. None without two modes."""
    modes = modes_in_order(board.frame["mode"])
    metrics = [metric for metric in (view.quality, view.terminology) if metric]
    if len(modes) < 2 or not metrics:
        return None
    best_first = board.average(metrics[0], view.mode).sort_values(ascending=metrics[0] in board.lower)
    systems = list(best_first.index)
    if not systems:
        return None
    figure = new_figure(_FRAME_HEIGHT + _SYSTEM_HEIGHT * len(systems))
    (panels,) = figure.subplots(1, len(metrics), sharey=True, squeeze=False)
    for panel, metric in zip(panels, metrics, strict=True):
        by_mode = {mode: board.average(metric, mode) * scale(metric) for mode in modes}
        _draw_modes(panel, pd.DataFrame(by_mode).reindex(systems))
        panel.set_xlabel(_axis_label(metric))
    panels[0].set_yticks(range(len(systems)), [short(system) for system in systems])
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(modes))
    return figure


def _draw_modes(panel: Axes, scores: pd.DataFrame) -> None:
    """scores: systems × modes. Each system gets a line from its lowest score to its highest."""
    rows = range(len(scores))
    panel.hlines(rows, scores.min(axis="columns"), scores.max(axis="columns"), "#bbbbbb", linewidth=1)
    for index, mode in enumerate(scores.columns):
        look = series(index)
        size = _MARKER_SIZE - index * _MARKER_SHRINK
        panel.plot(scores[mode], rows, look.marker, color=look.colour, markersize=size, label=mode_name(mode))
    panel.set_ylim(len(scores) - 0.5, -0.5)
    panel.grid(axis="x")
