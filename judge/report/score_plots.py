"""The plots of `judge score`: the trade-off with its frontier, and the effect of the mode."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from judge.metrics.board import Board
from judge.report.figures import WIDTH, series, short
from judge.report.labels import mode_name, modes_in_order
from judge.report.score_tables import View, metric_name, pareto, scale


def trade_off_plot(board: Board, view: View) -> Figure | None:
    points = pareto(board, view)
    if points.empty:
        return None
    quality, terminology = points.columns[:2]
    # One broken system would squeeze all others into a corner.
    low, high = points[quality].quantile([0.25, 0.75])
    far = ((points[quality] - (low + high) / 2).abs() > 4 * (high - low)) & (points["rank"] > 3) & (len(points) > 8)
    off_scale, points = ", ".join(map(short, points.index[far])), points[~far]
    figure = Figure((WIDTH, 4.2 if len(points) > 8 else 3.2), layout="constrained")
    panel = figure.subplots()
    for index, (label, part) in enumerate(points.groupby(points["rank"].clip(upper=4))):
        colour, marker = series(index) if label != 4 else ("#999999", "x")
        name = "lower ranks" if label == 4 else "frontier" if label == 1 else f"rank {label}"
        part = part.sort_values(quality)
        panel.plot(
            part[quality],
            part[terminology],
            marker=marker,
            color=colour,
            ms=5,
            ls="--" if label == 1 else "",
            lw=0.8,
            label=name,
        )
    panel.set(xlabel=metric_name(quality), ylabel=metric_name(terminology) + " (%)" * (scale(terminology) > 1))
    panel.set_title(
        f"{mode_name(view.mode)} mode, mean over directions" + (f" (off the scale: {off_scale})" if off_scale else "")
    )
    panel.margins(0.12)
    panel.grid()
    figure.legend(loc="outside upper center", ncols=4)
    figure.draw_without_rendering()
    _label(panel, points)
    return figure


def _label(panel: Axes, points: pd.DataFrame) -> None:
    """Put each name on the side of its point where it covers least."""
    places = points.iloc[:, :2].to_numpy()
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in panel.transData.transform(places)]
    sides = [(5, 0, "left", "center"), (-5, 0, "right", "center"), (0, 5, "center", "bottom"), (0, -5, "center", "top")]
    sides += [(5, 4, "left", "bottom"), (-5, 4, "right", "bottom"), (5, -4, "left", "top"), (-5, -4, "right", "top")]
    for name, (x, y) in zip(points.index, places, strict=True):
        labels = [
            panel.annotate(
                short(name), (x, y), (dx, dy), textcoords="offset points", ha=ha, va=va, size=7, in_layout=False
            )
            for dx, dy, ha, va in sides
        ]
        boxes = [label.get_window_extent() for label in labels]
        best = int(
            np.argmin(
                [box.count_overlaps(taken) + (box.x1 > panel.bbox.x1) + (box.x0 < panel.bbox.x0) for box in boxes]
            )
        )
        taken.append(boxes[best])
        for label in labels[:best] + labels[best + 1 :]:
            label.remove()


def mode_plot(board: Board, view: View) -> Figure | None:
    """The paper's figure 3, with a panel for quality and one for terminology."""
    modes, metrics = modes_in_order(board.frame["mode"]), list(filter(None, (view.quality, view.terminology)))
    if len(modes) < 2 or not metrics:
        return None
    names = board.average(metrics[0], view.mode).sort_values(ascending=metrics[0] in board.lower).index
    if names.empty:
        return None
    figure = Figure((WIDTH, 1.0 + 0.22 * len(names)), layout="constrained")
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        scores = pd.DataFrame({mode: board.average(metric, mode) * scale(metric) for mode in modes}).reindex(names)
        panel.hlines(range(len(names)), scores.min(axis=1), scores.max(axis=1), "#bbbbbb", lw=1)
        for index, mode in enumerate(modes):
            colour, marker = series(index)
            panel.plot(scores[mode], range(len(names)), marker, color=colour, ms=5 - index * 0.5, label=mode_name(mode))
        panel.set(xlabel=metric_name(metric) + " (%)" * (scale(metric) > 1), ylim=(len(names) - 0.5, -0.5))
        panel.grid(axis="x")
    panels[0].set_yticks(range(len(names)), list(map(short, names)))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(modes))
    return figure
