"""JSON and JSON Lines, with the line of whatever is wrong."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.read_options import ReadOptions

MAX_KEYS = 1000
"""Records become a table with a column for each key. With more keys than this, the keys are data."""

_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    type(None): "null",
}
# An array, or an indented object. Its lines are no rows, so there is no going on past a fault in it.
_SPREAD_OVER_LINES = re.compile(r"\s*(?:\[\s*\{|\{[ \t]*\n)")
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
    """`line` is where the object starts, or its number in an array. With a `fault` it is no object, or no JSON."""

    line: int
    fields: dict[str, Any]
    fault: str | None = None


def parse_values(text: str, place: object, decoder: json.JSONDecoder, first_line: int = 1) -> list[JsonValue]:
    """Each JSON value in the text."""
    if _MAY_ESCAPE_SURROGATE.search(text):
        text = _SURROGATE_ESCAPE.sub(lambda escape: escape[0] if escape["valid"] else r"\ufffd", text)
    # Files that were joined keep a byte-order mark at the start of each part.
    text = text.replace("\n\ufeff", "\n")
    values = []
    line = first_line
    start = end = 0
    while value_start := _VALUE_START.search(text, end):
        line += text.count("\n", start, value_start.start())
        start = value_start.start()
        try:
            content, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            faulty_line = first_line + error.lineno - 1
            raise InputError(f"{place}, line {faulty_line}: not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{place}, line {line}: the JSON is nested too deeply or has too long a number.") from None
        values.append(JsonValue(line, content))
    return values


def read_rows(path: Path, options: ReadOptions, decoder: json.JSONDecoder | None = None) -> list[JsonRow]:
    """The objects of a JSON Lines file, or of one JSON array. A malformed row keeps its position, with its `fault`."""
    text = read_text(path, options.encoding)
    decoder = decoder or json.JSONDecoder()
    try:
        values = parse_values(text, path, decoder)
    except InputError:
        if options.bad_rows.skip and not _SPREAD_OVER_LINES.match(text):
            return _rows_line_by_line(text, path, decoder)
        raise
    if len(values) == 1 and isinstance(values[0].content, list):
        values = [JsonValue(number, item) for number, item in enumerate(values[0].content, 1)]
    return [_row_of(value, path) for value in values]


def _rows_line_by_line(text: str, path: Path, decoder: json.JSONDecoder) -> list[JsonRow]:
    rows = []
    for number, line in enumerate(split_lines(text), 1):
        try:
            rows += [_row_of(value, path) for value in parse_values(line, path, decoder, number)]
        except InputError as error:
            rows.append(JsonRow(number, {}, str(error)))
    return rows


def _row_of(value: JsonValue, path: Path) -> JsonRow:
    if isinstance(value.content, dict):
        return JsonRow(value.line, value.content)
    return JsonRow(
        value.line, {}, f"{path}, line {value.line}: expected a JSON object, found {kind_of(value.content)}."
    )


def kind_of(value: object) -> str:
    """JSON's word for a value's type."""
    return _KINDS[type(value)]


def with_plain_keys(row: JsonRow) -> JsonRow:
    """Without case or outer space."""
    return JsonRow(row.line, {key.strip().lower(): value for key, value in row.fields.items()}, row.fault)


def text_under(key: str, row: JsonRow, path: Path) -> str:
    """Raises `InputError` for a malformed row, and for any value but a string."""
    if row.fault:
        raise InputError(row.fault)
    value = row.fields.get(key)
    if not isinstance(value, str):
        found = f"found {kind_of(value)}" if key in row.fields else f"keys: {', '.join(row.fields)}"
        raise InputError(f'{path}, line {row.line}: no text under "{key}" ({found}). Use "" where there is none.')
    return with_plain_line_ends(value)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n") if "\r" in text else text
