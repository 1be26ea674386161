"""The paper's figures 4 and 6: a panel for each system, with a bar for each error type and mode.

The plots of all judges have one order and one scale.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from judge.mqm import SEVERITIES, Severity, Weights
from judge.results.results import Results
from judge.tables.figures import (
    FONT_SIZE,
    MAX_HEIGHT,
    MAX_SYSTEMS,
    SEVERITY_COLOURS,
    SMALL_FONT_SIZE,
    WIDTH,
    inches,
    new_figure,
    short,
    wrapped,
)
from judge.tables.labels import mode_name

# What stays legible on a page.
_MAX_TYPES = 8
# A type with less than this share of both the errors and the penalty would have no visible bar.
_RARE_SHARE = 0.01

_MAX_PANELS_ACROSS = 4
_MAX_MODE_CHARACTERS = 10
_MAX_JUDGE_CHARACTERS = 60
_MODE_FONT_SIZE = 6
# In inches.
_FRAME_HEIGHT = 0.8
_PANEL_FRAME_HEIGHT = 0.45
_BAR_HEIGHT = 0.1
_MIN_TYPE_HEIGHT = 0.25
_TYPE_LABEL_WIDTH = 0.9
_LABELS_WIDTH = 1.45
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
_ABSENT_COLOUR = "#666666"
_FEWER_DOCUMENTS_HATCH = "//////"


class JudgedSystem(NamedTuple):
    """What one judge found in one system's documents of one mode."""

    judge: str
    system: str
    mode: str


class ErrorKind(NamedTuple):
    category: str
    type: str


_Errors = Mapping[JudgedSystem, Mapping[tuple[ErrorKind, Severity], float]]


@dataclass(frozen=True, slots=True)
class ErrorCounts:
    """In the comparable `documents`. `kinds` are those that get a bar, and `submitted` holds systems with modes."""

    errors: _Errors
    documents: Counter[JudgedSystem]
    submitted: frozenset[tuple[str, str]]
    kinds: Sequence[ErrorKind]

    @property
    def most_documents(self) -> int:
        return max(self.documents.values())

    def total(self, entry: JudgedSystem) -> float:
        """Of all kinds, shown or not."""
        return sum(self.errors.get(entry, {}).values())

    def bar(self, entry: JudgedSystem, kind: ErrorKind) -> dict[Severity, float]:
        return {severity: self.errors.get(entry, {}).get((kind, severity), 0) for severity in SEVERITIES}

    def without_a_bar(self, judge: str) -> float:
        of_judge = [counts for entry, counts in self.errors.items() if entry.judge == judge]
        return sum(count for counts in of_judge for (kind, _), count in counts.items() if kind not in self.kinds)

    def label(self, kind: ErrorKind) -> str:
        """With its category only where another has a type of the same name."""
        is_ambiguous = [each.type for each in self.kinds].count(kind.type) > 1
        return (f"{kind.category}: {kind.type}" if is_ambiguous else kind.type).replace("_", " ")


def count_errors(results: Results) -> ErrorCounts:
    errors: dict[JudgedSystem, dict[tuple[ErrorKind, Severity], float]] = defaultdict(lambda: defaultdict(float))
    documents: Counter[JudgedSystem] = Counter()
    for assessment, scored in zip(results.run.assessments, results.documents, strict=True):
        if scored.task not in results.compared_tasks:
            continue
        entry = JudgedSystem(scored.judge, scored.system, scored.mode)
        documents[entry] += 1
        for judgement in assessment.judgements:
            for error, share in results.run.scoring.counted(judgement):
                errors[entry][ErrorKind(error.category, error.type), error.severity] += share
    submitted = frozenset((each.system, each.mode) for each in results.documents)
    return ErrorCounts(dict(errors), documents, submitted, _shown_kinds(errors, results.run.scoring.weights))


