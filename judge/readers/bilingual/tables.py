"""Tables and JSON Lines with the source and the translation side by side."""

import json
import logging
from dataclasses import dataclass, replace
from pathlib import Path

from judge import languages
from judge.documents import Document, Ends
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.columns import Heading, headings, meaning, rival_languages, text_columns
from judge.readers.files import label
from judge.readers.glossaries import terms_in_cell
from judge.readers.json_files import JsonRow, kind_of, read_rows
from judge.readers.language_marks import pair_in
from judge.readers.ratings import esa
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.sheets import MAX_KEYS, Sheet, TableRow, find_sheets, read_grids
from judge.readers.units import NamedUnit, Unit, chosen_documents, length_limit

log = logging.getLogger(__name__)

_WANTED = "source and target columns. Head them with their languages, or give --source-column and --target-column"
_SIDES = ("source", "target")
_READ_ROLES = "id doc system mode source_lang target_lang pair domain reference note max_length bad_source".split()


@dataclass(frozen=True, slots=True)
class _TableLayout:
    """`columns` has the index of each role that is read. A side's language is None if the rows give it."""

    columns: dict[str, int]
    source_lang: str | None
    target_lang: str | None


def read_table(path: Path, options: ReadOptions) -> list[Document]:
    named = {label(name) for name in (options.source_column, options.target_column) if name}

    def is_header(cells: list[str]) -> bool:
        found = zip(cells, headings(cells, options.source_lang, options.target_lang), strict=True)
        return sum(bool(label(cell) in named or each.language or each.holds_text) for cell, each in found) >= 2

    sheets = find_sheets(path, read_grids(path, options.encoding, as_shown=True), is_header, _WANTED)
    documents = []
    for sheet in sheets:
        layout = _layout(sheet.header, options, sheet.place)
        documents += _documents(sheet if len(sheets) > 1 else replace(sheet, name=""), layout, options)
    return documents


def read_json_lines(path: Path, options: ReadOptions) -> list[Document]:
    return read_json_rows(read_rows(path, options), path, options)


def read_json_rows(rows: list[JsonRow], path: Path, options: ReadOptions) -> list[Document]:
    first = next((row for row in rows if row.fields), rows[0])
    first.check()
    if esa.has_systems_in_rows(first):
        return esa.documents(rows, path, options)
    records = list(map(_record, rows))
    header = list(dict.fromkeys(key for record in records for key in record))
    if len(header) > MAX_KEYS:
        raise InputError(f"{path}: its rows have over {MAX_KEYS:,} different keys, so it is no table of translations.")
    layout = _layout(header, options, first.place)
    table_rows = [_table_row(row, record, header, layout) for row, record in zip(rows, records, strict=True)]
    return _documents(Sheet(str(path), header, table_rows), layout, options)


def _record(row: JsonRow) -> dict[str, object]:
    """Hugging Face's parallel data sets keep both texts inside `translation`."""
    match row.fields:
        case {"translation": dict(texts), **others}:
            return others | texts
    return row.fields


def _table_row(row: JsonRow, record: dict[str, object], header: list[str], layout: _TableLayout) -> TableRow:
    """Null is an empty cell. Texts must be strings, while a name or an id can be a number too."""
    cells = [""] * len(header)
    for role, index in layout.columns.items():
        value = record.get(header[index])
        is_missing = role in _SIDES and header[index] not in record
        if role == "terms" and isinstance(value, dict | list):
            cells[index] = json.dumps(value, default=list)
        elif isinstance(value, str if role in (*_SIDES, "reference") else str | int | float):
            cells[index] = str(value)
        elif is_missing or (value is not None and role not in ("note", "max_length")):
            found = "" if is_missing else f" (found {kind_of(value)})"
            fault = row.fault or f'no text under "{header[index]}"{found}. Use "" where there is none.'
            return TableRow(row.line, [], fault)
    return TableRow(row.line, cells)


def _layout(header: list[str], options: ReadOptions, place: str) -> _TableLayout:
    """A text column that is headed by its language has that one, whatever the rows say."""
    found = headings(header, options.source_lang, options.target_lang)
    names = {role: getattr(options, f"{role}_column") for role in (*_SIDES, "id", "doc")}
    columns = {role: _column_named(name, header, place) for role, name in names.items() if name}
    # In a term base, "Terms" heads the source.
    for index, cell in enumerate(header):
        if label(cell) == "terms" and index not in columns.values() and sum(each.holds_text for each in found) > 2:
            columns["terms"], found[index] = index, Heading()
    flags = {"source": options.source_lang, "target": options.target_lang}
    columns |= _text_columns(header, found, columns, flags, place)

    pair: dict[str, str] = {}
    for side, given in flags.items():
        stated = found[columns[side]].language
        if stated or not any(each.role in ("pair", f"{side}_lang") for each in found):
            pair[side] = agreed_language(place, stated, given, side)
            if not given and not meaning(header[columns[side]]).language:
                options.announce(place, pair[side], side)

    rivals = rival_languages(found, pair.get("target", ""))
    for index, heading in enumerate(found):
        is_free = heading.language not in rivals and index not in (columns["source"], columns["target"])
        if heading.role and heading.role in _READ_ROLES and is_free:
            columns.setdefault(heading.role, index)
    return _TableLayout(columns, pair.get("source"), pair.get("target"))


