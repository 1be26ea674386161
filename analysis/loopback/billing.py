"""What a call used, and what that costs."""

from dataclasses import dataclass

from loopback.served_models import Rates


@dataclass(frozen=True, slots=True, kw_only=True)
class Tokens:
    """`prompt` includes what was read from the cache or written to it, and `output` includes the thinking."""

    prompt: int
    cache_read: int
    cache_written: int
    output: int
    thinking: int

    @property
    def uncached(self) -> int:
        return self.prompt - self.cache_read - self.cache_written


def dollars(tokens: Tokens, rates: Rates, half_price: bool) -> float:
    millionths = (
        tokens.uncached * rates.input
        + tokens.cache_read * rates.cache_read
        + tokens.cache_written * rates.cache_write
        + tokens.output * rates.output
    )
    return millionths / 1e6 / (2 if half_price else 1)
