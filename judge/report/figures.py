"""What all plots share: print size, fonts, and colours that survive greyscale and colour blindness."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from judge import escaping
from judge.runs.writing import write_file

WIDTH = 6.3
"""Inches: the text width of an ACL paper."""

# Each step is darker than the last.
SEVERITY_COLOURS = {"minor": "#f3e3a3", "major": "#e08a3c", "critical": "#5e1a3a"}
# Okabe and Ito's colours, each with a shape of its own.
SERIES = (("#0072b2", "o"), ("#e69f00", "s"), ("#000000", "^"), ("#009e73", "D"), ("#cc79a7", "v"), ("#56b4e9", "P"))
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK TC", "PingFang TC", "Microsoft JhengHei", "Arial Unicode MS")


def series(index: int) -> tuple[str, str]:
    return SERIES[index % len(SERIES)]


def short(label: str, limit: int = 28) -> str:
    label = escaping.one_line(label)
    return label if len(label) <= limit else f"{label[: limit - 9]}…{label[-8:]}"


@contextmanager
def style() -> Iterator[None]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    settings: Any = {
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)],
        "font.size": 8,
        "axes.titlesize": 8,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#dddddd",
        "grid.linewidth": 0.5,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        # A system's name can hold dollar signs.
        "text.parse_math": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save(figure: Figure, folder: Path, name: str) -> bytes:
    """Write the PDF and the PNG, and return the PNG."""
    for kind, options in (("pdf", {"metadata": {"CreationDate": None}}), ("png", {"dpi": 200})):
        image = io.BytesIO()
        figure.savefig(image, format=kind, **options)
        write_file(folder / f"{escaping.file_name(name)}.{kind}", image.getvalue())
        # The layout is the slow part, and it is the same for both.
        figure.set_layout_engine("none")
    return image.getvalue()
