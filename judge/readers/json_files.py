"""JSON and JSON Lines, with the line of whatever is wrong."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.readers.files import read_text

MAX_KEYS = 1000
"""Records become a table with a column for each key. With more keys than this, the keys are data."""

_VALUE_START = re.compile(r"\S")
# JSON can spell half of a surrogate pair, which UTF-8 cannot hold. An escaped backslash and a whole pair are valid.
_SURROGATE_ESCAPE = re.compile(r"\\(?:(?P<valid>\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)", re.IGNORECASE)
_MAY_ESCAPE_SURROGATE = re.compile(r"\\u[dD]")


@dataclass(frozen=True, slots=True)
class JsonValue:
    line: int
    content: Any


@dataclass(frozen=True, slots=True)
class JsonRow:
    """`line` is where the object starts, or its number in an array."""

    line: int
    fields: dict[str, Any]


def parse_values(text: str, place: object, decoder: json.JSONDecoder) -> list[JsonValue]:
    """Each JSON value in the text."""
    if _MAY_ESCAPE_SURROGATE.search(text):
        text = _SURROGATE_ESCAPE.sub(lambda escape: escape[0] if escape["valid"] else r"\ufffd", text)
    # Files that were joined keep a byte-order mark at the start of each part.
    text = text.replace("\n\ufeff", "\n")
    values = []
    line = 1
    start = end = 0
    while value_start := _VALUE_START.search(text, end):
        line += text.count("\n", start, value_start.start())
        start = value_start.start()
        try:
            content, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{place}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{place}, line {line}: the JSON is nested too deeply or has too long a number.") from None
        values.append(JsonValue(line, content))
    return values


def read_rows(path: Path, encoding: str | None = None, decoder: json.JSONDecoder | None = None) -> list[JsonRow]:
    """The objects of a JSON Lines file, or of one JSON array."""
    values = parse_values(read_text(path, encoding), path, decoder or json.JSONDecoder())
    if len(values) == 1 and isinstance(values[0].content, list):
        values = [JsonValue(number, item) for number, item in enumerate(values[0].content, 1)]
    rows = []
    for value in values:
        if not isinstance(value.content, dict):
            found = type(value.content).__name__
            raise InputError(f"{path}, line {value.line}: expected a JSON object, found {found}.")
        rows.append(JsonRow(value.line, value.content))
    return rows
