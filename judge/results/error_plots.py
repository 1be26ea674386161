"""The paper's figures 4 and 6: a panel for each system, with a bar for each error type and mode.

The plots of all judges have one order and one scale.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from judge.mqm import SEVERITIES
from judge.results.results import Results
from judge.tables import figures
from judge.tables.figures import FONT_SIZE, SEVERITY_COLOURS, SMALL_FONT_SIZE, short, wrapped
from judge.tables.labels import counted, mode_name

# What stays legible on a page.
_MAX_TYPES = 8
_MAX_PANELS_ACROSS = 4
_MODE_FONT_SIZE = 6
# A type with less than this share of both the errors and the penalty would have no visible bar.
_RARE_SHARE = 0.01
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
# In points, between the axis and a type's label.
_ROOM_FOR_MODES = 34
_OUTLINE = 0.3
_FEWER_DOCUMENTS_HATCH = "//////"

Entry = tuple[str, str, str]
"""A judge, a system and a mode."""
Kind = tuple[str, str]
"""A category and a type."""


class ErrorPlots:
    """Of the comparable documents. A panel has, from the top, each mode's total and then each type's bars."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._documents: Counter[Entry] = Counter()
        # By severity.
        self._bars: dict[tuple[Entry, Kind], list[float]] = defaultdict(lambda: [0.0] * len(SEVERITIES))
        for assessment, scored in zip(results.run.assessments, results.documents, strict=True):
            if scored.task in results.compared_tasks:
                entry = scored.judge, scored.system, scored.mode
                self._documents[entry] += 1
                for error, share in results.run.scoring.standing(assessment, {}):
                    self._bars[entry, (error.category, error.type)][SEVERITIES.index(error.severity)] += share
        self._most_documents = max(self._documents.values(), default=0)
        self._kinds = self._shown_kinds()
        self._step = len(results.modes) + _GAP_BETWEEN_TYPES

    def _shown_kinds(self) -> list[Kind]:
        """Those that matter most to some judge, so that a harsh one cannot crowd another out. The commonest first."""
        points = [self._results.run.scoring.weights.points(severity) for severity in SEVERITIES]
        totals: dict[Kind, float] = defaultdict(float)
        tallies: dict[tuple[str, str], dict[Kind, float]] = defaultdict(lambda: defaultdict(float))
        for ((judge, _, _), kind), bar in self._bars.items():
            totals[kind] += sum(bar)
            tallies[judge, "errors"][kind] += sum(bar)
            tallies[judge, "penalty"][kind] += sum(count * weight for count, weight in zip(bar, points, strict=True))
        shares = {kind: max(each[kind] / (sum(each.values()) or 1) for each in tallies.values()) for kind in totals}
        common = [kind for kind in totals if shares[kind] >= _RARE_SHARE]
        shown = sorted(common or totals, key=lambda kind: (-shares[kind], kind))[:_MAX_TYPES]
        return sorted(shown, key=lambda kind: (-totals[kind], kind))

    def of(self, judge: str) -> Iterator[Figure]:
        """One for each page that the systems fill, and none if the judge has no comparable document."""
        documents = [count for (by, _, _), count in self._documents.items() if by == judge]
        systems = self._results.systems[: figures.MAX_SYSTEMS]
        height = _PANEL_FRAME_HEIGHT + (len(self._kinds) + 1) * max(_MIN_TYPE_HEIGHT, _BAR_HEIGHT * self._step)
        per_page = _evenly(
            len(systems), _MAX_PANELS_ACROSS * max(1, int((figures.MAX_HEIGHT - _FRAME_HEIGHT) / height))
        )
        across = _evenly(per_page, _MAX_PANELS_ACROSS)
        bars = [
            sum(bar) for ((_, system, _), kind), bar in self._bars.items() if system in systems and kind in self._kinds
        ]

        caption = f"Errors in {counted(self._most_documents, 'document')}"
        if hidden := sum(
            sum(bar) for ((by, _, _), kind), bar in self._bars.items() if by == judge and kind not in self._kinds
        ):
            caption += f"; {hidden:,.0f} of rarer types are only in the totals"
        caption += f"; the best {len(systems)} systems" * (len(systems) < len(self._results.systems))
        keys = [Patch(fc=colour, ec="black", lw=_OUTLINE, label=name) for name, colour in SEVERITY_COLOURS.items()]
        if any(count < self._most_documents for count in documents):
            keys.append(Patch(fill=False, lw=_OUTLINE, hatch=_FEWER_DOCUMENTS_HATCH, label="in fewer documents"))

        for first in range(0, len(systems), per_page) if documents else ():
            on_page = systems[first : first + per_page]
            down = math.ceil(len(on_page) / across)
            figure = figures.new_figure(_FRAME_HEIGHT + down * height)
            for number, system in enumerate(on_page):
                panel = figure.add_subplot(down, across, number + 1, xlim=(0, 1.05 * max([1, *bars])))
                self._draw_panel(panel, judge, system, across)
                if number % across == 0:
                    self._label_rows(panel)
            title = f"Judge: {short(self._results.names.judge(judge), 60)}"
            figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), title=title)
            figure.supxlabel(caption, size=FONT_SIZE)
            yield figure

    def _draw_panel(self, panel: Axes, judge: str, system: str, across: int) -> None:
        for place, mode in enumerate(self._results.modes):
            entry = judge, system, mode
            if self._documents[entry]:
                self._draw_bars(panel, entry, place)
                continue
            reason = "not judged" if system in self._results.systems_in(mode) else "not submitted"
            for row in range(len(self._kinds) + 1):
                _write(panel, reason, row * self._step + place, color="#666666", style="italic")
        width = (figures.WIDTH - _LABELS_WIDTH) / across
        panel.set_title(wrapped(self._results.names.system(system), width, SMALL_FONT_SIZE), size=SMALL_FONT_SIZE)
        # In a narrow panel, more numbers would run into each other.
        panel.xaxis.set_major_locator(MaxNLocator(6 if across <= 2 else 3, integer=True))
        panel.set(ylim=((len(self._kinds) + 1) * self._step - _END_MARGIN, -_END_MARGIN), yticks=[])
        panel.tick_params(labelsize=SMALL_FONT_SIZE)
        panel.grid(axis="x")

    def _draw_bars(self, panel: Axes, entry: Entry, place: int) -> None:
        has_fewer = self._documents[entry] < self._most_documents
        total = sum(sum(bar) for (its, _), bar in self._bars.items() if its == entry)
        _write(panel, f"{total:,.0f}" + f" in {counted(self._documents[entry], 'document')}" * has_fewer, place)
        boxes, colours = [], []
        for row, kind in enumerate(self._kinds, 1):
            top, bottom = (row * self._step + place + edge for edge in (-_HALF_BAR, _HALF_BAR))
            left = 0.0
            for count, colour in zip(self._bars[entry, kind], SEVERITY_COLOURS.values(), strict=True):
                if count:
                    boxes.append([(left, top), (left + count, top), (left + count, bottom), (left, bottom)])
                    colours.append(colour)
                left += count
        hatch = _FEWER_DOCUMENTS_HATCH if has_fewer else None
        # One collection is drawn far more quickly than a patch for each box.
        panel.add_collection(PolyCollection(boxes, fc=colours, ec="black", lw=_OUTLINE, hatch=hatch), autolim=False)

    def _label_rows(self, panel: Axes) -> None:
        """A type has its category only where another has a type of the same name."""
        modes, types = self._results.modes, [type for _, type in self._kinds]
        names = [f"{category}: {type}" if types.count(type) > 1 else type for category, type in self._kinds]
        labels = [
            wrapped(name.replace("_", " "), _TYPE_LABEL_WIDTH, SMALL_FONT_SIZE) for name in ["total errors", *names]
        ]
        panel.set_yticks([row * self._step + (len(modes) - 1) / 2 for row in range(len(labels))], labels)
        panel.tick_params(axis="y", length=0)
        if len(modes) > 1:
            panel.tick_params(axis="y", pad=_ROOM_FOR_MODES)
            for row, (place, mode) in product(range(len(labels)), enumerate(modes)):
                _write(panel, short(mode_name(mode), 10), row * self._step + place, ha="right")


def _evenly(count: int, most: int) -> int:
    """The size of the fewest equal groups, of at most `most`, that hold `count`."""
    return math.ceil(count / math.ceil(count / most))


def _write(panel: Axes, text: str, position: float, ha: str = "left", **look: Any) -> None:
    """Beside the y axis: inside the panel, or aligned right outside it."""
    look |= {"ha": ha, "va": "center", "size": _MODE_FONT_SIZE, "in_layout": False}
    panel.annotate(text, (0, position), (2 if ha == "left" else -2, 0), textcoords="offset points", **look)
