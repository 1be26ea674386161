"""JSON glossaries: a mapping from terms to renderings, or a list of records."""

import json
import math
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from judge import languages
from judge.documents import Term
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.columns import meaning
from judge.readers.files import label, read_text
from judge.readers.glossaries import term_tables
from judge.readers.grids import TableRow
from judge.readers.json_files import MAX_KEYS, parse_values
from judge.readers.sheets import Sheet

# Joins the items of a list into one cell. In JSON, `;` and `|` are text.
_ITEM_SEPARATOR = "\x1f"
_WRAPPER_KEYS = ("terms", "entries", "glossary")

_TermRecord = dict[str, Any]


def read(path: Path, pair: LanguagePair, encoding: str | None) -> Iterator[Term]:
    """The records become a table, whose columns mean what they do in a spreadsheet."""
    decoder = json.JSONDecoder(object_pairs_hook=_keep_repeats)
    values = [value.content for value in parse_values(read_text(path, encoding), path, decoder)]
    content = values[0] if len(values) == 1 else values
    if isinstance(content, dict):
        content = _unwrapped(content)
    if isinstance(content, dict):
        content = _records_of_mapping(content, pair, path)
    if content == []:
        return
    if not _is_records(content):
        raise InputError(f'{path}: a glossary is an object such as {{"term": ["rendering"]}}, or a list of records.')
    yield from term_tables.terms(_as_sheet(content, path), pair, re.compile(_ITEM_SEPARATOR))


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A term that stands twice has two renderings. JSON parsers would keep the last."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        merged[key] = _as_list(merged[key]) + _as_list(value) if key in merged else value
    return merged


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _unwrapped(content: dict[str, Any]) -> Any:
    """What stands under a key such as `terms`, unless that key is itself a term."""
    inner = next((value for key, value in content.items() if label(key) in _WRAPPER_KEYS), None)
    if _is_records(inner) or (len(content) == 1 and _is_term_mapping(inner)):
        return inner
    return content


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _is_term_mapping(value: Any) -> bool:
    """One entry has only keys such as `approved` and `note`."""
    return isinstance(value, dict) and any(meaning(key).role is None for key in value)


def _records_of_mapping(mapping: dict[str, Any], pair: LanguagePair, path: Path) -> list[_TermRecord]:
    expected = frozenset(map(languages.base, pair))
    records = []
    for source, value in mapping.items():
        entries = value if _is_records(value) else [value]
        for entry in entries:
            fields = entry if isinstance(entry, dict) else {"target": entry}
            for key in fields:
                if not meaning(key, expected).is_known:
                    raise InputError(
                        f"{path}, term {source!r}: the key {key!r} is unknown. "
                        "Use approved, forbidden, deprecated, do_not_translate and note."
                    )
            records.append({"source": source, "target": None} | fields)
    return records


def _as_sheet(records: list[_TermRecord], path: Path) -> Sheet:
    header = list(dict.fromkeys(chain.from_iterable(records)))
    if len(header) > MAX_KEYS:
        raise InputError(f"{path}: its records have over {MAX_KEYS:,} different keys. Put all terms in one object.")
    rows = []
    for number, record in enumerate(records, 1):
        place = f"{path}, entry {number}"
        rows.append(TableRow(number, [_as_cell(record.get(key), key, place) for key in header]))
    return Sheet("", str(path), header, rows)


def _as_cell(value: Any, key: str, place: str) -> str:
    """NaN is a data frame's empty cell. True and false can answer `forbidden`, but are no term."""
    items = [item for item in _as_list(value) if not (isinstance(item, float) and math.isnan(item))]
    not_text = dict | list | bool if meaning(key).holds_text else dict | list
    if any(isinstance(item, not_text) for item in items):
        raise InputError(f"{place}: expected text or a list of texts, found {value!r:.60}.")
    return _ITEM_SEPARATOR.join(str(item).strip() for item in items if item is not None)
