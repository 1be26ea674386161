"""The table of a dry run, which every command that asks a model has."""

from collections.abc import Mapping

from judge.accounts import Account, dollars
from judge.tables.table import Table, integer, number, text


def estimate_table(accounts: Mapping[str, Account]) -> Table:
    """Of a dry run, whose accounts have estimates."""
    estimates = [account.estimate for account in accounts.values() if account.estimate]
    rows = []
    for estimate in estimates:
        uncached_tokens = estimate.prompt_tokens - estimate.cached_tokens
        tokens = [uncached_tokens, estimate.cached_tokens, estimate.completion_tokens]
        prices = [dollars(estimate.plain), dollars(estimate.with_caching)]
        # A way that the model lacks has no figure, which is not the same as no price.
        other_ways = [None if amount is None else dollars(amount) for amount in (estimate.with_flex, estimate.in_batch)]
        rows.append(
            [estimate.judge, estimate.calls, estimate.in_cache, *tokens, *prices, *other_ways, estimate.cheapest]
        )
    counts = ("Calls", "In cache", "Uncached tokens", "Cached tokens", "Output tokens")
    ways = ("Plain", "With prefix caching", "With --flex", "In batch")
    columns = [text("Judge"), *map(integer, counts), *map(number, ways), text("Cheapest")]
    notes = [
        f"{each.judge}: the tokens follow its {each.measured_replies:,} replies in the cache."
        for each in estimates
        if each.measured_replies
    ]
    if len(notes) < len(estimates):
        notes.append(
            "Until the cache has some of a model's replies, tokens are estimated from the text's length, and output "
            "assumes a typical reply, with hidden reasoning if any."
        )
    return Table("estimate", "Dry run: nothing was sent.", columns, rows, notes)
