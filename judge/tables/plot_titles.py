"""Set names in the space that a plot has for them, without breaking a word."""

import re

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from judge import escaping

_POINTS_PER_INCH = 72
_AFTER_SPACE = re.compile(r"(?<= )")
_AFTER_SEPARATOR = re.compile(r"(?<=[ _:/-])")
_MAX_LINES = 3
# The names of systems and models often differ only in a suffix, such as a date.
_KEPT_END_SHARE = 1 / 3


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
    return "\n".join(_cut(line.rstrip(), width, size) for line in lines)


def _cut(line: str, width: float, size: float) -> str:
    shown = line
    kept = len(line)
    while kept > 1 and (excess := inches(shown, size) / width) > 1:
        kept = min(kept - 1, int(kept / excess))
        kept_end = int(kept * _KEPT_END_SHARE)
        shown = f"{line[: kept - kept_end]}…{line[len(line) - kept_end :]}"
    return shown
