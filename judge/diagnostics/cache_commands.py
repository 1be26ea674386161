"""`judge cache`. In each function, `cache` is the cache's folder: by default `$JUDGE_CACHE`, else `cache/`."""

from dataclasses import asdict
from datetime import date
from pathlib import Path

from judge.accounts import dollars
from judge.engine import cache_maintenance
from judge.options import default_cache
from judge.settings import PathName
from judge.tables.result_frame import ResultFrame, result_frame
from judge.tables.table import Table, integer, number, text


def show_cache(*, cache: PathName | None = None) -> ResultFrame:
    """What the cache holds: a row for each model."""
    holdings = cache_maintenance.holdings(_folder(cache))
    rows = []
    for each in holdings:
        newest = date.fromtimestamp(each.newest)
        rows.append([each.model, each.replies, each.prompt_tokens, each.completion_tokens, dollars(each.cost), newest])
    counts = map(integer, ("Replies", "Prompt tokens", "Output tokens"))
    columns = [text("Model"), *counts, number("Paid"), text("Newest")]
    table = Table("cache", f"The cache in {_folder(cache)}.", columns, rows, [] if rows else ["It is empty."])
    return result_frame(list(map(asdict, holdings)), [table])


def prune_cache(
    *,
    model: str | None = None,
    older_than: float | None = None,
    too_long: bool = False,
    batches: bool = False,
    cache: PathName | None = None,
) -> int:
    """Delete the entries that meet every condition given, and return how many.

    `older_than` is in days. `too_long` means the notes that a prompt was too long for a model. With `batches`, no
    reply is deleted: open batches are given up, so that their requests are asked again.
    """
    return cache_maintenance.prune(_folder(cache), model, older_than, too_long, batches)


def merge_cache(other: PathName, *, cache: PathName | None = None) -> int:
    """Copy the replies that the cache lacks from the one in `other`, and return how many."""
    return cache_maintenance.merge(_folder(cache), Path(other))


def _folder(given: PathName | None) -> Path:
    return default_cache() if given is None else Path(given)
