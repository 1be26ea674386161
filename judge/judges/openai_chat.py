"""OpenAI's Chat Completions, which the compatible servers speak too."""

import logging
import os
import re
from typing import Any

import openai

from judge import escaping
from judge.judges import wire
from judge.judges.openai_batches import OpenAIBatches
from judge.judges.protocol import Answer, Batches, Limits, Outcome, ProviderError, Rejection, Request, Task, Usage
from judge.judges.sdk import Connection
from judge.judges.specs import Spec

log = logging.getLogger(__name__)

_LIMITS = ("max_completion_tokens", "max_tokens")


class OpenAIChat:
    def __init__(self, spec: Spec, task: Task, key: str | None) -> None:
        self._spec = spec
        headers: dict[str, Any] = {}
        if spec.compatible:
            # The SDK would send what the environment holds for OpenAI itself.
            custom = [
                line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            ]
            headers = dict.fromkeys(filter(None, ("OpenAI-Organization", "OpenAI-Project", *custom)), openai.omit)
            headers["Authorization"] = f"Bearer {key or 'none'}"
        if spec.api_version:
            headers["api-key"] = key or "none"
        query = {"api-version": spec.api_version} if spec.api_version else None
        self._connection = Connection(
            openai, openai.AsyncOpenAI, spec, key, default_headers=headers, default_query=query
        )
        version = re.match(r"gpt-(\d+)(?:\.(\d+))?", spec.model)
        self._breakpoints = bool(version and (int(version[1]), int(version[2] or 0)) >= (5, 6) and not spec.compatible)
        self._cache_key = not spec.compatible
        self._limit = "max_tokens" if spec.compatible and not spec.reasoning else "max_completion_tokens"
        self._limit_changed = False
        schema = {"type": "json_schema", "json_schema": {"name": task.name, "strict": True, "schema": task.schema}}
        self._formats = [schema, {"type": "json_object"}]
        self._parameters: dict[str, Any] = dict(spec.parameters)

    def body(self, request: Request, room: int, shared: bool) -> dict[str, Any]:
        content: Any = request.prefix.text + request.suffix
        if self._breakpoints and shared and request.prefix.text:
            content = [
                {"type": "text", "text": request.prefix.text, "prompt_cache_breakpoint": {"mode": "explicit"}},
                {"type": "text", "text": request.suffix},
            ]
        body: dict[str, Any] = {"model": self._spec.model, "messages": [{"role": "user", "content": content}]}
        if not self._parameters.keys() & _LIMITS:
            body[self._limit] = room
        if self._formats:
            body["response_format"] = self._formats[0]
        if self._cache_key:
            # All prompts start alike, so without a key they would all be routed to one machine's cache.
            body["prompt_cache_key"] = request.prefix.hasher.hexdigest()[:32]
        return body | self._parameters

    async def send(self, request: Request, room: int, shared: bool) -> tuple[Outcome, Limits]:
        body = self.body(request, room, shared)
        try:
            reply, headers = await self._connection.post("/chat/completions", body)
        except ProviderError as error:
            return self.refused(error.rejection, body), {}
        found = wire.limits(headers, ("requests", "x-ratelimit-{}-requests"), ("tokens", "x-ratelimit-{}-tokens"))
        return self.outcome(reply), found

    def outcome(self, reply: Any) -> Outcome:
        try:
            choice, counts = reply["choices"][0], reply.get("usage") or {}
            text, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text if part.get("type") == "text")
            details = counts.get("prompt_tokens_details") or {}
            usage = Usage(
                int(counts.get("prompt_tokens") or 0),
                int(details.get("cached_tokens") or 0),
                int(details.get("cache_write_tokens") or 0),
                int(counts.get("completion_tokens") or 0),
            )
            text, reason = escaping.encodable(refusal or text), choice.get("finish_reason")
        except (LookupError, TypeError, AttributeError, ValueError):
            return Rejection(
                "lost", f"the server's answer has no completion: {wire.redact(str(reply), self._connection.key)}"
            )
        fault = None
        if refusal or reason == "content_filter":
            fault = "the model refused"
        elif reason not in ("stop", "eos", "eos_token", None):
            fault = f"the reply was cut off ({reason})"
        return Answer(text, usage if usage.prompt else None, fault, out_of_room=reason == "length")

    def refused(self, rejection: Rejection, body: dict[str, Any]) -> Rejection:
        """Do without an optional field that the server refuses. A refused setting of the user's stops the judge."""
        if rejection.kind != "request" and not (rejection.kind == "fatal" and rejection.message.startswith("400")):
            return rejection
        words = rejection.message.replace("json_schema", "response_format").replace("json_object", "response_format")
        named = [field for field in body if field not in ("model", "messages") and field in words]
        if not named:
            return rejection
        field = named[0]
        if field == "prompt_cache_key":
            changed, self._cache_key = self._cache_key, False
        elif field == "response_format" and field not in self._parameters:
            if changed := bool(self._formats) and self._formats[0] is body[field]:
                self._formats.pop(0)
        elif field == "temperature" and self._spec.default_temperature:
            changed = self._parameters.pop(field, None) is not None
        elif field in _LIMITS and field not in self._parameters and not (self._limit_changed and field == self._limit):
            if changed := field == self._limit:
                self._limit, self._limit_changed = _LIMITS[field == _LIMITS[0]], True
        else:
            return Rejection("fatal", f"{rejection.message} Change {field} in judge.toml.")
        if changed:
            log.warning("%s: the server refused %s, so the calls adapt. It said: %s", self._spec.name, field, words)
        return Rejection("adapted", rejection.message)

    def batches(self) -> Batches:
        return OpenAIBatches(self._connection, self.body, self.outcome)

    async def close(self) -> None:
        await self._connection.client.close()