def _column_named(name: str, header: list[str], place: str) -> int:
    labels = [label(cell) for cell in header]
    if labels.count(label(name)) != 1:
        raise InputError(f"{place}: needs exactly one column {name!r} (found: {', '.join(header)}).")
    return labels.index(label(name))


def _text_columns(
    header: list[str], found: list[Heading], named: dict[str, int], flags: dict[str, str | None], place: str
) -> dict[str, int]:
    """A side that nothing names takes a column of a language: of two that are left, the source takes the first."""
    chosen = {side: named[side] for side in _SIDES if side in named}
    for side, language in flags.items():
        fitting = text_columns(found, side, language, list(chosen.values()), place)
        if side not in chosen and len(fitting) == 1:
            chosen[side] = fitting[0]
    open_sides = [side for side in _SIDES if side not in chosen]
    spare = [
        index for index, each in enumerate(found) if each.language and not each.role and index not in chosen.values()
    ]
    for side in open_sides:
        if flags[side] or len(spare) != len(open_sides):
            subject = languages.name(language) if (language := flags[side]) else f"the {side}"
            raise InputError(
                f"{place}: needs exactly one column for {subject} (found: {', '.join(header)}). "
                f"Give --{side}-column or --{side}-lang."
            )
    if not chosen:
        notice = "%s: taking %s as the source, as it comes first. --source-lang sets it."
        log.warning(notice, place, found[spare[0]].language)
    return chosen | dict(zip(open_sides, spare, strict=False))


def _documents(sheet: Sheet, layout: _TableLayout, options: ReadOptions) -> list[Document]:
    """A row with no id has its number, and skipped rows count too."""
    rows, textless_lines, bad_sources = [], [], 0
    # Merged cells hold their value in the first row only. After a malformed row it is unknown, and so None.
    above: dict[str, str | None] = {role: "" for role in ("doc", "system") if role in layout.columns}
    for number, row in enumerate(sheet.rows, 1):
        with options.checking_row():
            place = f"{sheet.place}, line {row.line}"
            if row.fault:
                above = dict.fromkeys(above)
                raise InputError(f"{place}: {row.fault}")
            values = {role: row.cells[index] for role, index in layout.columns.items()}
            above |= {role: values[role] for role in above if values[role]}
            if None in above.values():
                raise InputError(f"{place}: its doc or system is empty, and the row that would give it is malformed.")
            if values.get("bad_source", "").lower() in ("true", "1", "yes"):
                bad_sources += 1
            elif not (values["source"] or values["target"]):
                textless_lines.append(row.line)
            else:
                source_lang = layout.source_lang or _language(values, "source", options.source_lang, place)
                target_lang = layout.target_lang or _language(values, "target", options.target_lang, place)
                doc = f"{sheet.name} {above.get('doc', '')}".strip()
                # Without systems, such a column is more likely to be of the product's own modes.
                mode = values.get("mode", "").lower() if "system" in values else ""
                unit = _unit(values.get("id") or str(number), values, row, layout)
                pair = LanguagePair(source_lang, target_lang)
                if values.get("terms"):
                    unit = replace(unit, terms=terms_in_cell(values["terms"], pair, place))
                rows.append(NamedUnit(unit, pair, doc, above.get("system") or "", values.get("domain", ""), mode))
    if bad_sources:
        log.warning("%s: skipped %d row%s that is_bad_source marks.", sheet.place, bad_sources, "s" * (bad_sources > 1))
    if textless_lines and rows:
        # It may be a heading. But a row that was cut short, or split at a line break, looks the same.
        more = f", and {len(textless_lines) - 1:,} more like it" if len(textless_lines) > 1 else ""
        notice = "%s, line %d: left out a row with no source and no translation%s."
        log.warning(notice, sheet.place, textless_lines[0], more)
    return chosen_documents(rows, options, sheet.place)


def _unit(id: str, values: dict[str, str], row: TableRow, layout: _TableLayout) -> Unit:
    source, target = (row.written[layout.columns[side]] for side in _SIDES)
    # Stray space is usual in a cell. It counts where the source has some and the row is not padded throughout.
    is_stray = source == source.strip() or all(cell != cell.strip() for cell in row.written[1:] if cell)
    return Unit(
        id,
        source,
        target,
        reference=values.get("reference"),
        note=values.get("note", ""),
        max_length=length_limit(values.get("max_length", "")),
        line=row.line,
        formats=("number-format",) if any(layout.columns[side] in row.numbers for side in _SIDES) else (),
        ends=None if is_stray else Ends.of(source, target),
    )


def _language(values: dict[str, str], side: str, given: str | None, place: str) -> str:
    """The row's own. The flag serves a row that names none."""
    stated = values.get(f"{side}_lang")
    pair = pair_in(values.get("pair", ""))
    found = languages.recognise(stated) if stated else getattr(pair, side, None)
    if language := found or given:
        return language
    stated = stated or values.get("pair", "")
    raise InputError(f"{place}: {stated!r:.60} does not name the {side} language. Correct it, or give --{side}-lang.")
