"""Results go to standard output, progress and notices to standard error."""

import json
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table as RichTable
from rich.text import Text

from judge import escaping

if TYPE_CHECKING:
    from judge.engine.jobs import Tally
    from judge.report.table import Table

_PLAIN_PROGRESS_SECONDS = 15


def say(message: str) -> None:
    print(escaping.one_line(message), file=sys.stderr, flush=True)


def out(line: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(escaping.terminal(line).encode(encoding, "replace").decode(encoding))


def out_json(rows: object) -> None:
    print(json.dumps(rows, indent=1, allow_nan=False))


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def notices() -> Iterator[None]:
    logger, handler = logging.getLogger("judge"), _Notices()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def show(table: "Table") -> None:
    """Never cuts a number short: a table that is wider than the terminal wraps instead."""
    skip = int(table.sections)
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, safe_box=True)
    rows = list(table.cells())
    sections = {cells[0] for cells in rows} if skip else set()
    # Long headings go above a table of their own, short ones between the rows.
    if len(sections) > 1 and max(map(len, sections)) > 40:
        for section in dict.fromkeys(cells[0] for cells in rows):
            part = [row for row in table.rows if row[0] == section]
            last = section == rows[-1][0]
            show(type(table)(table.name, table.caption, table.columns, part, table.notes if last else (), True))
        return
    for column in table.columns[skip:]:
        head = escaping.terminal("\n".join(filter(None, column.heads)))
        grid.add_column(Text(head), justify="left" if column.digits is None else "right", no_wrap=True)
    previous = None
    for cells in rows:
        if len(sections) > 1 and cells[0] != previous:
            grid.add_row(Text(escaping.one_line(cells[0]), "bold"))
            previous = cells[0]
        first, *rest = (escaping.one_line(cell) for cell in cells[skip:])
        grid.add_row(Text("  " + first if len(sections) > 1 else first), *map(Text, rest))
    console = Console(width=1000, highlight=False)
    out(f"{table.caption.rstrip('.')}: {escaping.one_line(min(sections))}" if len(sections) == 1 else table.caption)
    with console.capture() as captured:
        console.print(grid)
    encoding = sys.stdout.encoding or "utf-8"
    print(
        "\n".join(line.rstrip() for line in captured.get().split("\n")).encode(encoding, "replace").decode(encoding),
        end="",
    )
    for note in table.notes:
        out(note)
    out()


def _state(tally: "Tally", began: float, done_then: int) -> str:
    parts = [f"{tally.done:,}/{tally.total:,}"]
    if tally.calls:
        parts += [f"{tally.failed:,} failed", "no price" if tally.cost is None else f"${tally.cost:,.2f}"]
    if tally.stopped:
        parts.append("stopped")
    elif done_then < tally.done < tally.total:
        left = round((time.monotonic() - began) / (tally.done - done_then) * (tally.total - tally.done))
        parts.append(f"{left // 3600}:{left // 60 % 60:02}:{left % 60:02} left")
    return "  ".join(parts)


@contextmanager
def progress() -> Iterator[Callable[["Tally"], None]]:
    """A bar for each tally on a terminal, and a line now and then in a log."""
    tallies: list[tuple[Tally, float, int]] = []

    def watch(tally: "Tally") -> None:
        tallies.append((tally, time.monotonic(), tally.done))

    def bars() -> RichTable:
        grid = RichTable.grid(padding=(0, 2))
        for entry in list(tallies):
            bar = ProgressBar(max(1, entry[0].total), entry[0].done, width=24)
            grid.add_row(Text(escaping.one_line(entry[0].judge)), bar, Text(_state(*entry)))
        return grid

    if sys.stderr.isatty():
        with Live(get_renderable=bars, console=Console(stderr=True), transient=True, redirect_stdout=False):
            yield watch
        return
    finished = threading.Event()

    def log_lines() -> None:
        while not finished.wait(_PLAIN_PROGRESS_SECONDS):
            for entry in list(tallies):
                if entry[0].done < entry[0].total and not entry[0].stopped:
                    say(f"{entry[0].judge}: {_state(*entry)}")

    threading.Thread(target=log_lines, daemon=True).start()
    try:
        yield watch
    finally:
        finished.set()
