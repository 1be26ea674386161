"""Term bases with columns: CSV, TSV and XLSX, and the records of a JSON file."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from judge import languages
from judge.documents import Term
from judge.problems import InputError
from judge.readers.columns import meaning, sides
from judge.readers.files import label
from judge.readers.glossaries.entries import status
from judge.readers.sheets import Sheet, read_sheets

log = logging.getLogger(__name__)

_YES = {"yes", "y", "true", "1", "x", "✓", "ja", "oui", "wahr", "vrai", "dnt"}
_NO = {"no", "n", "false", "0", "nein", "non", "falsch", "faux"}


class NoColumn(InputError):
    """The table has nothing for one of the two languages."""


def read(path: Path, pair: tuple[str, str], encoding: str | None) -> Iterator[Term]:
    def is_header(cells: list[str]) -> bool:
        known = [meaning(cell) for cell in cells]
        return sum(bool(column.language or column.role) for column in known) >= 2 and any(
            column.language or column.role == "source" for column in known
        )

    sheets = read_sheets(path, encoding, is_header, "two languages, or source and target", ["source", "target"])
    usable = [sheet for sheet in sheets if all(sides(sheet.header, *pair, sheet.place))]
    for sheet in usable or sheets[:1]:
        yield from terms(sheet, pair)


def terms(sheet: Sheet, pair: tuple[str, str], separator: str = r"[|;\n]") -> Iterator[Term]:
    """A cell can hold several terms, with `separator` between them."""
    sources, targets = sides(sheet.header, *pair, sheet.place)
    roles: dict[str, list[int]] = {}
    unknown = []
    for index, cell in enumerate(sheet.header):
        column = meaning(cell)
        if index in sources + targets or not cell:
            continue
        if column.language and column.role == "synonyms" and languages.same(column.language, pair[0]):
            sources.append(index)
        elif column.role and (not column.language or languages.same(column.language, pair[1]) or column.role == "note"):
            roles.setdefault(column.role, []).append(index)
        elif not column.language:
            unknown.append(cell)
    # A list of words to keep or to avoid needs no translations.
    only_rules = roles.keys() & {"keep", "forbidden"} and sum(bool(meaning(c).language) for c in sheet.header) < 2
    for found, language, side in ((sources, pair[0], "source"), (targets or only_rules, pair[1], "target")):
        if not found:
            raise NoColumn(
                f"{sheet.place}: no column for {languages.name(language)} (found: {', '.join(sheet.header)}). "
                f"Add one, or set --{side}-lang."
            )
    if unknown:
        log.warning("%s: these columns are not used: %s.", sheet.place, ", ".join(unknown))

    for line, cells in sheet.rows:
        place = f"{sheet.place}, line {line}"
        values = {role: [cells[index] for index in found if cells[index]] for role, found in roles.items()}
        renderings = [cells[index] for index in targets] + values.get("synonyms", [])
        states = {_status(text, place) for text in values.get("status", [])}
        listed: dict[str, list[str]] = {"forbidden": [], "deprecated": []}
        for state, texts in listed.items():
            # The column holds either the terms to avoid, or a yes that applies to this row's translation.
            texts += [text for text in values.get(state, []) if label(text) not in _YES | _NO]
            if state in states or any(label(text) in _YES for text in values.get(state, [])):
                texts += renderings
                renderings = []
        keep = (
            "keep" in states
            or any(_flag(text, place) for text in values.get("keep", []))
            or any(not _flag(text, place) for text in values.get("translatable", []))
        )
        names = _split([cells[index] for index in sources], separator)
        if not names and any([*renderings, *listed["forbidden"], *listed["deprecated"]]):
            log.warning("%s: skipped, as it has no source term.", place)
        for name in names:
            yield Term(
                name,
                _split(renderings, separator),
                _split(listed["forbidden"], separator),
                _split(listed["deprecated"], separator),
                keep,
                " ".join(values.get("note", [])),
            )


def _split(cells: list[str], separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for cell in cells for part in re.split(separator, cell) if part.strip())


def _status(text: str, place: str) -> str:
    state = status(text)
    if state is None:
        raise InputError(f"{place}: the status {text!r} is unknown. Use approved, forbidden, deprecated or dnt.")
    return state


def _flag(text: str, place: str) -> bool:
    if label(text) not in _YES | _NO:
        raise InputError(f"{place}: {text!r} is neither yes nor no.")
    return label(text) in _YES
