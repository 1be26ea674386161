"""Anthropic's Messages API."""

from typing import Any

import anthropic

from judge import escaping
from judge.judges import wire
from judge.judges.anthropic_batches import AnthropicBatches
from judge.judges.protocol import Answer, Batches, Limits, Outcome, ProviderError, Rejection, Request, Task, Usage
from judge.judges.sdk import Connection
from judge.judges.specs import Spec

# Longer replies need streaming.
_MAX_ROOM = 21_000


class AnthropicMessages:
    def __init__(self, spec: Spec, task: Task, key: str | None) -> None:
        self._spec, self._format = spec, {"type": "json_schema", "schema": task.schema}
        self._connection = Connection(anthropic, anthropic.AsyncAnthropic, spec, key)

    def body(self, request: Request, room: int, shared: bool) -> dict[str, Any]:
        content: list[dict[str, Any]] = [{"type": "text", "text": request.prefix.text + request.suffix}]
        # Writing the cache costs a quarter more, so a prefix that nobody will read again is not marked.
        if shared and request.prefix.text.strip():
            content = [
                {"type": "text", "text": request.prefix.text, "cache_control": {"type": "ephemeral"}},
                {"type": "text", "text": request.suffix},
            ]
        parameters: dict[str, Any] = self._spec.parameters
        return {
            "model": self._spec.model,
            "max_tokens": min(room, _MAX_ROOM),
            "messages": [{"role": "user", "content": content}],
            **parameters,
            "output_config": {"format": self._format, **parameters.get("output_config", {})},
        }

    async def send(self, request: Request, room: int, shared: bool) -> tuple[Outcome, Limits]:
        body = self.body(request, room, shared)
        try:
            reply, headers = await self._connection.post("/v1/messages", body)
        except ProviderError as error:
            rejection = error.rejection
            if rejection.kind == "request" and any(field in rejection.message for field in body if field != "messages"):
                return Rejection("fatal", f"{rejection.message} Check the judge's settings."), {}
            return rejection, {}
        return self.outcome(reply), wire.limits(
            headers,
            ("requests", "anthropic-ratelimit-requests-{}"),
            ("tokens", "anthropic-ratelimit-input-tokens-{}"),
            ("tokens", "anthropic-ratelimit-tokens-{}"),
        )

    def outcome(self, reply: Any) -> Outcome:
        try:
            text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
            reason, counts = reply["stop_reason"], reply.get("usage") or {}
            fresh, read, written, output = (
                int(counts.get(f"{name}_tokens") or 0)
                for name in ("input", "cache_read_input", "cache_creation_input", "output")
            )
        except (LookupError, TypeError, AttributeError, ValueError):
            return Rejection(
                "lost", f"the server's answer has no message: {wire.redact(str(reply), self._connection.key)}"
            )
        usage = Usage(fresh + read + written, read, written, output)
        fault = {"end_turn": None, "refusal": "the model refused"}.get(reason, f"the reply was cut off ({reason})")
        causes = reason == "max_tokens", reason == "model_context_window_exceeded"
        return Answer(escaping.encodable(text), usage if usage.prompt else None, fault, *causes)

    def batches(self) -> Batches:
        return AnthropicBatches(self._connection, self.body, self.outcome)

    async def close(self) -> None:
        await self._connection.client.close()