def _shown_kinds(errors: _Errors, weights: Weights) -> list[ErrorKind]:
    """Those that matter most to some judge, so that a harsh judge cannot crowd another out. The most frequent first."""
    totals: dict[ErrorKind, float] = defaultdict(float)
    tallies: dict[tuple[str, str], dict[ErrorKind, float]] = defaultdict(lambda: defaultdict(float))
    for entry, counts in errors.items():
        for (kind, severity), count in counts.items():
            totals[kind] += count
            tallies[entry.judge, "errors"][kind] += count
            tallies[entry.judge, "penalty"][kind] += count * weights.points(severity)
    shares = [{kind: part / (sum(each.values()) or 1) for kind, part in each.items()} for each in tallies.values()]
    largest_share = {kind: max(each.get(kind, 0) for each in shares) for kind in totals}
    common = [kind for kind in totals if largest_share[kind] >= _RARE_SHARE]
    shown = sorted(common or totals, key=lambda kind: (-largest_share[kind], kind))[:_MAX_TYPES]
    return sorted(shown, key=lambda kind: (-totals[kind], kind))


@dataclass(frozen=True, slots=True)
class _PanelRows:
    """From the top: each mode's total, and then for each type a bar for each mode."""

    kinds: Sequence[ErrorKind]
    modes: Sequence[str]

    @property
    def step(self) -> float:
        return len(self.modes) + _GAP_BETWEEN_TYPES

    @property
    def groups(self) -> list[ErrorKind | None]:
        """None stands for the totals."""
        return [None, *self.kinds]

    @property
    def height(self) -> float:
        return _PANEL_FRAME_HEIGHT + len(self.groups) * max(_MIN_TYPE_HEIGHT, _BAR_HEIGHT * self.step)

    def position(self, kind: ErrorKind | None, mode: str) -> float:
        return self.groups.index(kind) * self.step + self.modes.index(mode)

    def middle(self, kind: ErrorKind | None) -> float:
        return (self.position(kind, self.modes[0]) + self.position(kind, self.modes[-1])) / 2


def error_type_plots(results: Results, counts: ErrorCounts, judge: str) -> Iterator[Figure]:
    """One for each page that the systems fill, and none if the judge has no comparable document."""
    if all(entry.judge != judge for entry in counts.documents):
        return
    rows = _PanelRows(counts.kinds, results.modes)
    panels_on_page = _MAX_PANELS_ACROSS * max(1, int((MAX_HEIGHT - _FRAME_HEIGHT) / rows.height))
    systems = results.systems[:MAX_SYSTEMS]
    bars = [counts.bar(entry, kind) for entry in counts.documents if entry.system in systems for kind in rows.kinds]
    longest_bar = max([1, *(sum(bar.values()) for bar in bars)])
    caption = _caption(counts, judge)
    if len(systems) < len(results.systems):
        caption += f"; the best {len(systems)} systems"

    panels_in_part = math.ceil(len(systems) / math.ceil(len(systems) / panels_on_page))
    panels_across = math.ceil(panels_in_part / math.ceil(panels_in_part / _MAX_PANELS_ACROSS))
    for first in range(0, len(systems), panels_in_part):
        in_part = systems[first : first + panels_in_part]
        panels_down = math.ceil(len(in_part) / panels_across)
        figure = new_figure(_FRAME_HEIGHT + panels_down * rows.height)
        grid = figure.subplots(panels_down, panels_across, sharex=True, squeeze=False)
        grid[0, 0].set_xlim(0, longest_bar * _RIGHT_MARGIN)
        for panel, system in zip(grid.flat, in_part, strict=False):
            for mode in rows.modes:
                _draw_entry(panel, counts, rows, JudgedSystem(judge, system, mode))
            _draw_frame(panel, rows, results.names.system(system), panels_across)
        for spare_panel in grid.flat[len(in_part) :]:
            spare_panel.set_visible(False)
        for left_panel in grid[:, 0]:
            _label_rows(left_panel, counts, rows)
        _add_legend(figure, counts, judge, results.names.judge(judge))
        figure.supxlabel(caption, size=FONT_SIZE)
        yield figure


