"""Results go to standard output, and notices to standard error."""

import json
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from judge import escaping
from judge.accounts import Account

if TYPE_CHECKING:
    from judge.tables.result_frame import ResultFrame
    from judge.tables.table import Table

# Exit statuses.
DONE = 0
BAD_INPUT = 2
INCOMPLETE = 3
GATE_FAILED = 4
# As shells report SIGINT and SIGPIPE.
INTERRUPTED = 130
BROKEN_PIPE = 141

GO_ON = "Once the cause is gone, a new run asks only for what is missing."

# A longer heading goes above a table of its own, and a shorter one between the rows.
_LONGEST_INLINE_HEADING = 40
# So wide that rich never cuts a number short. A narrower terminal wraps the lines instead.
_UNBOUNDED_WIDTH = 1000


def say(message: str) -> None:
    print(escaping.one_line(message), file=sys.stderr, flush=True)


def out(line: str = "") -> None:
    _write(escaping.terminal(line) + "\n")


def out_json(rows: object) -> None:
    print(json.dumps(rows, indent=1, allow_nan=False))


def _write(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "replace").decode(encoding))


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
    headings = list(dict.fromkeys(str(row[0]) for row in table.rows)) if table.sections else []
    if len(headings) > 1 and max(map(len, headings)) > _LONGEST_INLINE_HEADING:
        for heading in headings:
            rows = [row for row in table.rows if str(row[0]) == heading]
            show(replace(table, rows=rows, notes=table.notes if heading == headings[-1] else ()))
        return
    out(f"{table.caption.rstrip('.')}: {escaping.one_line(headings[0])}" if len(headings) == 1 else table.caption)
    console = Console(width=_UNBOUNDED_WIDTH, highlight=False)
    with console.capture() as captured:
        console.print(_grid(table, with_headings=len(headings) > 1))
    _write("\n".join(line.rstrip() for line in captured.get().split("\n")))
    for note in table.notes:
        out(note)
    out()


def _grid(table: "Table", with_headings: bool) -> RichTable:
    first_column = 1 if table.sections else 0
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, safe_box=True)
    for column in table.columns[first_column:]:
        head = escaping.terminal("\n".join(filter(None, column.heads)))
        grid.add_column(Text(head), justify="left" if column.digits is None else "right", no_wrap=True)
    heading = None
    for cells in table.cells():
        if with_headings and cells[0] != heading:
            heading = cells[0]
            grid.add_row(Text(escaping.one_line(heading), "bold"))
        first, *rest = map(escaping.one_line, cells[first_column:])
        grid.add_row(Text(f"  {first}" if with_headings else first), *map(Text, rest))
    return grid


def show_result(result: "ResultFrame", as_json: bool, *, wrote: str = "", if_incomplete: str = "") -> int:
    if as_json:
        out_json(result.json_rows)
    else:
        for table in result.tables:
            show(table)
    show_spending(result.accounts)
    if wrote:
        say(f"Wrote {wrote}.")
    if not result.complete:
        if if_incomplete:
            say(if_incomplete)
        return INCOMPLETE
    return DONE if result.passed else GATE_FAILED


def show_spending(accounts: Mapping[str, Account]) -> None:
    """On standard error, as it is no result."""
    for judge, account in accounts.items():
        if account.estimate or not (account.calls or account.from_cache):
            continue
        usage = account.usage
        money = "no price known" if account.cost is None else f"${account.cost:,.2f}, ${account.saved:,.2f} saved"
        if account.unconfirmed:
            money += f"; {account.unconfirmed_note}"
        say(
            f"{judge}: {account.calls:,} calls, {account.from_cache:,} replies from the cache; "
            f"{usage.prompt:,} prompt tokens, {usage.cached:,} cached ({usage.cached / max(1, usage.prompt):.0%}); "
            f"{money}."
        )
