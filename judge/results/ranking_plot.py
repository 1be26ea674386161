"""The plot of each system's mean MQM score, with its interval."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from judge.results.results import Results
from judge.tables.figures import FONT_SIZE, MAX_HEIGHT, MAX_SYSTEMS, WIDTH, new_figure, series, short, wrapped
from judge.tables.labels import mode_name

# In inches.
_LABELS_WIDTH = 1.9
_FRAME_HEIGHT = 1.0
_GAP_BETWEEN_SYSTEMS = 0.14
_MODE_HEIGHT = 0.09
# How much of a system's row its modes take up. The rest separates it from the next.
_ROW_SHARE_OF_MODES = 0.7
# Keeps the last marker off the edge.
_RIGHT_MARGIN = 1.03


def ranking_plot(results: Results) -> Figure | None:
    """A panel for each judge and a marker for each mode. None if no system has a score."""
    if not results.scores:
        return None
    systems = results.systems[:MAX_SYSTEMS]
    row_height = _GAP_BETWEEN_SYSTEMS + _MODE_HEIGHT * len(results.modes)
    figure = new_figure(min(MAX_HEIGHT, _FRAME_HEIGHT + len(systems) * row_height))
    (panels,) = figure.subplots(1, len(results.judges), sharey=True, squeeze=False)
    for panel, judge in zip(panels, results.judges, strict=True):
        _draw_judge(panel, results, judge, systems)
    panels[0].set_yticks(range(len(systems)), [short(results.names.system(system)) for system in systems])

    caption = results.result_caption("MQM for each document (lower is better).", "Quality (higher is better).")
    caption = caption.removesuffix(".")
    if results.has_intervals:
        caption += ", with 95% intervals"
    if len(systems) < len(results.systems):
        caption += f"; the best {len(systems)} systems"
    figure.supxlabel(wrapped(caption, WIDTH, FONT_SIZE), size=FONT_SIZE)
    if len(results.modes) > 1:
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=len(results.modes))
    return figure


def _draw_judge(panel: Axes, results: Results, judge: str, systems: Sequence[str]) -> None:
    middle_mode = (len(results.modes) - 1) / 2
    for index, mode in enumerate(results.modes):
        offset = (index - middle_mode) * _ROW_SHARE_OF_MODES / len(results.modes)
        rows = []
        scores = []
        for row, system in enumerate(systems):
            if score := results.score(judge, mode, system):
                rows.append(row + offset)
                scores.append(score)
        look = series(index)
        lows = [score.low for score in scores]
        highs = [score.high for score in scores]
        means = [score.result for score in scores]
        panel.hlines(rows, lows, highs, look.colour, linewidth=1.2)
        panel.plot(means, rows, look.marker, color=look.colour, markersize=4, label=mode_name(mode))
    for row, system in enumerate(systems):
        if not any(results.score(judge, mode, system) for mode in results.modes):
            place = panel.get_yaxis_transform()
            panel.text(0.5, row, "no overall score", transform=place, ha="center", va="center", style="italic")
    _, right = panel.get_xlim()
    panel.set_xlim(0, max(1, right * _RIGHT_MARGIN))
    panel.set_ylim(len(systems) - 0.5, -0.5)
    panel_width = (WIDTH - _LABELS_WIDTH) / len(results.judges)
    panel.set_title(wrapped(results.names.judge(judge), panel_width, FONT_SIZE))
    panel.grid(axis="x")
