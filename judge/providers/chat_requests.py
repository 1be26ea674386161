"""The body of a Chat Completions request, which adapts to what a server refuses."""

import logging
import re
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from judge.providers.calls import Call, Rejection, RejectionKind
from judge.providers.models import OUTPUT_LIMIT_FIELDS, Model

log = logging.getLogger(__name__)

Body = dict[str, Any]

_FIRST_VERSION_WITH_BREAKPOINTS = (5, 6)


class ChatRequests:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._refused: set[str] = set()
        """Optional fields, and for `response_format` its types."""
        self._breakpoints = _needs_breakpoints(model.id) and not model.foreign_endpoint
        self._limit_fields = list(OUTPUT_LIMIT_FIELDS)
        """The names to try for the output limit, in order. Other servers mostly know only the older one."""
        if model.foreign_endpoint and not model.reasons:
            self._limit_fields.reverse()

    def body(self, call: Call) -> Body:
        model = self._model
        body: Body = {"model": model.id, "messages": [{"role": "user", "content": self._content(call)}]}
        if not model.parameters.keys() & OUTPUT_LIMIT_FIELDS:
            body[self._limit_fields[0]] = call.max_output_tokens
        if response_format := self._response_format(call):
            body["response_format"] = response_format
        if not model.foreign_endpoint and "prompt_cache_key" not in self._refused:
            # All prompts start alike, so without a key they would all be routed to one machine's cache.
            body["prompt_cache_key"] = call.prompt.prefix.sha256.hexdigest()[:32]
        return body | {name: value for name, value in model.parameters.items() if name not in self._refused}

    @property
    def refused_fields(self) -> tuple[str, ...]:
        """What is now left out of every request, and bears on the reply."""
        return tuple(sorted(self._refused & {"json_schema", *self._model.optional_parameters}))

    def _content(self, call: Call) -> object:
        prompt = call.prompt
        if not (self._breakpoints and call.cache_prefix and prompt.prefix.text):
            return prompt.text
        return [
            {"type": "text", "text": prompt.prefix.text, "prompt_cache_breakpoint": {"mode": "explicit"}},
            {"type": "text", "text": prompt.suffix},
        ]

    def _response_format(self, call: Call) -> Body | None:
        if "json_schema" not in self._refused:
            schema = {"name": call.schema.name, "strict": True, "schema": call.schema.json}
            return {"type": "json_schema", "json_schema": schema}
        return None if "json_object" in self._refused else {"type": "json_object"}

    def adapt(self, rejection: Rejection, body: Body) -> Rejection:
        """Do without an optional field that the server refuses. A refused setting of the user's stops the judge."""
        field = _named_field(rejection, body)
        if field is None:
            return rejection
        if field in self._model.parameters and field not in self._model.optional_parameters:
            return _needs_the_user(rejection, field)
        if field in OUTPUT_LIMIT_FIELDS:
            if self._limit_fields == [field]:
                return _needs_the_user(rejection, field)
            is_news = field in self._limit_fields
            self._limit_fields = [name for name in self._limit_fields if name != field]
        else:
            refused = body[field]["type"] if field == "response_format" else field
            is_news = refused not in self._refused
            self._refused.add(refused)
        if is_news:
            log.warning(
                "%s: the server refused %s, so the calls adapt. It said: %s", self._model.name, field, rejection
            )
        return replace(rejection, kind=RejectionKind.ADAPTED)


def _needs_breakpoints(model: str) -> bool:
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_VERSION_WITH_BREAKPOINTS


def _named_field(rejection: Rejection, body: Body) -> str | None:
    """The field of the request that a rejection complains of."""
    fatal_400 = rejection.kind is RejectionKind.FATAL and rejection.status == HTTPStatus.BAD_REQUEST
    if rejection.kind is not RejectionKind.BAD_REQUEST and not fatal_400:
        return None
    words = re.sub("json_schema|json_object", "response_format", rejection.message)
    return next((field for field in body if field not in ("model", "messages") and field in words), None)


def _needs_the_user(rejection: Rejection, field: str) -> Rejection:
    return replace(rejection, kind=RejectionKind.FATAL, message=f"{rejection.message} Change {field} in judge.toml.")
