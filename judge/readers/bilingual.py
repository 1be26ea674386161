"""Tables and JSON Lines with the source and the translation side by side."""

import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers.columns import meaning, sides
from judge.readers.files import label
from judge.readers.json_files import read_objects
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import Sheet, read_sheets
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

_WANTED = "source and target columns. Head them with their languages, or give --source-column and --target-column"


def read_table(path: Path, options: ReadOptions) -> list[Document]:
    def is_header(cells: list[str]) -> bool:
        named = [label(name) for name in (options.source_column, options.target_column) if name]
        texts = [
            cell
            for cell in cells
            if label(cell) in named or meaning(cell).language or meaning(cell).role in ("source", "target")
        ]
        return len(texts) >= 2 or all(sides(cells, options.source_lang, options.target_lang, str(path)))

    sheets = read_sheets(path, options.encoding, is_header, _WANTED)
    return [doc for sheet in sheets for doc in _documents(sheet, options, sheet.name if len(sheets) > 1 else "")]


def read_json_lines(path: Path, options: ReadOptions) -> list[Document]:
    objects = [(line, _flatten(row)) for line, row in read_objects(path, options.encoding)]
    spelling = {label(key): key for _, row in objects for key in row}
    if len(spelling) > 1000:
        raise InputError(f"{path}: its rows have over 1,000 different keys, so it is no table of translations.")
    header = list(spelling.values())
    if not objects:
        raise InputError(f"{path}: the file is empty.")
    texts = _text_columns(header, options, f"{path}, line {objects[0][0]}")
    rows = []
    for line, row in objects:
        values = {label(key): value for key, value in row.items()}
        for key in (label(header[index]) for index in texts):
            if key not in values or isinstance(values[key], list | bool):
                raise InputError(f'{path}, line {line}: no text under "{spelling[key]}". Use "" where there is none.')
        rows.append((line, ["" if values.get(key) is None else str(values[key]) for key in spelling]))
    return _documents(Sheet("", str(path), header, rows), options, "")


def _flatten(row: dict[str, Any]) -> dict[str, Any]:
    """Hugging Face's parallel data sets keep both texts inside `translation`."""
    nested = row.get("translation")
    return (
        {key: value for key, value in row.items() if key != "translation"} | nested if isinstance(nested, dict) else row
    )


def _named(header: list[str], name: str, place: str) -> int:
    labels = [label(cell) for cell in header]
    if labels.count(label(name)) != 1:
        raise InputError(f"{place}: needs exactly one column {name!r} (found: {', '.join(header)}).")
    return labels.index(label(name))


def _text_columns(header: list[str], options: ReadOptions, place: str) -> tuple[int, int]:
    sources, targets = sides(header, options.source_lang, options.target_lang, place)
    if options.source_column:
        sources = [_named(header, options.source_column, place)]
    if options.target_column:
        targets = [_named(header, options.target_column, place)]
    # With no language asked for, the source is the first language column and the target the other.
    spare = [i for i, cell in enumerate(header) if meaning(cell).language and meaning(cell).role is None]
    spare = [index for index in spare if index not in sources + targets]
    if not sources and not options.source_lang and len(spare) == (1 if targets else 2):
        sources = [spare.pop(0)]
    if not targets and not options.target_lang:
        targets = spare
    for side, found, language in (("source", sources, options.source_lang), ("target", targets, options.target_lang)):
        if len(found) != 1:
            what = languages.name(language) if language else f"the {side}"
            raise InputError(
                f"{place}: {'several columns' if found else 'no column'} for {what} (found: {', '.join(header)}). "
                f"Give --{side}-column or --{side}-lang."
            )
    return sources[0], targets[0]


def _documents(sheet: Sheet, options: ReadOptions, part: str) -> list[Document]:
    source, target = _text_columns(sheet.header, options, sheet.place)
    pair = options.pair(sheet.place, meaning(sheet.header[source]).language, meaning(sheet.header[target]).language)
    if not (options.source_lang or options.target_lang or options.source_column or options.target_column):
        if meaning(sheet.header[source]).role is meaning(sheet.header[target]).role is None:
            log.warning("%s: taking %s as the source, as it comes first. --source-lang sets it.", sheet.place, pair[0])
    roles = {
        meaning(cell).role: index
        for index, cell in reversed(list(enumerate(sheet.header)))
        if index not in (source, target)
    }
    for role, name in (("id", options.id_column), ("doc", options.doc_column)):
        if name:
            roles[role] = _named(sheet.header, name, sheet.place)
    groups: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    doc = system = ""
    for number, (_, cells) in enumerate(sheet.rows, 1):
        values = {role: cells[index] for role, index in roles.items()}
        # Merged cells hold their value in the first row only.
        doc, system = values.get("doc") or doc, values.get("system") or system
        unit = Unit(values.get("id") or str(number), cells[source], cells[target], reference=values.get("reference"))
        groups[system, doc].append(unit)
    return [join(units, pair, f"{part} {doc}".strip(), system) for (system, doc), units in groups.items()]
