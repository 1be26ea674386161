"""Find the one JSON object in a reply, and build strict schemas. Only what has one meaning is forgiven."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from judge import escaping
from judge.engine.requests import InvalidReply
from judge.problems import validation_cause

Shape = TypeVar("Shape", bound=BaseModel)

STRING = {"type": "string"}
_OBJECT_START = re.compile(r'\{\s*"')


def _as_text(value: Any) -> Any:
    if value is None:
        return ""
    return escaping.encodable(value) if isinstance(value, str) else value


ReplyText = Annotated[str, BeforeValidator(_as_text)]


def strict_object(**properties: dict[str, Any]) -> dict[str, Any]:
    """In OpenAI's strict mode every property is required, and no other is allowed."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def parse_object(text: str, shape: type[Shape], key: str) -> Shape:
    """The object that has `key`, whatever fences, words or finished reasoning stand around it."""
    with suppress(ValidationError):
        return shape.model_validate_json(text)
    answer = text if text.lstrip().startswith("{") else text.rpartition("</think>")[2]
    if not answer.strip() or answer.lstrip().startswith("<think>"):
        raise InvalidReply("the reply is empty")
    found = _objects_with(key, answer)
    if len(found) != 1:
        raise InvalidReply(f'the reply has {"several" if found else "no"} JSON objects with "{key}"')
    try:
        return shape.model_validate(found[0])
    except ValidationError as error:
        raise InvalidReply(str(validation_cause(error))) from None


def _objects_with(key: str, text: str) -> list[dict[str, Any]]:
    """The different top-level objects that have the key."""
    decoder = json.JSONDecoder(strict=False)
    found: list[dict[str, Any]] = []
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # What is broken may be the real answer, and what parses only an example.
            raise InvalidReply("the reply's JSON is broken or cut off") from None
        if key in value and value not in found:
            found.append(value)
    return found
