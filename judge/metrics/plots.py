"""The plots of `judge score`: the trade-off with its frontier, and the effect of the mode."""

from collections.abc import Sequence
from typing import cast

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from judge.metrics.board import Board, View, metric_name, scale, trade_off
from judge.tables.figures import POINTS_PER_INCH, SMALL_FONT_SIZE, SeriesStyle, fix_layout, new_figure, series, short
from judge.tables.labels import mode_name, modes_in_order

# Each Pareto rank's label, look and line. Further ranks are of little interest, and share one grey marker.
_RANK_STYLES = (
    ("frontier", series(0), "--"),
    ("rank 2", series(1), ""),
    ("rank 3", series(2), ""),
    ("lower ranks", SeriesStyle("#999999", "x"), ""),
)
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
# Each mode's marker is smaller than the last, so that all show where they coincide.
_MARKER_SHRINK = 0.5
# Where a name can stand, the most readable first: its offset from the marker in points, to the right and up.
_NAME_OFFSETS = ((5, 0), (-5, 0), (0, 5), (0, -5), (5, 4), (-5, 4), (5, -4), (-5, -4))


def _axis_label(metric: str) -> str:
    return metric_name(metric) if scale(metric) == 1 else f"{metric_name(metric)} (%)"


def trade_off_plot(board: Board, view: View) -> Figure | None:
    """Quality against terminology. None if no system has both."""
    points = trade_off(board, view)
    if points.empty:
        return None
    outliers = _outliers(points)
    points = points.drop(outliers)
    figure = new_figure(_TALL_TRADE_OFF_HEIGHT if len(points) > _FEW_SYSTEMS else _TRADE_OFF_HEIGHT)
    panel = figure.subplots()
    for rank, of_rank in points.groupby(points["rank"].clip(upper=len(_RANK_STYLES))):
        label, look, line = _RANK_STYLES[cast(int, rank) - 1]
        coordinates = of_rank.sort_values("quality")[["quality", "terminology"]].to_numpy().T
        panel.plot(*coordinates, look.marker + line, color=look.colour, ms=_MARKER_SIZE, lw=0.8, label=label)

    title = f"{mode_name(view.mode)} mode, mean over directions"
    if outliers:
        title += f" (off the scale: {', '.join(map(short, outliers))})"
    quality, terminology = view.axes
    panel.set(title=title, xlabel=metric_name(quality), ylabel=_axis_label(terminology))
    panel.margins(_MARGIN)
    panel.grid()
    figure.legend(loc="outside upper center", ncols=len(_RANK_STYLES))
    # The names can be placed only once the panel is.
    fix_layout(figure)
    _name_points(panel, points)
    return figure


def _outliers(points: pd.DataFrame) -> list[str]:
    """Broken systems, which would squeeze all others into a corner."""
    if len(points) <= _FEW_SYSTEMS:
        return []
    lower_quartile, upper_quartile = points["quality"].quantile([0.25, 0.75])
    distances = (points["quality"] - (lower_quartile + upper_quartile) / 2).abs()
    is_far = distances > _OUTLIER_DISTANCE * (upper_quartile - lower_quartile)
    return list(points.index[is_far & (points["rank"] >= len(_RANK_STYLES))])


def _name_points(panel: Axes, points: pd.DataFrame) -> None:
    """Put each name on the side of its point where it covers least."""
    pixels_per_point = panel.figure.dpi / POINTS_PER_INCH
    centres = panel.transData.transform(points[["quality", "terminology"]].to_numpy())
    taken = [Bbox.from_bounds(x, y, 0, 0).padded(_MARKER_SIZE / 2 * pixels_per_point) for x, y in centres]
    for system, quality, terminology, _ in points.itertuples():
        candidates = [_name_beside(panel, system, (quality, terminology), *offset) for offset in _NAME_OFFSETS]
        best = min(candidates, key=lambda name: _collisions(name.get_window_extent(), taken, panel))
        taken.append(best.get_window_extent().padded(_GAP_BETWEEN_NAMES * pixels_per_point, 0))
        for candidate in candidates:
            if candidate is not best:
                candidate.remove()


def _name_beside(panel: Axes, system: str, point: tuple[float, float], right: int, up: int) -> Annotation:
    return panel.annotate(
        short(system),
        xy=point,
        xytext=(right, up),
        textcoords="offset points",
        ha="left" if right > 0 else "right" if right < 0 else "center",
        va="bottom" if up > 0 else "top" if up < 0 else "center",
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
    metrics = view.axes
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
