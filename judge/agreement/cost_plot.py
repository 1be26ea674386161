"""The plot of each judge's agreement with people against its cost."""

from matplotlib.figure import Figure

from judge.agreement.meta_tables import MEASURE_HEADS
from judge.agreement.scorers import RATERS
from judge.agreement.standings import MetaEvaluation
from judge.tables.figures import SMALL_FONT_SIZE, new_figure, series, short

_HEIGHT = 3.2
_LONGEST_NAME = 40
_MARGIN = 0.06


def cost_plot(evaluation: MetaEvaluation) -> Figure:
    """What has no known cost is a line across the plot, so that it does not look free."""
    figure = new_figure(_HEIGHT)
    axes = figure.subplots()
    yardsticks = [each for each in evaluation.standings if each.name in (evaluation.best_baseline, RATERS)]
    for index, standing in enumerate(evaluation.ranked + yardsticks):
        interval, look = standing.measures[evaluation.ranked_by], series(index)
        label = short(standing.name, _LONGEST_NAME)
        if not standing.rank:
            label, style = (label, ":") if standing.name == RATERS else (f"best baseline: {label}", "--")
            axes.axhline(interval.value, color="#777777", linestyle=style, linewidth=1, label=label)
        elif standing.cost is None:
            axes.axhline(interval.value, color=look.colour, linewidth=1, label=f"{label} (cost unknown)")
            axes.axhspan(interval.low, interval.high, color=look.colour, alpha=0.1, linewidth=0)
        else:
            axes.vlines(standing.cost, interval.low, interval.high, look.colour, linewidth=1.2)
            axes.plot(standing.cost, interval.value, look.marker, color=look.colour, label=label)
    dearest = max((each.cost or 0 for each in evaluation.ranked), default=0) or 1
    axes.set(xlabel="Cost of the run's verdicts (US dollars)", xlim=(-_MARGIN * dearest, (1 + _MARGIN) * dearest))
    axes.set_ylabel(f"{MEASURE_HEADS[evaluation.ranked_by]}, with 95% intervals")
    axes.grid(axis="y")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", fontsize=SMALL_FONT_SIZE)
    return figure
