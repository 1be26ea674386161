"""The plot of each judge's agreement with people against its cost."""

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from judge.agreement.meta_tables import MEASURE_HEADS
from judge.agreement.scorers import RATERS
from judge.agreement.standings import MetaEvaluation
from judge.tables.figures import SMALL_FONT_SIZE, new_figure, series, short

_HEIGHT = 3.2
_LONGEST_NAME = 40
# As shares of the dearest cost: the margin at each end, and how far apart the judges without a cost stand.
_MARGIN = 0.06
_STEP = 0.05


def cost_plot(evaluation: MetaEvaluation) -> Figure:
    """Judges whose cost is unknown stand in a panel of their own, so that they do not look free."""
    ranked = evaluation.ranked
    unpriced = [each.name for each in ranked if each.cost is None]
    widths = {"priced": 1.0} if len(unpriced) < len(ranked) else {}
    widths |= {"unpriced": _STEP * (len(unpriced) + 2)} if unpriced or not ranked else {}
    figure = new_figure(_HEIGHT)
    panels = figure.subplot_mosaic([list(widths)], sharey=True, width_ratios=list(widths.values()))

    handles = []
    for index, standing in enumerate(ranked):
        cost = standing.cost
        interval = standing.measures[evaluation.ranked_by]
        look = series(index)
        panel, place = (panels["unpriced"], unpriced.index(standing.name)) if cost is None else (panels["priced"], cost)
        panel.vlines(place, interval.low, interval.high, look.colour, linewidth=1.2)
        handles += panel.plot(
            place, interval.value, look.marker, color=look.colour, label=short(standing.name, _LONGEST_NAME)
        )
    for name, line_style in ((evaluation.best_baseline, "--"), (RATERS, ":")):
        for standing in (each for each in evaluation.standings if each.name == name):
            label = name if name == RATERS else f"best baseline: {name}"
            value = standing.measures[evaluation.ranked_by].value
            lines = [
                each.axhline(value, color="#777777", linestyle=line_style, linewidth=1, label=label)
                for each in panels.values()
            ]
            handles.append(lines[0])

    if "priced" in panels:
        dearest = max(each.cost or 0 for each in ranked) or 1
        panels["priced"].set(
            xlabel="Cost of the run's verdicts (US dollars)", xlim=(-_MARGIN * dearest, (1 + _MARGIN) * dearest)
        )
        panels["priced"].xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    if "unpriced" in panels:
        panels["unpriced"].set(xlabel="Cost unknown", xticks=[], xlim=(-1, max(1, len(unpriced))))
    for panel in panels.values():
        panel.grid(axis="y")
    next(iter(panels.values())).set_ylabel(f"{MEASURE_HEADS[evaluation.ranked_by]}, with 95% intervals")
    figure.legend(handles=handles, loc="outside right center", fontsize=SMALL_FONT_SIZE)
    return figure
