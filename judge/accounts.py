"""What a judge's calls used and cost, or are expected to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

# Below this, whole cents would hide most of an amount.
_SMALL_DOLLARS = 0.1


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens. `prompt` includes those read from the provider's prefix cache and those written to it."""

    prompt: int = 0
    cached: int = 0
    written: int = 0
    completion: int = 0
    reasoning: int = 0
    """The part of `completion` that was hidden thinking."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt + other.prompt,
            self.cached + other.cached,
            self.written + other.written,
            self.completion + other.completion,
            self.reasoning + other.reasoning,
        )


@dataclass(frozen=True, slots=True)
class Estimate:
    """Dollars are None for a model with no price, and for a way that it lacks.

    `in_batch` assumes no cache hit, as providers promise none there.
    """

    judge: str
    calls: int = 0
    in_cache: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    plain: float | None = 0.0
    with_caching: float | None = 0.0
    in_batch: float | None = 0.0
    with_flex: float | None = None
    measured_replies: int = 0
    """How many of the model's replies in the cache the token counts rest on."""

    @property
    def cheapest(self) -> str | None:
        """`--flex`, `--batch` or `no flag`. None if it costs nothing, or has no price."""
        ways = {"no flag": self.with_caching, "--flex": self.with_flex, "--batch": self.in_batch}
        priced = {way: dollars for way, dollars in ways.items() if dollars}
        return min(priced, key=priced.__getitem__, default=None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Account:
    """One judge's spending in one command."""

    calls: int = 0
    from_cache: int = 0
    rate_limited: int = 0
    usage: Usage = Usage()
    cost: float | None = 0.0
    """Dollars, or None for a model with no price."""
    unconfirmed: float = 0.0
    """The part of `cost` that is the worst case of calls that brought no answer or no usage, and may be billed."""
    saved: float = 0.0
    """What prefix caching, flex and batches took off the list price."""
    reused: float | None = 0.0
    """What the replies from the cache cost when they were asked for, if that is known."""
    stopped: str | None = None
    """Why the judge gave up before the end."""
    estimate: Estimate | None = None
    """Only a dry run has one."""

    @property
    def unconfirmed_note(self) -> str:
        cause = "the worst case of calls with no answer or usage"
        return f"{dollars(self.unconfirmed)} of the cost is unconfirmed: {cause}"

    def __add__(self, other: "Account") -> "Account":
        return Account(
            calls=self.calls + other.calls,
            from_cache=self.from_cache + other.from_cache,
            rate_limited=self.rate_limited + other.rate_limited,
            usage=self.usage + other.usage,
            cost=known_sum(self.cost, other.cost),
            unconfirmed=self.unconfirmed + other.unconfirmed,
            saved=self.saved + other.saved,
            reused=known_sum(self.reused, other.reused),
            stopped=self.stopped or other.stopped,
        )


def dollars(amount: float | None) -> str:
    if amount is None:
        return "no price"
    if 0 < amount < _SMALL_DOLLARS:
        return f"${amount:.4f}"
    return f"${amount:,.2f}"


def known_sum(*amounts: float | None) -> float | None:
    """None if one of them is unknown."""
    return None if None in amounts else sum(amount or 0.0 for amount in amounts)


def added_up(*spendings: Mapping[str, Account]) -> dict[str, Account]:
    """By judge. One that made no call is left out: that it has no price should not make a total unknown."""
    totals: dict[str, Account] = {}
    for spending in spendings:
        for judge, account in spending.items():
            if account.calls:
                totals[judge] = totals.get(judge, Account()) + replace(account, stopped=None)
    return totals


@dataclass(slots=True)
class Tally:
    """A judge's progress and spending while it works."""

    judge: str
    total: int = 0
    done: int = 0
    failed: int = 0
    account: Account = Account()
    stopped: str | None = None


Watch = Callable[[Tally], object]
"""Is given each tally as its work begins. The tally then changes in place."""
