"""What tokens cost."""

from functools import cache
from typing import Annotated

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
        return self

    def plain(self, usage: Usage) -> float:
        """The cost with no prefix cache and no batch."""
        return self.cost(Usage(usage.prompt, completion=usage.completion))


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
    # A tiered price has its lowest tier in `base`, which holds every prompt that fits the default context.
    return Price(**{name: float(getattr(rate, "base", rate)) for name, rate in rates.items() if rate is not None})
