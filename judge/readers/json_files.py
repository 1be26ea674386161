"""JSON and JSON Lines, with the line of whatever is wrong."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from judge import escaping
from judge.problems import InputError
from judge.readers.files import decode, read_bytes

_ROW = msgspec.json.Decoder(dict[str, msgspec.Raw])
_SPACE = re.compile(r"\s*")
_ESCAPED_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def parse_values(text: str, place: object, pairs: Callable[[Any], Any] | None = None) -> list[tuple[int, Any]]:
    """Each JSON value in the text, with the line on which it starts."""
    text = _ESCAPED_SURROGATE.sub(lambda found: found[1] or r"\ufffd", escaping.encodable(text))
    text = text.replace("\n\ufeff", "\n")
    decoder = json.JSONDecoder(object_pairs_hook=pairs)
    values, position, line = [], 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{place}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise InputError(f"{place}, line {line}: the JSON is nested too deeply or has too long a number.") from None
        values.append((line, value))
        line += text.count("\n", start, position)
    return values


def read_objects(path: Path, encoding: str | None = None) -> list[tuple[int, dict[str, Any]]]:
    """The rows of a JSON Lines file, or of one JSON array, each with its line.

    A long value that rows repeat, as WMT's do with their glossaries, is parsed once and shared.
    """
    data, parse = read_bytes(path), lru_cache(8)(msgspec.json.decode)
    values: list[tuple[int, Any]]
    try:
        # Clean UTF-8 needs no decoding first, which would take longer than the parsing.
        values = [
            (number, {key: parse(bytes(raw)) for key, raw in _ROW.decode(line).items()})
            for number, line in enumerate(data.split(b"\n"), 1)
            if line and not line.isspace()
        ]
    except (ValueError, RecursionError, msgspec.MsgspecError):
        values = parse_values(decode(data, path, encoding), path)
    if len(values) == 1 and isinstance(values[0][1], list):
        values = list(enumerate(values[0][1], 1))
    for line, value in values:
        if not isinstance(value, dict):
            raise InputError(f"{path}, line {line}: expected a JSON object, found {type(value).__name__}.")
    return values
