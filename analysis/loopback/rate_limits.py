"""Limits for a minute, counted and told as each provider does. Each model has a token bucket for each limit."""

import math
import time
from dataclasses import dataclass

from loopback import refusals
from loopback.prefix_cache import readable_tokens
from loopback.state import Bucket, Call, Refusal, State


@dataclass(frozen=True, slots=True)
class _Draw:
    """What a call takes from one bucket."""

    resource: str
    limit: float
    cost: int
    size: float
    level: float

    @property
    def wait(self) -> float:
        return (self.cost - self.level) / self.limit * 60

    @property
    def remaining(self) -> int:
        return max(0, int(self.limit - self.size + self.level - self.cost))


def admit(call: Call, state: State, anthropic: bool) -> dict[str, str]:
    """The reply's headers. Raises a 429 if a limit has no room for the call."""
    tokens = _counted_tokens(call, state, anthropic) if state.tpm else 0
    if state.tpm and tokens > state.tpm:
        state.figures["rate_limited"] += 1
        raise refusals.larger_than_the_limit(call.body["model"], int(state.tpm), tokens)
    draws = []
    if state.rpm:
        draws.append(_draw(call, state, "requests", state.rpm, 1, call.at))
    if state.tpm:
        draws.append(_draw(call, state, "input-tokens" if anthropic else "tokens", state.tpm, tokens, call.at))
    if state.output_tpm and anthropic:
        # Output counts as it is written, so a call needs only that the bucket is not in debt.
        draws.append(_draw(call, state, "output-tokens", state.output_tpm, 0, call.at))
    headers = _headers(draws, state, anthropic)
    wait = max((draw.wait for draw in draws), default=0)
    if wait > 0:
        state.figures["rate_limited"] += 1
        raise _too_many(wait, headers, state, anthropic)
    for draw in draws:
        _take(call, state, draw, call.at)
    state.figures["counted_tokens"] += tokens
    return headers


def count_output(call: Call, state: State, tokens: int) -> None:
    """Count a reply against Anthropic's limit on output."""
    if state.output_tpm:
        now = time.monotonic()
        _take(call, state, _draw(call, state, "output-tokens", state.output_tpm, tokens, now), now)


def _counted_tokens(call: Call, state: State, anthropic: bool) -> int:
    if anthropic:
        return call.tokens - readable_tokens(call, state, anthropic)
    if state.dialect == "openai":
        return max(call.tokens, call.output_limit or 0)
    if state.dialect == "azure":
        return call.tokens + (call.output_limit or 0)
    return call.tokens


def _draw(call: Call, state: State, resource: str, limit: float, cost: int, now: float) -> _Draw:
    a_second = limit / 60
    size = max(a_second * state.burst_seconds, cost)
    bucket = state.buckets.get((call.body["model"], resource), Bucket(size, now))
    level = min(size, bucket.level + (now - bucket.at) * a_second)
    return _Draw(resource, limit, cost, size, level)


def _take(call: Call, state: State, draw: _Draw, now: float) -> None:
    state.buckets[call.body["model"], draw.resource] = Bucket(draw.level - draw.cost, now)


def _headers(draws: list[_Draw], state: State, anthropic: bool) -> dict[str, str]:
    if not state.limit_headers or not (anthropic or state.dialect in ("openai", "azure")):
        return {}
    pattern = "anthropic-ratelimit-{resource}-{figure}" if anthropic else "x-ratelimit-{figure}-{resource}"
    headers = {}
    for draw in draws:
        headers[pattern.format(resource=draw.resource, figure="limit")] = str(int(draw.limit))
        headers[pattern.format(resource=draw.resource, figure="remaining")] = str(draw.remaining)
    return headers


def _too_many(wait: float, headers: dict[str, str], state: State, anthropic: bool) -> Refusal:
    seconds = math.ceil(wait)
    headers = headers | {"retry-after": str(seconds)}
    if anthropic:
        return Refusal(429, "rate_limit_error", "This request would exceed your organization's rate limit.", headers)
    if state.dialect == "gemini":
        return refusals.gemini_quota(seconds)
    if state.dialect == "azure":
        message = (
            f"Requests have exceeded token rate limit of your current pricing tier. Retry after {seconds} seconds."
        )
        return Refusal(429, "429", message, headers | {"retry-after-ms": str(math.ceil(wait * 1000))})
    message = "Rate limit reached. Add a payment method under billing to raise it."
    return Refusal(429, "rate_limit_exceeded", message, headers)
