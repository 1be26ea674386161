"""`anthropic:MODEL`: Anthropic's Messages API, and its batches."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from pydantic_core import to_json

from judge.accounts import Usage
from judge.providers.calls import (
    Answer,
    Batches,
    BatchState,
    Call,
    Ending,
    Outcome,
    ProviderError,
    Rejection,
    RejectionKind,
)
from judge.providers.catalogue import look_up
from judge.providers.connection import Body, HttpProvider, for_the_user, marked_content
from judge.providers.models import Service
from judge.providers.prices import list_price

# Longer replies need streaming.
_MOST_OUTPUT_TOKENS = 21_000
_ENDINGS = {
    "end_turn": Ending.COMPLETE,
    "refusal": Ending.REFUSED,
    "max_tokens": Ending.OUTPUT_LIMIT,
    "model_context_window_exceeded": Ending.CONTEXT_LIMIT,
}
# A line's error has a type and no HTTP status.
_STATUSES = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "not_found_error": 404}
_CLOCK_ERROR_SECONDS = 60


class AnthropicMessages(HttpProvider):
    sdk_name = "anthropic"
    path = "/v1/messages"

    def body(self, call: Call) -> Body:
        parameters = self.model.parameters
        content = marked_content(call, {"cache_control": {"type": "ephemeral"}})
        output_format = {"type": "json_schema", "schema": call.schema.json}
        return {
            "model": self.model.id,
            "max_tokens": min(call.max_output_tokens, _MOST_OUTPUT_TOKENS),
            "messages": [{"role": "user", "content": content or [{"type": "text", "text": call.prompt.text}]}],
            **parameters,
            "output_config": {"format": output_format, **parameters.get("output_config", {})},
        }

    def answer(self, reply: Any) -> Answer:
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        return Answer(text, _usage(reply.get("usage") or {}), _ENDINGS.get(reply["stop_reason"], Ending.OTHER))

    def adapt(self, rejection: Rejection, body: Body) -> Rejection:
        about_a_setting = any(field in rejection.message for field in body if field != "messages")
        return for_the_user(rejection) if rejection.kind is RejectionKind.BAD_REQUEST and about_a_setting else rejection

    def batches(self) -> Batches:
        return AnthropicBatches(self)


class AnthropicBatches:
    max_requests = 100_000
    refused_fields: tuple[str, ...] = ()

    def __init__(self, messages: AnthropicMessages) -> None:
        self._messages = messages
        self._batches = messages.client.messages.batches

    def line(self, key: str, call: Call) -> bytes:
        return to_json({"custom_id": key, "params": self._messages.body(call)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        batch, _ = await self._messages.post("/v1/messages/batches", b'{"requests":[%b]}' % b",".join(lines))
        return str(batch["id"])

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        # A batch has no metadata. Taking another for ours costs only time: its lines would match no request.
        with self._messages.as_provider_errors():
            async for batch in self._batches.list(limit=100):
                if batch.created_at.timestamp() < since - _CLOCK_ERROR_SECONDS:
                    break
                if batch.id not in known and sum(batch.request_counts.to_dict().values()) == count:
                    return str(batch.id)
        return None

    async def state(self, id: str) -> BatchState:
        with self._messages.as_provider_errors():
            batch = await self._batches.retrieve(id)
        return BatchState(ended=batch.processing_status == "ended", cancelled=batch.cancel_initiated_at is not None)

    async def delete(self, id: str) -> None:
        with self._messages.as_provider_errors():
            await self._batches.delete(id)

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        outcomes = {}
        sent = self._messages.body(example) if example else {}
        with self._messages.as_provider_errors():
            if not (await self._batches.retrieve(id)).results_url:
                raise ProviderError(Rejection(RejectionKind.FATAL, "its results are archived.", HTTPStatus.GONE))
            async for line in await self._batches.results(id):
                outcomes[line.custom_id] = self._outcome(line.result.to_dict(warnings=False), sent)
        return outcomes

    def _outcome(self, result: Body, sent: Body) -> Outcome:
        if result["type"] == "succeeded":
            return self._messages.outcome(result["message"], headers={})
        if result["type"] == "errored":
            error_type = result["error"].get("error", {}).get("type")
            return self._messages.adapt(self._messages.rejection(_STATUSES.get(error_type, 500), result["error"]), sent)
        return Rejection(RejectionKind.TRANSIENT, f"the batch line ended as {result['type']}")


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
    price=partial(list_price, "anthropic"),
    vendor="anthropic",
    listing=look_up,
    # Cache reads are free of the limit on input, and output has a limit of its own.
    counts_as=lambda usage, max_output_tokens: usage.prompt - usage.cached,
    has_batches=True,
)
