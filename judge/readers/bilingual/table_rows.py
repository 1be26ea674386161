"""What each row of a table says beside its two texts: its system, document, languages and domain."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from judge import languages
from judge.languages import LanguagePair
from judge.messages import Ends
from judge.problems import InputError
from judge.readers.bilingual.row_documents import NamedUnit, pair_in
from judge.readers.files import label
from judge.readers.grids import TableRow
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import Sheet
from judge.readers.units import Unit, length_limit

log = logging.getLogger(__name__)

_HEADERS_BY_FACT = {
    "source_lang": "source lang, src lang, source language, source locale",
    "target_lang": "target lang, tgt lang, trg lang, target language, target locale",
    "pair": "lp, language pair, lang pair, langpair",
    "domain": "domain, domain name",
    "max_length": "max length, maxlength, max len, maximum length, max chars, max characters, char limit,"
    " character limit, length limit, maxwidth, max width",
    "bad_source": "is bad source",
}
_FACT_BY_HEADER = {header: fact for fact, headers in _HEADERS_BY_FACT.items() for header in headers.split(", ")}
_SIDES = ("source", "target")
_TRUE = ("true", "1", "yes")
# Merged cells hold their value in the first row only.
_INHERITED = ("doc", "system")


@dataclass(frozen=True, slots=True)
class RowLayout:
    """`columns` has the index of `source`, `target` and whatever else there is. A language is None if rows give it."""

    columns: Mapping[str, int]
    source_lang: str | None
    target_lang: str | None


def fact_columns(header: list[str]) -> dict[str, int]:
    """The first column of each fact that only tables of translations have."""
    columns: dict[str, int] = {}
    for index, cell in enumerate(header):
        if fact := _FACT_BY_HEADER.get(label(cell)):
            columns.setdefault(fact, index)
    return columns


def named_units(sheet: Sheet, layout: RowLayout, options: ReadOptions, doc_prefix: str) -> list[NamedUnit]:
    """A row with no id has its number, and skipped rows count too."""
    units = []
    bad_sources = 0
    textless_lines = []
    above = _RowsAbove()
    for number, row in enumerate(sheet.rows, 1):
        with options.bad_rows.checking_row():
            place = f"{sheet.place}, line {row.line}"
            values = above.fill_in(row, layout, place)
            if values.get("bad_source", "").lower() in _TRUE:
                bad_sources += 1
                continue
            if not (values["source"].strip() or values["target"].strip()):
                textless_lines.append(row.line)
                continue
            id = values.get("id") or str(number)
            unit = NamedUnit(
                unit=_unit(id, values, row, layout),
                system=values.get("system", ""),
                doc=f"{doc_prefix} {values.get('doc', '')}".strip(),
                pair=_pair_of(values, layout, options, place),
                domain=values.get("domain", ""),
            )
            units.append(unit)
    if bad_sources:
        rows = "1 row" if bad_sources == 1 else f"{bad_sources:,} rows"
        log.warning("%s: skipped %s that is_bad_source marks.", sheet.place, rows)
    if textless_lines and units:
        # It may be a heading. But a row that was cut short, or split at a line break, looks the same.
        others = f", and {len(textless_lines) - 1:,} more like it" if len(textless_lines) > 1 else ""
        log.warning(
            "%s, line %d: left out a row with no source and no translation%s.", sheet.place, textless_lines[0], others
        )
    return units


def _unit(id: str, values: Mapping[str, str], row: TableRow, layout: RowLayout) -> Unit:
    return Unit(
        id,
        values["source"],
        values["target"],
        reference=values.get("reference"),
        note=values.get("note", ""),
        max_length=length_limit(values.get("max_length", "")),
        line=row.line,
        ends=_ends(row, layout),
    )


def _ends(row: TableRow, layout: RowLayout) -> Ends | None:
    """Stray space is usual in a cell. It counts where the source has some and the row is not padded throughout."""
    cells = row.untrimmed or row.cells
    source, target = (cells[index] if index < len(cells) else "" for index in map(layout.columns.__getitem__, _SIDES))
    if source == source.strip() or all(cell != cell.strip() for cell in cells[1:] if cell):
        return None
    return Ends.of(source, target)


class _RowsAbove:
    """The values that empty cells take. After a malformed row they are unknown, as it may have changed them."""

    def __init__(self) -> None:
        self._values: dict[str, str | None] = {}

    def fill_in(self, row: TableRow, layout: RowLayout, place: str) -> dict[str, str]:
        inherited = [name for name in _INHERITED if name in layout.columns]
        if row.fault:
            self._values = dict.fromkeys(inherited)
            raise InputError(row.fault)
        values = {name: row.cells[index] for name, index in layout.columns.items()}
        self._values |= {name: values[name] for name in inherited if values[name]}
        for name in inherited:
            value = self._values.get(name, "")
            if value is None:
                raise InputError(f"{place}: its {name} is empty, and the row that would give it is malformed.")
            values[name] = value
        return values


def _pair_of(values: Mapping[str, str], layout: RowLayout, options: ReadOptions, place: str) -> LanguagePair:
    return LanguagePair(
        layout.source_lang or _language(values, "source", options.source_lang, place),
        layout.target_lang or _language(values, "target", options.target_lang, place),
    )


def _language(values: Mapping[str, str], side: str, given: str | None, place: str) -> str:
    """The row's own. The flag serves a row that names none."""
    if stated := values.get(f"{side}_lang", ""):
        found = languages.recognise(stated)
    else:
        stated = values.get("pair", "")
        pair = pair_in(stated)
        found = getattr(pair, side) if pair else None
    if found is None and given is None:
        cause = f"{stated!r:.60} does not name the {side} language" if stated else f"the {side} language is empty"
        raise InputError(f"{place}: {cause}. Correct it, or give --{side}-lang.")
    return str(found or given)
