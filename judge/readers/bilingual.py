"""Tables and JSON Lines with the source and the translation side by side."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.columns import ColumnRole, Heading, headings, meaning, rival_languages, text_columns
from judge.readers.files import label
from judge.readers.grids import TableRow
from judge.readers.json_files import MAX_KEYS, JsonRow, read_rows
from judge.readers.language_marks import announce
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import Sheet, read_sheets
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

_WANTED = "source and target columns. Head them with their languages, or give --source-column and --target-column"


@dataclass(frozen=True, slots=True)
class _ChosenColumns:
    """The indexes of the two texts."""

    source: int
    target: int


def read_table(path: Path, options: ReadOptions) -> list[Document]:
    sheets = read_sheets(path, options.encoding, partial(_is_header, path=path, options=options), _WANTED)
    documents = []
    for sheet in sheets:
        doc_prefix = sheet.name if len(sheets) > 1 else ""
        documents += _documents(sheet, options, doc_prefix)
    return documents


def _is_header(cells: list[str], path: Path, options: ReadOptions) -> bool:
    named = [label(name) for name in (options.source_column, options.target_column) if name]
    text_count = 0
    for cell, heading in zip(cells, headings(cells, options.source_lang, options.target_lang), strict=True):
        if label(cell) in named or heading.language or heading.role in ("source", "target"):
            text_count += 1
    return text_count >= 2 or text_columns(cells, options.source_lang, options.target_lang, str(path)).has_both


def read_json_lines(path: Path, options: ReadOptions) -> list[Document]:
    json_rows = [_flattened(row) for row in read_rows(path, options.encoding)]
    if not json_rows:
        raise InputError(f"{path}: the file is empty.")
    key_by_label = {}
    for row in json_rows:
        key_by_label.update({label(key): key for key in row.fields})
    if len(key_by_label) > MAX_KEYS:
        raise InputError(f"{path}: its rows have over {MAX_KEYS:,} different keys, so it is no table of translations.")
    header = list(key_by_label.values())
    chosen = _choose_columns(header, options, f"{path}, line {json_rows[0].line}")

    rows = []
    for row in json_rows:
        values = {label(key): value for key, value in row.fields.items()}
        for key in (header[chosen.source], header[chosen.target]):
            if label(key) not in values or isinstance(values[label(key)], list | bool):
                raise InputError(f'{path}, line {row.line}: no text under "{key}". Use "" where there is none.')
        cells = ["" if value is None else str(value) for value in map(values.get, key_by_label)]
        rows.append(TableRow(row.line, cells))
    return _documents(Sheet("", str(path), header, rows), options, "")


def _flattened(row: JsonRow) -> JsonRow:
    """Hugging Face's parallel data sets keep both texts inside `translation`."""
    nested = row.fields.get("translation")
    if not isinstance(nested, dict):
        return row
    outer = {key: value for key, value in row.fields.items() if key != "translation"}
    return JsonRow(row.line, outer | nested)


def _column_named(name: str, header: list[str], place: str) -> int:
    labels = [label(cell) for cell in header]
    if labels.count(label(name)) != 1:
        raise InputError(f"{place}: needs exactly one column {name!r} (found: {', '.join(header)}).")
    return labels.index(label(name))


def _choose_columns(header: list[str], options: ReadOptions, place: str) -> _ChosenColumns:
    found = text_columns(header, options.source_lang, options.target_lang, place)
    sources = [_column_named(options.source_column, header, place)] if options.source_column else found.sources
    targets = [_column_named(options.target_column, header, place)] if options.target_column else found.targets

    # With no language asked for, the source is the first language column and the target the other.
    spare = []
    for index, heading in enumerate(headings(header, options.source_lang, options.target_lang)):
        if heading.language and heading.role is None and index not in sources + targets:
            spare.append(index)
    open_sides = 1 if targets else 2
    if not sources and not options.source_lang and len(spare) == open_sides:
        sources = [spare.pop(0)]
    if not targets and not options.target_lang:
        targets = spare

    def only(columns: list[int], side: str, language: str | None) -> int:
        if len(columns) != 1:
            count = "several columns" if columns else "no column"
            subject = languages.name(language) if language else f"the {side}"
            raise InputError(
                f"{place}: {count} for {subject} (found: {', '.join(header)}). Give --{side}-column or --{side}-lang."
            )
        return columns[0]

    return _ChosenColumns(only(sources, "source", options.source_lang), only(targets, "target", options.target_lang))


def _language_pair(sheet: Sheet, found: list[Heading], chosen: _ChosenColumns, options: ReadOptions) -> LanguagePair:
    """What the header leaves in doubt is said aloud."""
    source, target = found[chosen.source], found[chosen.target]
    pair = options.pair(sheet.place, source.language, target.language)
    if not options.source_lang and not meaning(sheet.header[chosen.source]).language:
        announce(sheet.place, pair.source, "source")
    if not options.target_lang and not meaning(sheet.header[chosen.target]).language:
        announce(sheet.place, pair.target, "target")
    user_chose = options.source_lang or options.target_lang or options.source_column or options.target_column
    if not user_chose and source.role is None and target.role is None:
        log.warning("%s: taking %s as the source, as it comes first. --source-lang sets it.", sheet.place, pair.source)
    return pair


def _other_columns(
    sheet: Sheet, found: list[Heading], chosen: _ChosenColumns, target_lang: str, options: ReadOptions
) -> dict[ColumnRole, int]:
    """The first column of each role, unless the user named another."""
    rivals = rival_languages(found, target_lang)
    columns: dict[ColumnRole, int] = {}
    for index, heading in enumerate(found):
        if heading.role and heading.language not in rivals and index not in (chosen.source, chosen.target):
            columns.setdefault(heading.role, index)
    if options.id_column:
        columns["id"] = _column_named(options.id_column, sheet.header, sheet.place)
    if options.doc_column:
        columns["doc"] = _column_named(options.doc_column, sheet.header, sheet.place)
    return columns


def _documents(sheet: Sheet, options: ReadOptions, doc_prefix: str) -> list[Document]:
    chosen = _choose_columns(sheet.header, options, sheet.place)
    found = headings(sheet.header, options.source_lang, options.target_lang)
    pair = _language_pair(sheet, found, chosen, options)
    other_columns = _other_columns(sheet, found, chosen, pair.target, options)

    units_by_name: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    doc = system = ""
    for number, row in enumerate(sheet.rows, 1):
        values = {role: row.cells[index] for role, index in other_columns.items()}
        # Merged cells hold their value in the first row only.
        doc = values.get("doc") or doc
        system = values.get("system") or system
        id = values.get("id") or str(number)
        unit = Unit(id, row.cells[chosen.source], row.cells[chosen.target], reference=values.get("reference"))
        units_by_name[system, doc].append(unit)
    return [join(units, pair, f"{doc_prefix} {doc}".strip(), system) for (system, doc), units in units_by_name.items()]
