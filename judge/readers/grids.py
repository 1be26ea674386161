"""The cells of a table as text, before its header is known."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row with a `fault` is malformed, and its cells mean nothing. The message has its file and line."""

    line: int
    cells: list[str]
    fault: str | None = None
    untrimmed: list[str] | None = field(default=None, compare=False)
    """The cells with the space around them, if any has some."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A worksheet, or a text file split at one separator. `fault` says why its rows end early, if they do."""

    rows: list[TableRow]
    name: str = ""
    fault: str | None = None


def trimmed(rows: Iterable[TableRow]) -> list[TableRow]:
    """The rows that are not blank, without the space around their cells."""
    kept = []
    for row in rows:
        cells = [cell.strip().lstrip("\ufeff") for cell in row.cells]
        if any(cells) or row.fault:
            kept.append(TableRow(row.line, cells, row.fault, None if cells == row.cells else row.cells))
    return kept
