"""Plots of the glossary's effect and of the worst terms."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from judge.runs.term_scores import TermScore
from judge.stats.interval import Interval
from judge.tables.figures import MAX_HEIGHT, MAX_SYSTEMS, SERIES, SMALL_FONT_SIZE, cut, dot_plot, new_figure, short
from judge.tables.labels import direction_name
from judge.terminology.glossary_effect import POOLED, Effect, measures_of
from judge.terminology.term_tables import TermFindings

# In inches.
_FRAME_HEIGHT = 0.9
_TERM_HEIGHT = 0.3
_TERM_WIDTH = 3.6
_MOST_DIRECTIONS = 2


def effect_plot(found: Sequence[Effect]) -> Figure:
    """A panel for each measure, a row for each system, and a marker for each judge and pair of modes."""
    systems = sorted(dict.fromkeys(each.system for each in found), key=POOLED.__eq__)[-MAX_SYSTEMS:]
    panels: dict[str, dict[str, list[Interval]]] = {}
    for measure in measures_of(found):
        values = {(each.section, each.system): each.differences.get(measure) for each in found}
        panels[measure] = {
            short(section, 48): [values.get((section, system)) or Interval() for system in systems]
            for section, _ in values
        }
    sections = list(next(iter(panels.values())))
    figure = dot_plot(systems, panels, "Difference per document" + (f", {sections[0]}" if len(sections) == 1 else ""))
    for panel in figure.axes:
        panel.axvline(0, color="#555555", linewidth=0.8)
    return figure


def worst_terms_plot(findings: TermFindings, judge: str) -> Figure:
    """The directions with the highest penalties. Being a plot, it sets any script under pdfLaTeX."""
    worst = findings.worst(judge)
    shown = sorted(sorted(worst, key=lambda name: -sum(each.penalty for each in worst[name]))[:_MOST_DIRECTIONS])
    heights = [len(worst[direction]) for direction in shown]
    systems = sorted({score.system for name in shown for each in worst[name] for score in findings.by_system(each)})
    groups = (
        {findings.run.names.system(each): [each] for each in systems}
        if len(systems) <= len(SERIES)
        else {POOLED: systems}
    )
    figure = new_figure(min(MAX_HEIGHT, _FRAME_HEIGHT * len(shown) + _TERM_HEIGHT * sum(heights)))
    panels = figure.subplots(len(shown), 1, height_ratios=heights, sharex=True, squeeze=False)[:, 0]
    for panel, direction in zip(panels, shown, strict=True):
        terms = worst[direction]
        starts = np.zeros(len(terms))
        for look, (label, group) in zip(SERIES, groups.items(), strict=False):
            widths = [sum(one.penalty for one in findings.by_system(each) if one.system in group) for each in terms]
            panel.barh(range(len(terms)), widths, 0.6, starts, color=look.colour, label=short(label))
            starts = starts + widths
        panel.set_yticks(range(len(terms)), list(map(_label, terms)), size=SMALL_FONT_SIZE)
        panel.set(title=direction_name(direction), ylim=(len(terms) - 0.5, -0.5))
        panel.grid(axis="x")
    panels[-1].set_xlabel("MQM penalty")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def _label(score: TermScore) -> str:
    # An arrow would have the PDF embed its font a second time, which is slow.
    lines = [" = ".join([score.term, *score.renderings[:1]]), *(f"written: {each}" for each in score.written[:1])]
    return "\n".join(cut(line, _TERM_WIDTH, SMALL_FONT_SIZE) for line in lines)
