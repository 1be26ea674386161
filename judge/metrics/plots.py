"""The plots of `judge score`: the trade-off with its frontier, and the effect of the mode."""

from functools import partial
from typing import cast

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from judge.metrics.board import Board, View, metric_name, scale, trade_off
from judge.stats.interval import Interval
from judge.tables.figures import SMALL_FONT_SIZE, SeriesStyle, dot_plot, fix_layout, new_figure, series, short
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

# In inches.
_HEIGHT = 3.2
_TALL_HEIGHT = 4.2
# In points.
_MARKER_SIZE = 5
# Where a name can stand, the most readable first: its offset from the marker in points, and its alignment.
_NAME_PLACES = (
    ((5, 0), "left", "center"),
    ((-5, 0), "right", "center"),
    ((0, 5), "center", "bottom"),
    ((0, -5), "center", "top"),
)


def _axis_label(metric: str) -> str:
    return metric_name(metric) if scale(metric) == 1 else f"{metric_name(metric)} (%)"


def trade_off_plot(board: Board, view: View) -> Figure | None:
    """Quality against terminology. None if no system has both."""
    points = trade_off(board, view)
    if points.empty:
        return None
    outliers = _outliers(points)
    points = points.drop(outliers)
    figure = new_figure(_TALL_HEIGHT if len(points) > _FEW_SYSTEMS else _HEIGHT)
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
    centres = panel.transData.transform(points[["quality", "terminology"]].to_numpy())
    taken = [Bbox.from_bounds(x, y, 0, 0).padded(_MARKER_SIZE) for x, y in centres]

    def collisions(name: Annotation) -> int:
        box = name.get_window_extent()
        sticks_out = box.x0 < panel.bbox.x0 or box.x1 > panel.bbox.x1
        return box.count_overlaps(taken) + int(sticks_out)

    for system, quality, terminology, _ in points.itertuples():
        write = partial(
            panel.annotate, short(system), (quality, terminology), textcoords="offset points", size=SMALL_FONT_SIZE
        )
        best, *others = sorted((write(xytext=offset, ha=ha, va=va) for offset, ha, va in _NAME_PLACES), key=collisions)
        taken.append(best.get_window_extent().padded(_MARKER_SIZE, 0))
        for name in others:
            name.remove()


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

    def means(metric: str, mode: str) -> list[Interval]:
        return list(map(Interval, board.average(metric, mode).reindex(systems) * scale(metric)))

    return dot_plot(
        systems, {_axis_label(each): {mode_name(mode): means(each, mode) for mode in modes} for each in metrics}
    )
