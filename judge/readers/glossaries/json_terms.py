"""JSON glossaries: a mapping from terms to renderings, or a list of records."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.documents import Term
from judge.problems import InputError
from judge.readers.columns import meaning
from judge.readers.files import label, read_text
from judge.readers.glossaries import term_tables
from judge.readers.json_files import parse_values
from judge.readers.sheets import Sheet

# Joins the items of a list into one cell. In JSON, `;` and `|` are text.
_SEPARATOR = "\x1f"


def read(path: Path, pair: tuple[str, str], encoding: str | None) -> Iterator[Term]:
    values = [value for _, value in parse_values(read_text(path, encoding), path, _keep_repeats)]
    content = values[0] if len(values) == 1 else values
    if isinstance(content, dict):
        wrapped = [value for key, value in content.items() if label(key) in ("terms", "entries", "glossary")]
        if wrapped and (_is_records(wrapped[0]) or (len(content) == 1 and _is_mapping(wrapped[0]))):
            content = wrapped[0]
    if isinstance(content, dict):
        content = [
            {"source": source, "target": None} | (value if isinstance(value, dict) else {"target": value})
            for source, entry in content.items()
            for value in (entry if _is_records(entry) else [entry])
        ]
        for record in content:
            if unknown := [key for key in record if meaning(key).role is None and meaning(key).language is None]:
                raise InputError(
                    f"{path}, term {record['source']!r}: the key {unknown[0]!r} is unknown. "
                    "Use approved, forbidden, deprecated, do_not_translate and note."
                )
    if not isinstance(content, list) or not all(isinstance(record, dict) for record in content):
        raise InputError(f'{path}: a glossary is an object such as {{"term": ["rendering"]}}, or a list of records.')
    header = list(dict.fromkeys(key for record in content for key in record))
    if len(header) > 1000:
        raise InputError(f"{path}: its records have over 1,000 different keys. Put all terms in one object.")
    rows = [
        (number, [_cell(record.get(key), f"{path}, entry {number}") for key in header])
        for number, record in enumerate(content, 1)
    ]
    if rows:
        yield from term_tables.terms(Sheet("", str(path), header, rows), pair, _SEPARATOR)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _is_mapping(value: Any) -> bool:
    return isinstance(value, dict) and any(meaning(key).role is None for key in value)


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A term that stands twice has two renderings. JSON parsers would keep the last."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if key in merged:
            value = [item for each in (merged[key], value) for item in (each if isinstance(each, list) else [each])]
        merged[key] = value
    return merged


def _cell(value: Any, place: str) -> str:
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise InputError(f"{place}: expected text or a list of texts, found {value!r:.60}.")
    return _SEPARATOR.join(str(item).strip() for item in items if item is not None)
