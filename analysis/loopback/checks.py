"""Refuse the requests that the real providers refuse."""

import math
import re
from typing import Any

from loopback.state import Call, Refusal, State

_OPENAI = {"model", "messages", "response_format", "max_completion_tokens", "max_tokens", "temperature"}
_OPENAI |= {"reasoning_effort", "prompt_cache_key", "seed", "top_p"}
_ANTHROPIC = {"model", "messages", "max_tokens", "output_config", "system", "thinking"}


def _require(condition: object, message: str) -> None:
    if not condition:
        raise Refusal(400, "invalid_request_error", message)


def _strict(schema: dict[str, Any]) -> None:
    _require(not schema.keys() & {"minimum", "maximum"}, "Invalid schema: numerical constraints are not supported.")
    if schema.get("type") == "object":
        _require(schema.get("additionalProperties") is False, "Invalid schema: additionalProperties must be false.")
        _require(set(schema.get("required", ())) == set(schema["properties"]), "Invalid schema: all must be required.")
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        _strict(inner)


def check(call: Call, state: State, anthropic: bool) -> None:
    body, model = call.body, call.body["model"]
    if "unknown" in model:
        raise Refusal(404, "model_not_found", f"The model `{model}` does not exist or you do not have access to it.")
    for name in sorted(body.keys() - ((_ANTHROPIC if anthropic else _OPENAI) - set(state.unknown_fields))):
        _require(False, f"Unrecognized request argument supplied: {name}")
    if anthropic:
        _require(body.get("max_tokens"), "max_tokens: Field required")
        blocks = body["messages"][0]["content"]
        _require(all(block["text"].strip() for block in blocks), "text content blocks must contain non-whitespace text")
        _strict(body["output_config"]["format"]["schema"])
        _require(call.tokens <= state.context, f"prompt is too long: {call.tokens} tokens > {state.context} maximum")
        return
    if re.match(r"gpt-5|o\d", model):
        _require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        _require(body.get("temperature", 1) == 1, "Unsupported value: 'temperature' supports only the default (1).")
    else:
        _require("reasoning_effort" not in body, "Unrecognized request argument supplied: reasoning_effort")
    _require(len(body.get("prompt_cache_key", "")) <= 64, "Invalid 'prompt_cache_key': string too long.")
    if schema := body.get("response_format", {}).get("json_schema"):
        _strict(schema["schema"])
    if call.tokens > state.context:
        raise Refusal(400, "context_length_exceeded", f"This model's maximum context length is {state.context} tokens.")


def admit(call: Call, state: State, anthropic: bool) -> dict[str, str]:
    """Token buckets for each model that hold `burst_seconds` of the minute's limit. Returns the headers."""
    headers, wait, levels = {}, 0.0, {}
    for what, limit, cost in (("requests", state.rpm, 1), ("tokens", state.tpm, call.tokens)):
        if limit:
            rate = limit / 60
            size = max(rate * state.burst_seconds, cost)
            level, then = state.buckets.get((call.body["model"], what), (size, call.at))
            level = min(size, level + (call.at - then) * rate)
            wait, levels[what] = max(wait, (cost - level) / rate), level - cost
            name = f"anthropic-ratelimit-{what}-{{}}" if anthropic else f"x-ratelimit-{{}}-{what}"
            headers[name.format("limit")] = str(int(limit))
            headers[name.format("remaining")] = str(max(0, int(limit - size + level - cost)))
    headers = headers if state.limit_headers else {}
    if wait > 0:
        state.figures["rate_limited"] += 1
        message = "Rate limit reached. Add a payment method under billing to raise it."
        raise Refusal(429, "rate_limit_exceeded", message, headers | {"retry-after": str(math.ceil(wait))})
    state.buckets |= {(call.body["model"], what): (level, call.at) for what, level in levels.items()}
    return headers
