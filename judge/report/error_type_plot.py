"""The paper's figures 4 and 6: a panel for each system, with a bar for each error type and mode."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from judge.mqm import SEVERITIES, Severity, Weights
from judge.report.figures import FONT_SIZE, MAX_SYSTEMS, SEVERITY_COLOURS, SMALL_FONT_SIZE, new_figure, short
from judge.report.labels import mode_name
from judge.report.results import Results
from judge.stats.document_scores import comparable

# What stays legible at the width of a page.
_MAX_TYPES = 8
_MAX_PANELS_ACROSS = 5
_TITLE_CHARACTERS_ACROSS = 65
_TITLE_LINES = 2
_MAX_TYPE_CHARACTERS = 24
_MAX_MODE_CHARACTERS = 10
_MAX_JUDGE_CHARACTERS = 60
_MODE_FONT_SIZE = 6
# A type with less than this share of both the errors and the penalty would have no visible bar.
_RARE_SHARE = 0.01

# Heights in inches.
_FRAME_HEIGHT = 0.8
_PANEL_FRAME_HEIGHT = 0.45
_BAR_HEIGHT = 0.105
_MIN_TYPE_HEIGHT = 0.25
# On the y axis, where the bars of a type's modes are 1 apart.
_GAP_BETWEEN_TYPES = 0.6
_HALF_BAR = 0.42
_END_MARGIN = 0.8
# In points: from the axis to a type's label, with and without the modes' labels in between.
_LABEL_PAD_WITH_MODES = 34
_LABEL_PAD = 3
_RIGHT_MARGIN = 1.05
_OUTLINE_COLOUR = "#333333"
_OUTLINE_WIDTH = 0.3


class _BarPart(NamedTuple):
    system: str
    mode: str
    type: str
    severity: Severity


@dataclass(frozen=True, slots=True)
class _ErrorCounts:
    """One judge's errors in the comparable documents. `documents` counts those by system and mode."""

    errors: Mapping[_BarPart, float]
    documents: Counter[tuple[str, str]]

    @property
    def shows_totals(self) -> bool:
        """Totals compare only over equally many documents. Otherwise the bars show means."""
        return len(set(self.documents.values())) == 1

    def length(self, part: _BarPart) -> float:
        count = self.errors.get(part, 0)
        return count if self.shows_totals else count / max(1, self.documents[part.system, part.mode])


@dataclass(frozen=True, slots=True)
class _BarRows:
    """The bars of a panel, from the top: for each type, one for each mode."""

    types: Sequence[str]
    modes: Sequence[str]

    @property
    def type_step(self) -> float:
        return len(self.modes) + _GAP_BETWEEN_TYPES

    @property
    def type_slots(self) -> int:
        """A panel with no errors keeps the height of one type."""
        return max(1, len(self.types))

    def position(self, type: str, mode: str) -> float:
        return self.types.index(type) * self.type_step + self.modes.index(mode)

    def middle(self, type: str) -> float:
        return (self.position(type, self.modes[0]) + self.position(type, self.modes[-1])) / 2


def error_type_plot(results: Results, judge: str) -> Figure | None:
    """None if the judge has no comparable document."""
    counts = _count_errors(results, judge)
    if not counts.documents:
        return None
    rows = _BarRows(_shown_types(counts, results.run.scoring.weights), results.modes)
    systems = results.systems[:MAX_SYSTEMS]
    panels_down = math.ceil(len(systems) / _MAX_PANELS_ACROSS)
    panels_across = math.ceil(len(systems) / panels_down)
    type_height = max(_MIN_TYPE_HEIGHT, _BAR_HEIGHT * rows.type_step)
    panel_height = _PANEL_FRAME_HEIGHT + rows.type_slots * type_height
    figure = new_figure(_FRAME_HEIGHT + panels_down * panel_height)
    grid = figure.subplots(panels_down, panels_across, sharex=True, squeeze=False)

    longest_bar = 1.0
    for panel, system in zip(grid.flat, systems, strict=False):
        longest_bar = max(longest_bar, _draw_bars(panel, counts, rows, system))
        _draw_frame(panel, system, panels_across, whole_numbers=counts.shows_totals)
    grid[0, 0].set_xlim(0, longest_bar * _RIGHT_MARGIN)
    for spare_panel in grid.flat[len(systems) :]:
        spare_panel.set_visible(False)
    for left_panel in grid[:, 0]:
        _label_rows(left_panel, rows)
    _add_legend(figure, judge)
    figure.supxlabel(_caption(counts, rows.types), size=FONT_SIZE)
    return figure


def _count_errors(results: Results, judge: str) -> _ErrorCounts:
    shared_tasks = {each.task for each in comparable(results.documents) if each.judge == judge}
    errors: dict[_BarPart, float] = defaultdict(float)
    documents: Counter[tuple[str, str]] = Counter()
    for assessment, scored in zip(results.run.assessments, results.documents, strict=True):
        if scored.task not in shared_tasks:
            continue
        documents[scored.system, scored.mode] += 1
        for judgement in assessment.judgements:
            for error, share in results.run.scoring.counted(judgement):
                errors[_BarPart(scored.system, scored.mode, error.type, error.severity)] += share
    return _ErrorCounts(dict(errors), documents)


