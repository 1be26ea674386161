"""What tokens cost."""

from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from judge.accounts import Usage

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
BATCH_DISCOUNT = 0.5


class Price(BaseModel):
    """Dollars a million tokens. Reading and writing the prefix cache cost as much as input, unless given."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input: Dollars
    output: Dollars
    cached: Dollars | None = None
    cache_write: Dollars | None = None
    above: dict[int, "Price"] = Field(default={}, repr=False)
    """The rates of the whole call, by the number of prompt tokens above which they hold."""

    def __hash__(self) -> int:
        return hash((self.input, self.output, self.cached, self.cache_write))

    def cost(self, usage: Usage, batch: bool = False) -> float:
        dollars = (
            (usage.prompt - usage.cached - usage.written) * self.input
            + usage.cached * (self.input if self.cached is None else self.cached)
            + usage.written * (self.input if self.cache_write is None else self.cache_write)
            + usage.completion * self.output
        )
        return dollars / 1e6 * (BATCH_DISCOUNT if batch else 1)

    def for_prompt(self, tokens: int) -> "Price":
        """The rates of a call with so long a prompt."""
        passed = [start for start in self.above if tokens > start]
        return self.above[max(passed)] if passed else self

    def plain(self, usage: Usage, batch: bool = False) -> float:
        """The cost with no prefix cache."""
        return self.cost(Usage(usage.prompt, completion=usage.completion), batch)


FREE = Price(input=0, output=0)


@cache
def list_price(provider: str, model: str) -> Price | None:
    """From the table that genai-prices ships, without the network."""
    import genai_prices

    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), model, provider_id=provider).model_price
    except LookupError:
        return None
    names = {"input": "input", "output": "output", "cached": "cache_read", "cache_write": "cache_write"}
    rates = {ours: getattr(found, f"{theirs}_mtok", None) for ours, theirs in names.items()}
    if not rates["input"] or not rates["output"]:
        return None
    rates = {name: rate for name, rate in rates.items() if rate is not None}
    starts = {tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())}
    above = {start: Price.model_validate(_rates_at(rates, start + 1)) for start in starts}
    return Price(**_rates_at(rates, 0), above=above)


def _rates_at(rates: dict[str, Any], prompt_tokens: int) -> dict[str, float]:
    """Each of genai-prices' rates is a number, or a `base` with `tiers` in ascending order."""
    found = {}
    for name, rate in rates.items():
        passed = [tier.price for tier in getattr(rate, "tiers", ()) if prompt_tokens > tier.start]
        found[name] = float(passed[-1] if passed else getattr(rate, "base", rate))
    # For Gemini on OpenRouter it is only the fee for storage, which comes on top of the input.
    if "cache_write" in found and found["cache_write"] < found["input"]:
        found["cache_write"] += found["input"]
    return found
