"""The plots of a run: the ranking, and the paper's figures 4 and 6."""

import math
import textwrap
from collections import Counter

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from judge.mqm import SEVERITIES
from judge.report.figures import SEVERITY_COLOURS, WIDTH, series, short
from judge.report.labels import mode_name
from judge.report.mqm_tables import Results
from judge.runs.run import Run
from judge.stats.systems import comparable

_MOST_TYPES = 8
_MOST_SYSTEMS = 25


def ranking_plot(results: Results) -> Figure | None:
    """Each system's mean with its interval: a panel for each judge, a marker for each mode."""
    if results.summary.empty:
        return None
    names, modes = results.systems[:_MOST_SYSTEMS], results.modes
    figure = Figure((WIDTH, 1.0 + len(names) * (0.14 + 0.09 * len(modes))), layout="constrained")
    panels = figure.subplots(1, len(results.judges), sharey=True, squeeze=False)[0]
    for panel, judge in zip(panels, results.judges, strict=True):
        for index, mode in enumerate(modes):
            found = [(place, row) for place, name in enumerate(names) if (row := results.row(judge, mode, name))]
            heights = [place + (index - (len(modes) - 1) / 2) * 0.7 / len(modes) for place, _ in found]
            colour, marker = series(index)
            panel.hlines(heights, [row["low"] for _, row in found], [row["high"] for _, row in found], colour, lw=1.2)
            panel.plot([row["mqm"] for _, row in found], heights, marker, color=colour, ms=4, label=mode_name(mode))
        panel.set(title=short(judge), ylim=(len(names) - 0.5, -0.5), xlim=(0, max(1, panel.get_xlim()[1] * 1.03)))
        panel.grid(axis="x")
    panels[0].set_yticks(range(len(names)), list(map(short, names)))
    bars = ", with 95% intervals" if results.summary["low"].notna().any() else ""
    best = f"; the best {len(names)} systems" if len(names) < len(results.systems) else ""
    figure.supxlabel(f"MQM for each document (lower is better){bars}{best}", size=8)
    if len(modes) > 1:
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(modes))
    return figure


def error_type_plot(run: Run, results: Results, judge: str) -> Figure | None:
    """A panel for each system, and in it a bar for each type and mode, stacked by severity."""
    counts: dict[tuple[str, str, str, str], float] = {}
    documents: Counter[tuple[str, str]] = Counter()
    for assessment, kept in zip(run.assessments, comparable(results.scores), strict=True):
        if kept and assessment.judge == judge:
            entry = (assessment.document.system, assessment.document.mode)
            documents[entry] += 1
            for judgement in assessment.judgements:
                for error, share in run.scoring.counted(judgement):
                    key = (*entry, error.type, error.severity)
                    counts[key] = counts.get(key, 0) + share
    if not documents:
        return None
    totals: dict[str, float] = {}
    points: dict[str, float] = {}
    for (_, _, type, level), count in counts.items():
        totals[type] = totals.get(type, 0) + count
        points[type] = points.get(type, 0) + count * getattr(run.scoring.weights, level)
    # A type is rare if it has under 1% of the errors and of the penalty.
    common = [t for t in totals if any(each[t] >= sum(each.values()) / 100 for each in (totals, points))]
    types = sorted(sorted(common or totals, key=lambda t: -points[t])[:_MOST_TYPES], key=lambda t: (-totals[t], t))
    # Totals compare only over equally many documents.
    even = len(set(documents.values())) == 1
    names, modes = results.systems[:_MOST_SYSTEMS], results.modes
    lines = math.ceil(len(names) / 5)
    across, step = math.ceil(len(names) / lines), len(modes) + 0.6
    figure = Figure((WIDTH, 0.8 + lines * (0.45 + max(1, len(types)) * max(0.25, 0.105 * step))), layout="constrained")
    grid = figure.subplots(lines, across, sharex=True, squeeze=False)
    widest = 1.0
    for panel, system in zip(grid.flat, names, strict=False):
        boxes, colours = [], []
        for row, type in enumerate(types):
            for index, mode in enumerate(modes):
                scale = 1 if even else max(1, documents[system, mode])
                edges = np.cumsum([0, *(counts.get((system, mode, type, each), 0) / scale for each in SEVERITIES)])
                top, widest = row * step + index, max(widest, float(edges[-1]))
                for severity, left, right in zip(SEVERITIES, edges, edges[1:], strict=False):
                    if right > left:
                        boxes.append([(left, top - 0.42), (right, top - 0.42), (right, top + 0.42), (left, top + 0.42)])
                        colours.append(SEVERITY_COLOURS[severity])
        panel.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="#333333", linewidths=0.3))
        panel.set(ylim=(max(1, len(types)) * step - 0.8, -0.8), yticks=[])
        panel.set_title(textwrap.fill(short(system, 130 // across), 65 // across), size=8 if across < 5 else 7)
        panel.xaxis.set_major_locator(MaxNLocator(3 if across > 2 else 6, integer=even))
        panel.tick_params(labelsize=7, labelbottom=True)
        panel.grid(axis="x")
        if not types:
            panel.text(0.5, 0.5, "no errors", ha="center", va="center", transform=panel.transAxes)
    grid[0, 0].set_xlim(0, widest * 1.05)
    for panel in grid.flat[len(names) :]:
        panel.set_visible(False)
    for panel in grid[:, 0]:
        labels = [short(type.replace("_", " "), 24) for type in types]
        panel.set_yticks([row * step + (len(modes) - 1) / 2 + 1e-3 for row in range(len(types))], labels)
        panel.tick_params(axis="y", length=0, pad=34 if len(modes) > 1 else 3, labelsize=8)
        if len(modes) > 1:
            for row in range(len(types)):
                for index, mode in enumerate(modes):
                    place = {"xycoords": ("axes fraction", "data"), "xytext": (-2, 0), "textcoords": "offset points"}
                    panel.annotate(
                        short(mode_name(mode), 10),
                        (0, row * step + index),
                        ha="right",
                        va="center",
                        size=6,
                        in_layout=False,
                        **place,
                    )
    handles = [Patch(fc=SEVERITY_COLOURS[each], ec="#333333", lw=0.3, label=each) for each in SEVERITIES]
    figure.legend(handles=handles, loc="outside upper center", ncols=3, title=f"Judge: {short(judge, 60)}")
    each = max(documents.values())
    rare = sum(count for type, count in totals.items() if type not in types)
    measure = f"Errors in {each:,} document{'s' * (each > 1)}" if even else "Errors for each document"
    figure.supxlabel(measure + (f"; {rare:,.0f} errors of rare types are left out" if rare else ""), size=8)
    return figure