def _shown_types(counts: _ErrorCounts, weights: Weights) -> list[str]:
    """The costliest of those that are not rare, with the most frequent first."""
    errors: dict[str, float] = defaultdict(float)
    penalties: dict[str, float] = defaultdict(float)
    for part, count in counts.errors.items():
        errors[part.type] += count
        penalties[part.type] += count * weights.points(part.severity)
    min_errors = _RARE_SHARE * sum(errors.values())
    min_penalty = _RARE_SHARE * sum(penalties.values())
    common = [type for type in errors if errors[type] >= min_errors or penalties[type] >= min_penalty]
    costliest = sorted(common or errors, key=lambda type: -penalties[type])[:_MAX_TYPES]
    return sorted(costliest, key=lambda type: (-errors[type], type))


def _draw_bars(panel: Axes, counts: _ErrorCounts, rows: _BarRows, system: str) -> float:
    """Stack each bar by severity, and return the length of the longest."""
    boxes = []
    colours = []
    longest = 0.0
    for type in rows.types:
        for mode in rows.modes:
            top = rows.position(type, mode) - _HALF_BAR
            bottom = rows.position(type, mode) + _HALF_BAR
            left = 0.0
            for severity in SEVERITIES:
                right = left + counts.length(_BarPart(system, mode, type, severity))
                if right > left:
                    boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
                    colours.append(SEVERITY_COLOURS[severity])
                left = right
            longest = max(longest, left)
    # One collection is drawn far more quickly than a patch for each box.
    bars = PolyCollection(boxes, facecolors=colours, edgecolors=_OUTLINE_COLOUR, linewidths=_OUTLINE_WIDTH)
    panel.add_collection(bars)
    panel.set_ylim(rows.type_slots * rows.type_step - _END_MARGIN, -_END_MARGIN)
    if not rows.types:
        panel.text(0.5, 0.5, "no errors", ha="center", va="center", transform=panel.transAxes)
    return longest


def _draw_frame(panel: Axes, system: str, panels_across: int, whole_numbers: bool) -> None:
    title = short(system, _TITLE_LINES * _TITLE_CHARACTERS_ACROSS // panels_across)
    wrapped_title = textwrap.fill(title, _TITLE_CHARACTERS_ACROSS // panels_across)
    panel.set_title(wrapped_title, size=FONT_SIZE if panels_across < _MAX_PANELS_ACROSS else SMALL_FONT_SIZE)
    # In a narrow panel, more numbers would run into each other.
    tick_intervals = 6 if panels_across <= 2 else 3
    panel.xaxis.set_major_locator(MaxNLocator(tick_intervals, integer=whole_numbers))
    panel.set_yticks([])
    panel.tick_params(labelsize=SMALL_FONT_SIZE, labelbottom=True)
    panel.grid(axis="x")


def _label_rows(panel: Axes, rows: _BarRows) -> None:
    names = [short(type.replace("_", " "), _MAX_TYPE_CHARACTERS) for type in rows.types]
    panel.set_yticks([rows.middle(type) for type in rows.types], names)
    has_modes = len(rows.modes) > 1
    panel.tick_params(axis="y", length=0, pad=_LABEL_PAD_WITH_MODES if has_modes else _LABEL_PAD, labelsize=FONT_SIZE)
    if not has_modes:
        return
    for type in rows.types:
        for mode in rows.modes:
            panel.annotate(
                short(mode_name(mode), _MAX_MODE_CHARACTERS),
                xy=(0, rows.position(type, mode)),
                xycoords=("axes fraction", "data"),
                xytext=(-2, 0),
                textcoords="offset points",
                ha="right",
                va="center",
                size=_MODE_FONT_SIZE,
                in_layout=False,
            )


def _add_legend(figure: Figure, judge: str) -> None:
    handles = [
        Patch(facecolor=colour, edgecolor=_OUTLINE_COLOUR, linewidth=_OUTLINE_WIDTH, label=severity)
        for severity, colour in SEVERITY_COLOURS.items()
    ]
    title = f"Judge: {short(judge, _MAX_JUDGE_CHARACTERS)}"
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), title=title)


def _caption(counts: _ErrorCounts, shown_types: Sequence[str]) -> str:
    documents = max(counts.documents.values())
    if not counts.shows_totals:
        caption = "Errors for each document"
    elif documents == 1:
        caption = "Errors in 1 document"
    else:
        caption = f"Errors in {documents:,} documents"
    if hidden := sum(count for part, count in counts.errors.items() if part.type not in shown_types):
        caption += f"; {hidden:,.0f} errors of rare types are left out"
    return caption