def _draw_entry(panel: Axes, counts: ErrorCounts, rows: _PanelRows, entry: JudgedSystem) -> None:
    documents = counts.documents[entry]
    if not documents:
        reason = "not judged" if (entry.system, entry.mode) in counts.submitted else "not submitted"
        for kind in rows.groups:
            _write_in_row(panel, reason, rows.position(kind, entry.mode), color=_ABSENT_COLOUR, style="italic")
        return
    has_fewer = documents < counts.most_documents
    total = f"{counts.total(entry):,.0f}" + (f" in {_documents(documents)}" if has_fewer else "")
    _write_in_row(panel, total, rows.position(None, entry.mode), weight="bold")

    boxes = []
    colours = []
    for kind in rows.kinds:
        top = rows.position(kind, entry.mode) - _HALF_BAR
        bottom = rows.position(kind, entry.mode) + _HALF_BAR
        left = 0.0
        for severity, count in counts.bar(entry, kind).items():
            if count:
                boxes.append([(left, top), (left + count, top), (left + count, bottom), (left, bottom)])
                colours.append(SEVERITY_COLOURS[severity])
            left += count
    hatch = _FEWER_DOCUMENTS_HATCH if has_fewer else None
    # One collection is drawn far more quickly than a patch for each box.
    bars = PolyCollection(boxes, facecolors=colours, edgecolors=_OUTLINE_COLOUR, linewidths=_OUTLINE_WIDTH, hatch=hatch)
    panel.add_collection(bars, autolim=False)


def _write_in_row(panel: Axes, text: str, position: float, ha: str = "left", **look: str) -> None:
    """Beside the y axis: inside the panel, or aligned right outside it."""
    panel.annotate(
        text,
        xy=(0, position),
        xycoords=("axes fraction", "data"),
        xytext=(2 if ha == "left" else -2, 0),
        textcoords="offset points",
        ha=ha,
        va="center",
        size=_MODE_FONT_SIZE,
        in_layout=False,
        **look,  # type: ignore[arg-type]
    )


def _draw_frame(panel: Axes, rows: _PanelRows, system: str, panels_across: int) -> None:
    width = (WIDTH - _LABELS_WIDTH) / panels_across
    # Smaller type is better than a break within a name.
    sizes = (size for size in (FONT_SIZE, SMALL_FONT_SIZE) if inches(system, size) <= width)
    size = next(sizes, SMALL_FONT_SIZE)
    panel.set_title(wrapped(system, width, size), size=size)
    # In a narrow panel, more numbers would run into each other.
    panel.xaxis.set_major_locator(MaxNLocator(6 if panels_across <= 2 else 3, integer=True))
    panel.set_ylim(len(rows.groups) * rows.step - _END_MARGIN, -_END_MARGIN)
    panel.set_yticks([])
    panel.tick_params(labelsize=SMALL_FONT_SIZE, labelbottom=True)
    panel.grid(axis="x")


def _label_rows(panel: Axes, counts: ErrorCounts, rows: _PanelRows) -> None:
    names = [wrapped(counts.label(kind), _TYPE_LABEL_WIDTH, SMALL_FONT_SIZE) for kind in rows.kinds]
    panel.set_yticks([rows.middle(kind) for kind in rows.groups], ["total errors", *names])
    has_modes = len(rows.modes) > 1
    panel.tick_params(axis="y", length=0, pad=_LABEL_PAD_WITH_MODES if has_modes else _LABEL_PAD)
    if not has_modes:
        return
    for kind in rows.groups:
        for mode in rows.modes:
            _write_in_row(panel, short(mode_name(mode), _MAX_MODE_CHARACTERS), rows.position(kind, mode), ha="right")


def _add_legend(figure: Figure, counts: ErrorCounts, judge: str, shown_name: str) -> None:
    handles = [
        Patch(facecolor=colour, edgecolor=_OUTLINE_COLOUR, linewidth=_OUTLINE_WIDTH, label=severity)
        for severity, colour in SEVERITY_COLOURS.items()
    ]
    if any(entry.judge == judge and count < counts.most_documents for entry, count in counts.documents.items()):
        handles.append(
            Patch(fill=False, linewidth=_OUTLINE_WIDTH, hatch=_FEWER_DOCUMENTS_HATCH, label="in fewer documents")
        )
    title = f"Judge: {short(shown_name, _MAX_JUDGE_CHARACTERS)}"
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), title=title)


def _caption(counts: ErrorCounts, judge: str) -> str:
    caption = f"Errors in {_documents(counts.most_documents)}"
    if hidden := counts.without_a_bar(judge):
        caption += f"; {hidden:,.0f} of rarer types are only in the totals"
    return caption


def _documents(count: int) -> str:
    return "1 document" if count == 1 else f"{count:,} documents"
