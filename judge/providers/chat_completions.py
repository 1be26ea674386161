"""OpenAI's Chat Completions, which most other servers speak too. Requests adapt to what a server refuses."""

import copy
import logging
import re
from dataclasses import replace
from http import HTTPStatus
from typing import Any, Self

from judge.accounts import Usage
from judge.providers.calls import Answer, Call, Ending, Outcome, Rejection, RejectionKind
from judge.providers.connection import Body, HttpProvider, for_the_user, marked_content
from judge.providers.models import OUTPUT_LIMIT_FIELDS, Model
from judge.quiet_repeats import warn_once

log = logging.getLogger(__name__)

_ENDINGS = {
    "stop": Ending.COMPLETE,
    "eos": Ending.COMPLETE,
    "eos_token": Ending.COMPLETE,
    None: Ending.COMPLETE,
    "length": Ending.OUTPUT_LIMIT,
    "content_filter": Ending.REFUSED,
}
_OPENAI_MARK = "prompt_cache_breakpoint"
_CLAUDE_MARK = "cache_control"
_MARK_VALUES = {_OPENAI_MARK: {"mode": "explicit"}, _CLAUDE_MARK: {"type": "ephemeral"}}
_FIRST_VERSION_WITH_BREAKPOINTS = (5, 6)
# How servers speak of a field without naming it.
_OTHER_WORDS = {
    "response_format": r"json[ _](schema|object|mode)|response format|structured output|grammar",
    "service_tier": r"\bflex\b|service tier",
    **dict.fromkeys(_MARK_VALUES, r"content.{0,60}\bstring"),
}
# Ollama answers 500 to a schema that it cannot use. Other 500s may name a field by chance.
_REFUSING = re.compile(r"invalid|unsupported|not support|unknown|unrecogni[sz]ed|must be one of", re.IGNORECASE)


class ChatCompletions(HttpProvider):
    path = "/chat/completions"

    def __init__(self, model: Model, key: str | None = None) -> None:
        super().__init__(model, key)
        self._refused: set[str] = set()
        """Optional fields, and for `response_format` its types."""
        self._cache_mark = _cache_mark(model)
        self._takes_cache_key = model.service.takes_cache_key and not model.foreign_endpoint
        # Other servers mostly know only the older name.
        newer_first = self._takes_cache_key or model.service.reasons(model.id)
        self._limit_fields = OUTPUT_LIMIT_FIELDS if newer_first else OUTPUT_LIMIT_FIELDS[::-1]

    async def send(self, call: Call) -> Outcome:
        # Another call may adapt the requests while this one is under way.
        refused_fields = self.refused_fields
        outcome = await super().send(call)
        return replace(outcome, refused_fields=refused_fields) if isinstance(outcome, Answer) else outcome

    def answer(self, reply: Any) -> Answer:
        choice = reply["choices"][0]
        refusal = choice["message"].get("refusal")
        text = refusal or _text(choice["message"].get("content"))
        ending = Ending.REFUSED if refusal else _ENDINGS.get(choice.get("finish_reason"), Ending.OTHER)
        return Answer(text, _usage(reply.get("usage") or {}), ending, flex=reply.get("service_tier") == "flex")

    def body(self, call: Call, batch: bool = False) -> Body:
        model = self.model
        body: Body = {"model": model.id, "messages": [{"role": "user", "content": self._content(call)}]}
        if not model.parameters.keys() & OUTPUT_LIMIT_FIELDS:
            first, second = self._limit_fields
            body[second if first in self._refused else first] = call.max_output_tokens
        if response_format := self._response_format(call):
            body["response_format"] = response_format
        if self._takes_cache_key:
            # All prompts start alike, so without a key they would all be routed to one machine's cache.
            body["prompt_cache_key"] = call.prompt.prefix.sha256.hexdigest()[:32]
        if self._cache_mark == _OPENAI_MARK and _OPENAI_MARK not in self._refused:
            # Otherwise each prompt's end is written to the cache too, at a quarter more, and never read.
            body["prompt_cache_options"] = {"mode": "explicit"}
        if model.flex and model.offers_flex:
            body["service_tier"] = "flex"
        left_out = self._refused | {"service_tier"} if batch else self._refused
        return {name: value for name, value in (body | dict(model.parameters)).items() if name not in left_out}

    @property
    def refused_fields(self) -> tuple[str, ...]:
        """What is now left out of every request, and bears on the reply."""
        return tuple(sorted(self._refused & {"json_schema", "temperature"}))

    def as_before(self, refused_fields: tuple[str, ...]) -> Self:
        """With the requests as they were while only these were refused."""
        earlier = copy.copy(self)
        earlier._refused = set(refused_fields)
        return earlier

    def _content(self, call: Call) -> object:
        mark = self._cache_mark
        parts = marked_content(call, {mark: _MARK_VALUES[mark]}) if mark and mark not in self._refused else None
        return parts or call.prompt.text

    def _response_format(self, call: Call) -> Body | None:
        if "json_schema" not in self._refused:
            schema = {"name": call.schema.name, "strict": True, "schema": call.schema.json}
            return {"type": "json_schema", "json_schema": schema}
        return None if "json_object" in self._refused else {"type": "json_object"}

    def adapt(self, rejection: Rejection, body: Body) -> Rejection:
        """Do without an optional field that the server refuses. A refused setting of the user's stops the judge."""
        field = _named_field(rejection, body) if _could_be_about_a_field(rejection) else None
        if field is None:
            return rejection
        is_the_users = field in self.model.own_parameters
        if is_the_users or {field, *self._refused}.issuperset(OUTPUT_LIMIT_FIELDS):
            return for_the_user(rejection, f"Change {field} in judge.toml.")
        self._refused.add(body[field]["type"] if field == "response_format" else field)
        warn_once(log, f"{self.model.name}: the server refused {field}, so the calls adapt.", f" It said: {rejection}")
        return replace(rejection, kind=RejectionKind.ADAPTED)


def _cache_mark(model: Model) -> str | None:
    """The field that must mark the end of a prefix for this model to cache it."""
    if family := model.family:
        mark = _CLAUDE_MARK if family.vendor == "anthropic" else _OPENAI_MARK
        return mark if family.breakpoints else None
    # A model that is newer than the catalogue.
    name = model.id.rpartition("/")[2]
    if name.startswith("claude-"):
        return _CLAUDE_MARK
    version = re.match(r"gpt-(\d)(?:\.(\d+))?\b", name)
    if version and (int(version[1]), int(version[2] or 0)) >= _FIRST_VERSION_WITH_BREAKPOINTS:
        return _OPENAI_MARK
    return None


def _could_be_about_a_field(rejection: Rejection) -> bool:
    if rejection.status in (HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.NOT_IMPLEMENTED):
        return bool(_REFUSING.search(rejection.message))
    is_bad_request = rejection.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
    return is_bad_request and rejection.kind in (RejectionKind.BAD_REQUEST, RejectionKind.FATAL)


def _named_field(rejection: Rejection, body: Body) -> str | None:
    """The field of the request that a rejection complains of."""
    content = body["messages"][0]["content"]
    marks = [mark for mark in _MARK_VALUES if isinstance(content, list) and mark in content[0]]
    fields = [*marks, *(field for field in body if field not in ("model", "messages"))]
    named = [field for field in fields if field in rejection.message]
    if named:
        # "'max_tokens' is not supported with this temperature" is about the first.
        return min(named, key=rejection.message.index)
    for field in fields:
        if field in _OTHER_WORDS and re.search(_OTHER_WORDS[field], rejection.message, re.IGNORECASE):
            return field
    return None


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
