from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import judge as library
from judge.cli.options import Json

app = App(name="cache", help="Show, prune and merge reply caches.", sort_key=99)
Folder = Annotated[Path | None, Parameter(help="The cache's folder. Default: $JUDGE_CACHE, else cache/.")]


@app.default
@app.command
def show(*, cache: Folder = None, json: Json = False) -> int:
    """List what the cache holds for each model."""
    from judge.cli.outcome import show_result

    return show_result(library.show_cache(cache=cache), json)


@app.command
def prune(
    *,
    model: str | None = None,
    older_than: float | None = None,
    too_long: bool = False,
    batches: bool = False,
    cache: Folder = None,
) -> None:
    """Delete the entries that meet every condition given.

    Args:
        model: Only this model's, as judge cache lists it.
        older_than: Only those older than this many days.
        too_long: Only the notes that a prompt was too long, after giving a server a longer context.
        batches: Delete no reply, and give up the open batches, so that their requests are asked again.
    """
    from judge.cli.terminal import out

    count = library.prune_cache(model=model, older_than=older_than, too_long=too_long, batches=batches, cache=cache)
    out(f"Gave up {count:,} batches." if batches else f"Deleted {count:,} entries.")


@app.command
def merge(others: list[Path], /, *, cache: Folder = None) -> None:
    """Copy the replies of other caches into this one.

    Args:
        others: The folders of the other caches.
    """
    from judge.cli.terminal import out

    for other in others:
        out(f"{other}: added {library.merge_cache(other, cache=cache):,} entries.")
