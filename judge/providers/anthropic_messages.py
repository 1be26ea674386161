"""`anthropic:MODEL`: Anthropic's Messages API."""

from dataclasses import replace
from functools import partial
from typing import Any

from judge import escaping
from judge.accounts import Usage
from judge.providers.anthropic_batches import AnthropicBatches
from judge.providers.calls import Answer, Call, Ending, Outcome, ProviderError, Rejection, RejectionKind, Resource
from judge.providers.catalogue import look_up, vendor_price
from judge.providers.connection import Connection
from judge.providers.headers import read_limits
from judge.providers.models import Model
from judge.providers.provider import Batches, Service

# Longer replies need streaming.
_MOST_OUTPUT_TOKENS = 21_000
_LIMIT_HEADERS: dict[str, Resource] = {
    "anthropic-ratelimit-requests-limit": "requests",
    "anthropic-ratelimit-input-tokens-limit": "tokens",
    "anthropic-ratelimit-tokens-limit": "tokens",
    "anthropic-ratelimit-output-tokens-limit": "output_tokens",
}
_ENDINGS = {
    "end_turn": Ending.COMPLETE,
    "refusal": Ending.REFUSED,
    "max_tokens": Ending.OUTPUT_LIMIT,
    "model_context_window_exceeded": Ending.CONTEXT_LIMIT,
}


class AnthropicMessages:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.connection = Connection("anthropic", model, model.key())

    def body(self, call: Call) -> dict[str, Any]:
        parameters = self._model.parameters
        output_format = {"type": "json_schema", "schema": call.schema.json}
        return {
            "model": self._model.id,
            "max_tokens": min(call.max_output_tokens, _MOST_OUTPUT_TOKENS),
            "messages": [{"role": "user", "content": _content(call)}],
            **parameters,
            "output_config": {"format": output_format, **parameters.get("output_config", {})},
        }

    async def send(self, call: Call) -> Outcome:
        body = self.body(call)
        try:
            response = await self.connection.post("/v1/messages", body)
        except ProviderError as error:
            return self.adapt(error.rejection, body)
        outcome = self.outcome(response.body)
        if isinstance(outcome, Rejection):
            return outcome
        return replace(outcome, limits=read_limits(response.headers, _LIMIT_HEADERS))

    def outcome(self, message: Any) -> Outcome:
        try:
            text = "".join(block["text"] for block in message["content"] if block["type"] == "text")
            ending = _ENDINGS.get(message["stop_reason"], Ending.OTHER)
            usage = _usage(message.get("usage") or {})
        except (LookupError, TypeError, AttributeError, ValueError):
            complaint = f"the server's answer has no message: {self.connection.quoted(message)}"
            return Rejection(RejectionKind.LOST, complaint)
        return Answer(escaping.encodable(text), usage if usage.prompt else None, ending)

    def adapt(self, rejection: Rejection, body: dict[str, Any]) -> Rejection:
        """A complaint about any field but the messages would meet every other request too, so it is fatal."""
        about_a_setting = any(field in rejection.message for field in body if field != "messages")
        if rejection.kind is RejectionKind.BAD_REQUEST and about_a_setting:
            advised = f"{rejection.message} Check the judge's settings."
            return replace(rejection, kind=RejectionKind.FATAL, message=advised)
        return rejection

    def batches(self) -> Batches:
        return AnthropicBatches(self)

    async def close(self) -> None:
        await self.connection.close()


def _content(call: Call) -> list[dict[str, Any]]:
    prompt = call.prompt
    # Writing the cache costs a quarter more, so a prefix that nobody will read again is not marked.
    if not (call.cache_prefix and prompt.prefix.text.strip()):
        return [{"type": "text", "text": prompt.text}]
    return [
        {"type": "text", "text": prompt.prefix.text, "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": prompt.suffix},
    ]


def _usage(counts: Any) -> Usage:
    # `input_tokens` leaves out what was read from the cache or written to it.
    uncached = int(counts.get("input_tokens") or 0)
    cached = int(counts.get("cache_read_input_tokens") or 0)
    written = int(counts.get("cache_creation_input_tokens") or 0)
    output_details = counts.get("output_tokens_details") or {}
    return Usage(
        prompt=uncached + cached + written,
        cached=cached,
        written=written,
        completion=int(counts.get("output_tokens") or 0),
        reasoning=int(output_details.get("thinking_tokens") or 0),
    )


SERVICE = Service(
    connect=AnthropicMessages,
    endpoint="https://api.anthropic.com",
    endpoint_variable="ANTHROPIC_BASE_URL",
    key_variable="ANTHROPIC_API_KEY",
    bare_names="claude-",
    price=partial(vendor_price, "anthropic"),
    vendor="anthropic",
    listing=look_up,
    # Cache reads are free of the limit on input, and output has a limit of its own.
    counts_as=lambda usage, max_output_tokens: usage.prompt - usage.cached,
    has_batches=True,
)
