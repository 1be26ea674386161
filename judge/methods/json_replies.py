"""Find the one JSON object in a reply, and build strict schemas. Only what has one meaning is forgiven.

The message of an `InvalidReply` is shown to the model when it is asked again.
"""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from judge import escaping
from judge.engine.requests import InvalidReply
from judge.problems import validation_cause

Shape = TypeVar("Shape", bound=BaseModel)

STRING = {"type": "string"}
_UNFINISHED = "the reply ends in its reasoning, before any answer"
_OBJECT_START = re.compile(r'\{\s*"')
_FENCE = re.compile(r"(?:`{3,}|~{3,})(?:json)?|\ufeff", re.IGNORECASE)
_REASONING_START = re.compile(r"\s*(?:<(think|thinking|thought|reasoning)>|\[THINK\])")
# gpt-oss writes on channels. A server that drops special tokens leaves `analysis…assistantfinal`.
_CHANNELS_START = re.compile(r"\s*(?:<\|(?:start|channel)\|>|analysis(?=[^\s:])|assistantfinal)")
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final(?:\s*<\|constrain\|>\s*\w*\s*)?<\|message\|>|assistantfinal")


def _as_text(value: Any) -> Any:
    if value is None:
        return ""
    return escaping.encodable(value) if isinstance(value, str) else value


ReplyText = Annotated[str, BeforeValidator(_as_text)]


@dataclass(frozen=True, slots=True)
class FoundObject:
    """A reply's JSON object, and the text around it. Finished reasoning is part of neither."""

    fields: dict[str, Any]
    surroundings: str

    def validated(self, shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate(self.fields)
        except ValidationError as error:
            raise InvalidReply(f"the JSON does not fit the format at {validation_cause(error)}") from None

    def require_nothing_else(self, keys: Collection[str]) -> None:
        """For an answer that lists nothing. A refusal can quote just such an object, in any words of any language."""
        if _FENCE.sub("", self.surroundings).strip():
            raise InvalidReply("the reply has other text beside a JSON object that lists nothing; send the JSON alone")
        if not all(name in keys or value in (None, "", [], {}) for name, value in self.fields.items()):
            allowed = " and ".join(f'"{key}"' for key in keys)
            raise InvalidReply(f"the JSON lists nothing, yet says more under other keys; use only {allowed}")


def find_object(text: str, key: str) -> FoundObject:
    """The one top-level object that has `key`, whatever fences, words or finished reasoning stand around it."""
    answer = _after_reasoning(text)
    if not answer.strip():
        raise InvalidReply("the reply is empty")
    fields: dict[str, Any] | None = None
    surroundings = []
    position = 0
    while start := _OBJECT_START.search(answer, position):
        value, end = _decode(answer, start.start(), key)
        if key not in value:
            surroundings.append(answer[position:end])
        elif fields is None or value == fields:
            fields = value
            surroundings.append(answer[position : start.start()])
        else:
            raise InvalidReply(f'the reply has several JSON objects with "{key}", and must have one')
        position = end
    if fields is None:
        raise InvalidReply(f'the reply has no JSON object with "{key}"')
    surroundings.append(answer[position:])
    return FoundObject(fields, " ".join(surroundings))


def _after_reasoning(text: str) -> str:
    if text.lstrip().startswith("{"):
        return text
    if _CHANNELS_START.match(text):
        *reasoning, answer = _FINAL_CHANNEL.split(text)
        if not reasoning:
            raise InvalidReply(_UNFINISHED)
        return answer.rstrip().removesuffix("<|return|>").removesuffix("<|end|>")
    # Some chat templates write the opening tag themselves, so the reply has only the closing one.
    closing_tag = "</think>"
    if opening := _REASONING_START.match(text):
        closing_tag = f"</{opening[1]}>" if opening[1] else "[/THINK]"
    answer = text.rpartition(closing_tag)[2]
    if _REASONING_START.match(answer):
        raise InvalidReply(_UNFINISHED)
    return answer


def _decode(text: str, start: int, key: str) -> tuple[dict[str, Any], int]:
    """The object that begins at `start`, and where it ends."""

    def without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(members)
        if len(fields) == len(members):
            return fields
        if Counter(name for name, _ in members)[key] > 1:
            raise InvalidReply(f'the JSON has the key "{key}" more than once; give one list')
        if any(fields[name] != value for name, value in members):
            raise InvalidReply("an object in the JSON has the same key twice, with different values")
        return fields

    try:
        return json.JSONDecoder(strict=False, object_pairs_hook=without_repeats).raw_decode(text, start)
    except InvalidReply:
        raise
    except (ValueError, RecursionError):
        # What is broken may be the real answer, and what parses only an example.
        raise InvalidReply("the reply's JSON is broken or cut off") from None
