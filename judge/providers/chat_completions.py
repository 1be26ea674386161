"""OpenAI's Chat Completions, which most other servers speak too."""

from dataclasses import replace
from typing import Any

from judge import escaping
from judge.accounts import Usage
from judge.providers.calls import Answer, Call, Ending, Outcome, ProviderError, Rejection, RejectionKind, Resource
from judge.providers.chat_requests import ChatRequests
from judge.providers.connection import Connection
from judge.providers.headers import read_limits
from judge.providers.models import Model

_LIMIT_HEADERS: dict[str, Resource] = {"x-ratelimit-limit-requests": "requests", "x-ratelimit-limit-tokens": "tokens"}
_ENDINGS = {
    "stop": Ending.COMPLETE,
    "eos": Ending.COMPLETE,
    "eos_token": Ending.COMPLETE,
    None: Ending.COMPLETE,
    "length": Ending.OUTPUT_LIMIT,
    "content_filter": Ending.REFUSED,
}


class ChatCompletions:
    def __init__(self, model: Model, key: str | None) -> None:
        self.connection = Connection("openai", model, key)
        self.requests = ChatRequests(model)

    async def send(self, call: Call) -> Outcome:
        body, refused_fields = self.requests.body(call), self.requests.refused_fields
        try:
            response = await self.connection.post("/chat/completions", body)
        except ProviderError as error:
            return self.requests.adapt(error.rejection, body)
        outcome = self.outcome(response.body)
        if isinstance(outcome, Rejection):
            return outcome
        return replace(outcome, limits=read_limits(response.headers, _LIMIT_HEADERS), refused_fields=refused_fields)

    def outcome(self, completion: Any) -> Outcome:
        try:
            choice = completion["choices"][0]
            refusal = choice["message"].get("refusal")
            text = escaping.encodable(refusal or _text(choice["message"].get("content")))
            ending = Ending.REFUSED if refusal else _ENDINGS.get(choice.get("finish_reason"), Ending.OTHER)
            usage = _usage(completion.get("usage") or {})
        except (LookupError, TypeError, AttributeError, ValueError):
            message = f"the server's answer has no completion: {self.connection.quoted(completion)}"
            return Rejection(RejectionKind.LOST, message)
        return Answer(text, usage if usage.prompt else None, ending, flex=completion.get("service_tier") == "flex")

    async def close(self) -> None:
        await self.connection.close()


def connect(model: Model) -> ChatCompletions:
    return ChatCompletions(model, model.key())


def _text(content: Any) -> Any:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return content or ""


def _usage(counts: Any) -> Usage:
    prompt_details = counts.get("prompt_tokens_details") or {}
    completion_details = counts.get("completion_tokens_details") or {}
    prompt = int(counts.get("prompt_tokens") or 0)
    completion = int(counts.get("completion_tokens") or 0)
    # Gemini bills its thinking, and counts it only in the total.
    only_in_total = max(0, int(counts.get("total_tokens") or 0) - prompt - completion)
    return Usage(
        prompt=prompt,
        cached=int(prompt_details.get("cached_tokens") or 0),
        written=int(prompt_details.get("cache_write_tokens") or 0),
        completion=completion + only_in_total,
        reasoning=int(completion_details.get("reasoning_tokens") or only_in_total),
    )
