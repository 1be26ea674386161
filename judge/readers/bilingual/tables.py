"""Tables and JSON Lines with the source and the translation side by side."""

import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers.bilingual.row_documents import documents_of
from judge.readers.bilingual.table_rows import RowLayout, fact_columns, named_units
from judge.readers.columns import Heading, headings, meaning, rival_languages, text_columns
from judge.readers.files import label
from judge.readers.grids import TableRow
from judge.readers.json_files import MAX_KEYS, JsonRow, kind_of, read_rows
from judge.readers.language_marks import announce
from judge.readers.ratings import wmt25_humeval
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.sheets import Sheet, read_sheets

log = logging.getLogger(__name__)

_WANTED = "source and target columns. Head them with their languages, or give --source-column and --target-column"
_OTHER_ROLES = ("id", "doc", "system", "reference", "note")


@dataclass(frozen=True, slots=True)
class _ChosenColumns:
    """The indexes of the two texts."""

    source: int
    target: int


def read_table(path: Path, options: ReadOptions) -> list[Document]:
    is_header = partial(_is_header, path=path, options=options)
    sheets = read_sheets(path, options.encoding, is_header, _WANTED, marks_faults=options.bad_rows.skip)
    documents = []
    for sheet in sheets:
        doc_prefix = sheet.name if len(sheets) > 1 else ""
        documents += _documents(sheet, _layout(sheet.header, options, sheet.place), options, doc_prefix)
    return documents


def _is_header(cells: list[str], path: Path, options: ReadOptions) -> bool:
    named = [label(name) for name in (options.source_column, options.target_column) if name]
    text_count = 0
    for cell, heading in zip(cells, headings(cells, options.source_lang, options.target_lang), strict=True):
        if label(cell) in named or heading.language or heading.role in ("source", "target"):
            text_count += 1
    return text_count >= 2 or text_columns(cells, options.source_lang, options.target_lang, str(path)).has_both


def read_json_lines(path: Path, options: ReadOptions) -> list[Document]:
    json_rows = [_flattened(row) for row in read_rows(path, options)]
    if not json_rows:
        raise InputError(f"{path}: the file is empty.")
    first = next((row for row in json_rows if not row.fault), None)
    if first is None:
        raise InputError(str(json_rows[0].fault))
    if wmt25_humeval.is_humeval(first):
        return wmt25_humeval.documents(json_rows, path, options)
    key_by_label = {}
    for row in json_rows:
        key_by_label.update({label(key): key for key in row.fields})
    if len(key_by_label) > MAX_KEYS:
        raise InputError(f"{path}: its rows have over {MAX_KEYS:,} different keys, so it is no table of translations.")
    header = list(key_by_label.values())
    layout = _layout(header, options, f"{path}, line {first.line}")
    rows = [_table_row(row, header, layout, path) for row in json_rows]
    return _documents(Sheet("", str(path), header, rows), layout, options, "")


def _table_row(row: JsonRow, header: list[str], layout: RowLayout, path: Path) -> TableRow:
    """Null is an empty cell. Texts must be strings, while a name or an id can be a number too."""
    if row.fault:
        return TableRow(row.line, [], row.fault)
    values = {label(key): value for key, value in row.fields.items()}
    cells = [""] * len(header)
    for name, index in layout.columns.items():
        key = header[index]
        value = values.get(label(key))
        is_missing = name in ("source", "target") and label(key) not in values
        if name in ("note", "max_length") and isinstance(value, list | dict):
            continue
        allowed = str if name in ("source", "target", "reference") else str | int | float
        if is_missing or not (value is None or isinstance(value, allowed)):
            found = "" if is_missing else f" (found {kind_of(value)})"
            fault = f'{path}, line {row.line}: no text under "{key}"{found}. Use "" where there is none.'
            return TableRow(row.line, [], fault)
        cells[index] = "" if value is None else str(value)
    return TableRow(row.line, cells)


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


def _layout(header: list[str], options: ReadOptions, place: str) -> RowLayout:
    """A text column that is headed by its language has that one, whatever the rows say."""
    chosen = _choose_columns(header, options, place)
    found = headings(header, options.source_lang, options.target_lang)
    facts = fact_columns(header)

    def language(side: str, index: int, given: str | None) -> str | None:
        if found[index].language is None and ("pair" in facts or f"{side}_lang" in facts):
            return None
        agreed = agreed_language(place, found[index].language, given, side)
        if not given and not meaning(header[index]).language:
            announce(place, agreed, side)
        return agreed

    source_lang = language("source", chosen.source, options.source_lang)
    target_lang = language("target", chosen.target, options.target_lang)
    user_chose = options.source_lang or options.target_lang or options.source_column or options.target_column
    if not user_chose and found[chosen.source].role is None and found[chosen.target].role is None:
        log.warning("%s: taking %s as the source, as it comes first. --source-lang sets it.", place, source_lang)

    columns = facts | _other_columns(found, chosen, target_lang)
    if options.id_column:
        columns["id"] = _column_named(options.id_column, header, place)
    if options.doc_column:
        columns["doc"] = _column_named(options.doc_column, header, place)
    return RowLayout(columns | {"source": chosen.source, "target": chosen.target}, source_lang, target_lang)


def _other_columns(found: list[Heading], chosen: _ChosenColumns, target_lang: str | None) -> dict[str, int]:
    """The first column of each role that a row's names, reference and note are in."""
    rivals = rival_languages(found, target_lang) if target_lang else set()
    columns: dict[str, int] = {}
    for index, heading in enumerate(found):
        is_free = heading.language not in rivals and index not in (chosen.source, chosen.target)
        if heading.role and heading.role in _OTHER_ROLES and is_free:
            columns.setdefault(heading.role, index)
    return columns


def _documents(sheet: Sheet, layout: RowLayout, options: ReadOptions, doc_prefix: str) -> list[Document]:
    return documents_of(named_units(sheet, layout, options, doc_prefix), options, sheet.place)
