"""JSON and JSON Lines, with the line of whatever is wrong."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from judge.problems import InputError, validation_cause
from judge.readers.files import read_text, split_lines, with_plain_line_ends
from judge.readers.read_options import ReadOptions

Model = TypeVar("Model", bound=BaseModel)

_KINDS = {dict: "an object", list: "a list", str: "a string", bool: "true or false", type(None): "null"}
# An array, or an indented object. Its lines are no rows, so there is no going on past a fault in it.
_SPREAD_OVER_LINES = re.compile(r"\s*(?:\[\s*\{|\{[ \t]*\n)")
_VALUE_START = re.compile(r"\S")
# JSON can spell half of a surrogate pair, which UTF-8 cannot hold. An escaped backslash and a whole pair are valid.
_SURROGATE_ESCAPE = re.compile(r"\\(?:(?P<valid>\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)", re.IGNORECASE)
_MAY_ESCAPE_SURROGATE = re.compile(r"\\u[dD]")


@dataclass(slots=True)
class JsonRow:
    """`line` is where the value starts, or its number in an array. With a `fault` it is no JSON."""

    path: Path
    line: int
    content: Any
    fault: str | None = None
    fields: dict[str, Any] = field(init=False)
    """By keys without case or outer space. A value that is no object has none."""

    def __post_init__(self) -> None:
        members = self.content.items() if isinstance(self.content, dict) else ()
        self.fields = {key.strip().lower(): value for key, value in members}

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def check(self) -> None:
        if not isinstance(self.content, dict):
            cause = self.fault or f"expected a JSON object, found {kind_of(self.content)}."
            raise InputError(f"{self.place}: {cause}")

    def text(self, key: str) -> str:
        """Raises `InputError` for a malformed row, and for any value but a string."""
        self.check()
        value = self.fields.get(key.strip().lower())
        if not isinstance(value, str):
            found = f"found {kind_of(value)}" if key.lower() in self.fields else f"keys: {', '.join(self.fields)}"
            raise InputError(f'{self.place}: no text under "{key}" ({found}). Use "" where there is none.')
        return with_plain_line_ends(value)

    def parsed(self, model: type[Model]) -> Model:
        self.check()
        return validated(model, self.fields, self.place)


def validated(model: type[Model], content: object, place: object) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{place}: {validation_cause(error)}.") from None


def kind_of(value: object) -> str:
    """JSON's word for a value's type."""
    return _KINDS.get(type(value), "a number")


def parse_values(text: str, path: Path, decoder: json.JSONDecoder | None = None, first_line: int = 1) -> list[JsonRow]:
    """Each JSON value in the text."""
    if _MAY_ESCAPE_SURROGATE.search(text):
        text = _SURROGATE_ESCAPE.sub(lambda escape: escape[0] if escape["valid"] else r"\ufffd", text)
    decoder = decoder or json.JSONDecoder()
    values = []
    line = first_line
    start = end = 0
    while value_start := _VALUE_START.search(text, end):
        line += text.count("\n", start, value_start.start())
        start = value_start.start()
        try:
            content, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {first_line + error.lineno - 1}: not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}, line {line}: the JSON is nested too deeply or has too long a number.") from None
        values.append(JsonRow(path, line, content))
    return values


def read_rows(path: Path, options: ReadOptions) -> list[JsonRow]:
    """The values of a JSON Lines file, or of one JSON array. A row to be skipped keeps its position."""
    text = read_text(path, options.encoding)
    try:
        rows = parse_values(text, path)
    except InputError:
        if not options.skip_bad_rows or _SPREAD_OVER_LINES.match(text):
            raise
        rows = []
        for number, line in enumerate(split_lines(text), 1):
            try:
                rows += parse_values(line, path, first_line=number)
            except InputError as error:
                rows.append(JsonRow(path, number, None, str(error).removeprefix(f"{path}, line {number}: ")))
    if len(rows) == 1 and isinstance(rows[0].content, list):
        rows = [JsonRow(path, number, item) for number, item in enumerate(rows[0].content, 1)]
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    return rows
