"""Reply schemas, and parsers that forgive only what has one meaning."""

import json
import re
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from judge import escaping
from judge.judges.protocol import InvalidReply, Task
from judge.mqm import CATEGORIES, SEVERITIES, TYPES, Category, Severity

Model = TypeVar("Model", bound=BaseModel)

_TYPES = {name.replace("_", " "): name for names in TYPES.values() for name in names}
_TYPES |= {"awkward": "awkward phrasing", "untranslated": "untranslated text", "": "other"}
_CATEGORY_OF = {name: category for category, names in TYPES.items() for name in names}
_OPENING = re.compile(r'\{\s*"')


@lru_cache(maxsize=1024)
def _words(value: str) -> str:
    return " ".join(value.replace("_", " ").replace("-", " ").lower().split())


def _text(value: Any) -> Any:
    return escaping.encodable(value) if isinstance(value, str) else "" if value is None else value


Text = Annotated[str, BeforeValidator(_text)]


class ReportedError(BaseModel):
    error_span: Text
    explanation: Text = ""
    error_category: Text = ""
    error_type: Text = ""
    severity: Annotated[Severity, BeforeValidator(lambda value: _words(value) if isinstance(value, str) else value)]

    def kind(self) -> tuple[Category, str]:
        """The category and type in the typology's spelling. A type that it lacks keeps the judge's words."""
        category, _, detail = _words(self.error_category).partition("/")
        words = _words(self.error_type).rpartition("/")[2].strip() or detail.strip()
        type = _TYPES.get(words, words)
        return next((name for name in CATEGORIES if name == category.strip()), _CATEGORY_OF.get(type, "other")), type


class Reply(BaseModel):
    errors: list[ReportedError]
    quality_score: Annotated[float, Field(ge=0, le=100)] | None = None


class Pair(BaseModel):
    source: Text
    target: Text


class Pairs(BaseModel):
    pairs: list[Pair]


def _parse(text: str, model: type[Model], key: str) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError:
        pass
    answer = text.rpartition("</think>")[2] if not text.lstrip().startswith("{") else text
    if not answer.strip() or answer.lstrip().startswith("<think>"):
        raise InvalidReply("the reply is empty")
    found = _objects(answer, key)
    if len(found) != 1:
        raise InvalidReply(f'the reply has {"several" if found else "no"} JSON objects with "{key}"')
    try:
        return model.model_validate(found[0])
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidReply(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _objects(text: str, key: str) -> list[dict[str, Any]]:
    """The different top-level objects that have the key."""
    decoder = json.JSONDecoder(strict=False)
    found: list[dict[str, Any]] = []
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            # What is broken may be the real answer, and what parses only an example.
            raise InvalidReply("the reply's JSON is broken or cut off") from None
        if key in value and value not in found:
            found.append(value)
    return found


def parse_reply(text: str) -> Reply:
    return _parse(text, Reply, "errors")


def parse_pairs(text: str) -> Pairs:
    return _parse(text, Pairs, "pairs")


def _strict(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_STRING = {"type": "string"}
_ERROR = _strict(
    error_span=_STRING,
    explanation=_STRING,
    error_category=_STRING | {"enum": list(CATEGORIES)},
    error_type=_STRING,
    severity=_STRING | {"enum": list(SEVERITIES)},
)
_PAIRS = _strict(pairs={"type": "array", "items": _strict(source=_STRING, target=_STRING)})

MQM = Task(
    "mqm", _strict(errors={"type": "array", "items": _ERROR}, quality_score={"type": "integer"}), parse_reply, 200
)
ALIGN_TERMS = Task("term_pairs", _PAIRS, parse_pairs, 100)
EXTRACT_TERMS = Task("glossary", _PAIRS, parse_pairs, 1500)
