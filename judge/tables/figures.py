"""What all plots share: print size, fonts, names that fit, and colours that survive greyscale and colour blindness."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from judge import escaping
from judge.stats.interval import Interval

WIDTH = 6.3
"""Inches: the text width of an ACL paper."""
MAX_HEIGHT = 8.6
"""Inches: what leaves space for a caption on its page."""
FONT_SIZE = 8
SMALL_FONT_SIZE = 7
MAX_SYSTEMS = 25
"""More do not fit on a page. A plot then shows the best."""

# Sharp at the page's width on a dense screen.
_PNG_DPI = 200
# The names of systems and models often differ only in a suffix, such as a date.
_KEPT_END_OF_LABEL = 8
# In inches.
_NOTE_MARGIN = 0.04
_FRAME_HEIGHT = 1.0
_NAMES_WIDTH = 1.9
_LEGEND_KEY_WIDTH = 0.6
_GAP_BETWEEN_ROWS = 0.14
_SERIES_HEIGHT = 0.09
# How much of a row its series take up. The rest separates it from the next.
_ROW_SHARE = 0.7
# DejaVu Sans has no Chinese or Japanese.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK TC", "PingFang TC", "Microsoft JhengHei", "Arial Unicode MS")

_POINTS_PER_INCH = 72
_AFTER_SPACE = re.compile(r"(?<= )")
_AFTER_SEPARATOR = re.compile(r"(?<=[ _:/-])")
_MAX_LINES = 3

# Each step is darker than the last.
SEVERITY_COLOURS = {"minor": "#f3e3a3", "major": "#e08a3c", "critical": "#5e1a3a"}


class SeriesStyle(NamedTuple):
    colour: str
    marker: str


# Okabe and Ito's colours, each with a shape of its own.
SERIES = (
    SeriesStyle("#0072b2", "o"),
    SeriesStyle("#e69f00", "s"),
    SeriesStyle("#000000", "^"),
    SeriesStyle("#009e73", "D"),
    SeriesStyle("#cc79a7", "v"),
    SeriesStyle("#56b4e9", "P"),
    SeriesStyle("#d55e00", "X"),
)


def series(index: int) -> SeriesStyle:
    """When the colours run out they come again, each time with other shapes."""
    lap, place = divmod(index, len(SERIES))
    return SeriesStyle(SERIES[place].colour, SERIES[(place + lap) % len(SERIES)].marker)


def short(label: str, limit: int = 28) -> str:
    """On one line, and cut in the middle if it is too long."""
    label = escaping.one_line(label)
    if len(label) <= limit:
        return label
    kept_end = min(_KEPT_END_OF_LABEL, limit // 2)
    kept_start = limit - kept_end - len("…")
    return f"{label[:kept_start]}…{label[-kept_end:]}"


@contextmanager
def style() -> Iterator[None]:
    """Figures must be made and saved inside this."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fallbacks = [font for font in _FALLBACK_FONTS if font in installed]
    settings: Any = {
        "font.family": ["DejaVu Sans", *fallbacks],
        "font.size": FONT_SIZE,
        "axes.titlesize": FONT_SIZE,
        # A fixed place spares measuring both axes at every drawing, to see whether the title must move.
        "axes.titley": 1.0,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#dddddd",
        "grid.linewidth": 0.5,
        "hatch.linewidth": 0.4,
        "legend.frameon": False,
        # Whatever the user's matplotlibrc says, a layout that is fixed stays so.
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
        # TrueType, as publishers refuse Type 3 fonts.
        "pdf.fonttype": 42,
        # A system's name can hold dollar signs.
        "text.parse_math": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """In inches. It has the PNG's canvas from the start, so that each text is measured once for layout and PNG."""
    figure = Figure((width, height), dpi=_PNG_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


Dots = Mapping[str, Sequence[Interval]]
"""For each series, such as a mode, a value in each row. It is NaN where there is none."""


def dot_plot(rows: Sequence[str], panels: Mapping[str, Dots], caption: str = "") -> Figure:
    """A panel for each title, and in each row a marker with its interval for each series. All have the same series."""
    labels = list(next(iter(panels.values())))
    row_height = _GAP_BETWEEN_ROWS + _SERIES_HEIGHT * len(labels)
    figure = new_figure(min(MAX_HEIGHT, _FRAME_HEIGHT + len(rows) * row_height))
    (axes,) = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for panel, (title, dots) in zip(axes, panels.items(), strict=True):
        for index, (label, values) in enumerate(dots.items()):
            places = [dot_place(row, index, len(labels)) for row in range(len(rows))]
            look = series(index)
            panel.hlines(places, [each.low for each in values], [each.high for each in values], look.colour, lw=1.2)
            panel.plot([each.value for each in values], places, look.marker, color=look.colour, ms=4, label=label)
        panel.set(title=wrapped(title, (WIDTH - _NAMES_WIDTH) / len(panels), FONT_SIZE), ylim=(len(rows) - 0.5, -0.5))
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.grid(axis="x")
        for row in range(1, len(rows)) if len(labels) > 1 else ():
            panel.axhline(row - 0.5, color="#eeeeee", linewidth=0.5)
    axes[0].set_yticks(range(len(rows)), list(map(short, rows)))
    if len(labels) > 1:
        columns = max(1, int(WIDTH / (_LEGEND_KEY_WIDTH + max(inches(label, FONT_SIZE) for label in labels))))
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=columns)
    figure.supxlabel(wrapped(caption, WIDTH, FONT_SIZE), size=FONT_SIZE)
    return figure


def dot_place(row: int, index: int, count: int) -> float:
    """On the y axis, for one of `count` series."""
    return row + (index - (count - 1) / 2) * _ROW_SHARE / count


def fix_layout(figure: Figure) -> None:
    """Place the panels for good. With a layout engine, each saving would lay them out again and draw them twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def _add_notes(figure: Figure, notes: Sequence[str]) -> Bbox:
    """Returns the area to save, in inches. It grows for the notes, so that the plot keeps its size."""
    lines = "\n".join(map(escaping.one_line, notes))
    text = figure.text(0.5, 0, lines, size=SMALL_FONT_SIZE, horizontalalignment="center", verticalalignment="top")
    extent = text.get_window_extent().transformed(figure.dpi_scale_trans.inverted())
    return Bbox.union([figure.bbox_inches, extent.padded(_NOTE_MARGIN)])


def save(figure: Figure, folder: Path, name: str, notes: Sequence[str] = ()) -> bytes:
    """Write the PNG and the PDF, with the notes below the plot, and return the PNG."""
    fix_layout(figure)
    area = _add_notes(figure, notes) if notes else None
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=_PNG_DPI, bbox_inches=area)
    folder.mkdir(parents=True, exist_ok=True)
    stem = escaping.file_name(name)
    (folder / f"{stem}.png").write_bytes(png.getvalue())
    # With no date, the same scores give the same bytes.
    figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None}, bbox_inches=area)
    return png.getvalue()


def inches(text: str, size: float) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)
    return width / _POINTS_PER_INCH


def wrapped(name: str, width: float, size: float) -> str:
    """Lines break at spaces, or if they must after `_`, `-`, `:` or `/`. What still does not fit is cut with `…`."""
    lines = [""]
    for word in _AFTER_SPACE.split(escaping.one_line(name)):
        for part in [word] if inches(word.rstrip(), size) <= width else _AFTER_SEPARATOR.split(word):
            if lines[-1] and len(lines) < _MAX_LINES and inches((lines[-1] + part).rstrip(), size) > width:
                lines.append("")
            lines[-1] += part
    return "\n".join(cut(line.rstrip(), width, size) for line in lines)


def cut(line: str, width: float, size: float) -> str:
    limit = len(line)
    while limit > 2 and (excess := inches(short(line, limit), size) / width) > 1:
        limit = max(2, min(limit - 1, int(limit / excess)))
    return short(line, limit)
