"""Term bases with columns: CSV, TSV and XLSX, and the records of a JSON file."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from judge import languages
from judge.documents import Term
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.columns import ColumnRole, Heading, headings, rival_languages, text_columns
from judge.readers.files import label
from judge.readers.glossaries.term_entries import TermStatus, parse_status
from judge.readers.grids import TableRow
from judge.readers.sheets import Sheet, read_sheets

log = logging.getLogger(__name__)

_YES = {"yes", "y", "true", "1", "x", "✓", "ja", "oui", "wahr", "vrai", "dnt"}
_NO = {"no", "n", "false", "0", "nein", "non", "falsch", "faux"}
_YES_OR_NO = _YES | _NO
_TERM_SEPARATOR = re.compile(r"[|;\n]")
# The roles of the columns that list renderings to avoid. Each is a status too.
_AVOIDED: tuple[ColumnRole, ...] = ("forbidden", "deprecated")


class MissingColumnError(InputError):
    """The table has nothing for one of the two languages."""


@dataclass(frozen=True, slots=True)
class _TermColumns:
    """The indexes of the columns that apply to one language pair."""

    sources: list[int]
    targets: list[int]
    by_role: dict[ColumnRole, list[int]]


def read(path: Path, pair: LanguagePair, encoding: str | None) -> Iterator[Term]:
    is_header = partial(_is_header, pair=pair)
    sheets = read_sheets(path, encoding, is_header, "two languages, or source and target", ["source", "target"])
    for_pair = [sheet for sheet in sheets if text_columns(sheet.header, *pair, sheet.place).has_both]
    # With none, the first may be a list of terms to keep or avoid. Otherwise it shows what is missing.
    for sheet in for_pair or sheets[:1]:
        yield from terms(sheet, pair)


def _is_header(cells: list[str], pair: LanguagePair) -> bool:
    known = [heading for heading in headings(cells, *pair) if heading.is_known]
    if len(known) >= 2:
        return any(heading.language or heading.role == "source" for heading in known)
    # A table from the source language into a rare one has a header, though it does not serve this pair.
    return _language_count(headings(cells, pair.source, None)) >= 2


def _language_count(found: list[Heading]) -> int:
    return sum(heading.language is not None for heading in found)


def terms(sheet: Sheet, pair: LanguagePair, separator: re.Pattern[str] = _TERM_SEPARATOR) -> Iterator[Term]:
    """A cell can hold several terms, with `separator` between them."""
    columns = _find_columns(sheet, pair)
    for row in sheet.rows:
        yield from _row_terms(row, columns, separator, f"{sheet.place}, line {row.line}")


def _find_columns(sheet: Sheet, pair: LanguagePair) -> _TermColumns:
    found = headings(sheet.header, *pair)
    texts = text_columns(sheet.header, *pair, sheet.place)
    rivals = rival_languages(found, pair.target)
    sources = list(texts.sources)
    by_role: dict[ColumnRole, list[int]] = defaultdict(list)
    unknown = []
    for index, (cell, heading) in enumerate(zip(sheet.header, found, strict=True)):
        if not cell or index in texts.sources or index in texts.targets:
            continue
        language = heading.language
        serves_target = language is None or (languages.same(language, pair.target) and language not in rivals)
        if not heading.is_known:
            unknown.append(cell)
        elif heading.role == "synonyms" and language and languages.same(language, pair.source):
            sources.append(index)
        elif heading.role and (serves_target or heading.role == "note"):
            by_role[heading.role].append(index)

    # A list of words to keep or to avoid needs no translations.
    is_rule_list = ("keep" in by_role or "forbidden" in by_role) and _language_count(found) < 2
    if not sources:
        raise _missing_column(sheet, pair.source, "source")
    if not texts.targets and not is_rule_list:
        raise _missing_column(sheet, pair.target, "target")
    if unknown:
        log.warning("%s: these columns are not used: %s.", sheet.place, ", ".join(unknown))
    return _TermColumns(sources, texts.targets, dict(by_role))


def _missing_column(sheet: Sheet, language: str, side: str) -> MissingColumnError:
    return MissingColumnError(
        f"{sheet.place}: no column for {languages.name(language)} (found: {', '.join(sheet.header)}). "
        f"Add one, or set --{side}-lang."
    )


def _row_terms(row: TableRow, columns: _TermColumns, separator: re.Pattern[str], place: str) -> Iterator[Term]:
    cells: dict[ColumnRole, list[str]] = defaultdict(list)
    for role, indexes in columns.by_role.items():
        cells[role] = _filled_cells(row, indexes)
    statuses = {_status(text, place) for text in cells["status"]}
    renderings = _filled_cells(row, columns.targets) + cells["synonyms"]

    avoided = {}
    for role in _AVOIDED:
        # The column holds either the terms to avoid, or a yes that applies to this row's translation.
        avoided[role] = [text for text in cells[role] if label(text) not in _YES_OR_NO]
        if role in statuses or not _YES.isdisjoint(map(label, cells[role])):
            avoided[role] += renderings
            renderings = []
    keep = "keep" in statuses or _is_protected(cells["keep"], cells["translatable"], place)

    sources = _split(_filled_cells(row, columns.sources), separator)
    if not sources and (renderings or any(avoided.values())):
        log.warning("%s: skipped, as it has no source term.", place)
    for source in sources:
        yield Term(
            source=source,
            renderings=_split(renderings, separator),
            forbidden=_split(avoided["forbidden"], separator),
            deprecated=_split(avoided["deprecated"], separator),
            keep=keep,
            note=" ".join(cells["note"]),
        )


def _filled_cells(row: TableRow, indexes: list[int]) -> list[str]:
    return [row.cells[index] for index in indexes if row.cells[index]]


def _split(cells: list[str], separator: re.Pattern[str]) -> tuple[str, ...]:
    parts: list[str] = []
    for cell in cells:
        parts += map(str.strip, separator.split(cell))
    return tuple(filter(None, parts))


def _status(text: str, place: str) -> TermStatus:
    status = parse_status(text)
    if status is None:
        raise InputError(f"{place}: the status {text!r} is unknown. Use approved, forbidden, deprecated or dnt.")
    return status


def _is_protected(keep_cells: list[str], translatable_cells: list[str], place: str) -> bool:
    if any(_is_yes(text, place) for text in keep_cells):
        return True
    return not all(_is_yes(text, place) for text in translatable_cells)


def _is_yes(text: str, place: str) -> bool:
    answer = label(text)
    if answer not in _YES_OR_NO:
        raise InputError(f"{place}: {text!r} is neither yes nor no.")
    return answer in _YES
