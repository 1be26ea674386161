"""Progress on standard error: a bar for each tally on a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table as RichTable
from rich.text import Text

from judge import escaping
from judge.accounts import Tally, Watch
from judge.cli.terminal import say

_SECONDS_BETWEEN_LINES = 15
_BAR_WIDTH = 24


class _Watched:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._began = time.monotonic()
        self._done_then = tally.done

    def __str__(self) -> str:
        tally = self.tally
        parts = [f"{tally.done:,}/{tally.total:,}"]
        if tally.account.calls:
            cost = tally.account.cost
            parts += [f"{tally.failed:,} failed", "no price" if cost is None else f"${cost:,.2f}"]
        if tally.stopped:
            parts.append("stopped")
        elif self._done_then < tally.done < tally.total:
            seconds_each = (time.monotonic() - self._began) / (tally.done - self._done_then)
            parts.append(f"{timedelta(seconds=round(seconds_each * (tally.total - tally.done)))} left")
        return "  ".join(parts)


@contextmanager
def progress() -> Iterator[Watch]:
    watched: list[_Watched] = []
    display = _bars(watched) if sys.stderr.isatty() else _log_lines(watched)
    with display:
        yield lambda tally: watched.append(_Watched(tally))


def _bars(watched: Sequence[_Watched]) -> AbstractContextManager[object]:
    def draw() -> RichTable:
        grid = RichTable.grid(padding=(0, 2))
        for each in list(watched):
            bar = ProgressBar(max(1, each.tally.total), each.tally.done, width=_BAR_WIDTH)
            grid.add_row(Text(escaping.one_line(each.tally.judge)), bar, Text(str(each)))
        return grid

    return Live(get_renderable=draw, console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def _log_lines(watched: Sequence[_Watched]) -> Iterator[None]:
    finished = threading.Event()

    def write_lines() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LINES):
            for each in list(watched):
                if each.tally.done < each.tally.total and not each.tally.stopped:
                    say(f"{each.tally.judge}: {each}")

    threading.Thread(target=write_lines, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
