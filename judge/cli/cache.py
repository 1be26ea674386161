from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from judge.cli.options import Json

app = App(name="cache", help="Show, prune and merge reply caches.", sort_key=99)
Folder = Annotated[Path | None, Parameter(help="The cache's folder. Default: $JUDGE_CACHE, else cache/.")]


def _folder(given: Path | None) -> Path:
    from judge.settings import default_cache

    return given or default_cache()


@app.default
@app.command
def show(*, cache: Folder = None, json: Json = False) -> None:
    """List what the cache holds for each model."""
    from dataclasses import asdict

    from judge.cli import terminal
    from judge.engine.upkeep import holdings
    from judge.report.account_tables import cache_table

    found = holdings(_folder(cache))
    if json:
        terminal.out_json(list(map(asdict, found)))
    else:
        terminal.show(cache_table(found, _folder(cache)))


@app.command
def prune(
    *, model: str | None = None, older_than: float | None = None, too_long: bool = False, cache: Folder = None
) -> None:
    """Delete the entries that meet every condition given.

    Args:
        model: Only this model's, as judge cache lists it.
        older_than: Only those older than this many days.
        too_long: Only the notes that a prompt was too long, after giving a server a longer context.
    """
    from judge.cli.terminal import out
    from judge.engine import upkeep

    out(f"Deleted {upkeep.prune(_folder(cache), model, older_than, too_long):,} entries.")


@app.command
def merge(others: list[Path], /, *, cache: Folder = None) -> None:
    """Copy the replies of other caches into this one.

    Args:
        others: The folders of the other caches.
    """
    from judge.cli.terminal import out
    from judge.engine import upkeep

    for other in others:
        out(f"{other}: added {upkeep.merge(_folder(cache), other):,} entries.")
