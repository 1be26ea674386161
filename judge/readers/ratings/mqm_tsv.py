"""WMT's human MQM ratings: one row for each error of each rater."""

import re
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from judge import languages
from judge.documents import Document, Span
from judge.languages import LanguagePair
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError
from judge.readers import xlsx
from judge.readers.archives import first_tar_member, is_gzip
from judge.readers.bad_rows import BadRows
from judge.readers.delimited import read_grids
from judge.readers.files import decode, label, read_bytes, read_text, split_lines
from judge.readers.grids import TableRow
from judge.readers.language_marks import likely_language, plain_language
from judge.readers.ratings.rated_segments import HumanError, RatedSegment
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import HEADER_SEARCH_ROWS
from judge.readers.units import Unit, join

_COLUMNS = ("system", "doc", "rater", "source", "target", "category", "severity")
# The headers that the years give a segment's id, the most exact first.
_ID_COLUMNS = ("seg id", "globalsegid", "global seg id", "docsegid", "doc seg id", "doc id")
# Enough for a header with a title above it.
_HEADER_CHARACTERS = 600
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

# `hotw-test` marks a check of the rater's attention.
_FREE_SEVERITIES = ("neutral", "no-error", "hotw-test")
_FREE_CATEGORIES = ("source issue", "accuracy/creative reinterpretation")
# The categories that WMT's weights set apart, as error types.
_TYPE_BY_CATEGORY = {"non-translation": "non translation", "fluency/punctuation": "punctuation"}

_TWO_LETTER_CODES = re.compile(r"(?<![a-z])([a-z]{2})-?([a-z]{2})(?![a-z])")
_HYPHENATED_CODES = re.compile(r"(?<![a-z])([a-z]{2,3})-(?=([a-z]{2,3})(?![a-z]))")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Rating:
    """One row. Its texts still have their `<v>` marks."""

    place: str
    system: str
    doc: str
    id: str
    rater: str
    source: str
    target: str
    category: str
    severity: str


def is_ratings(path: Path, encoding: str | None = None) -> bool:
    """Whether a table starts as ratings do."""
    try:
        head = read_text(path, encoding)[:_HEADER_CHARACTERS].lower()
    except InputError:
        # Whichever reader gets the file says what is wrong with it.
        return False
    if not all(column in head for column in _COLUMNS):
        return False
    is_tab_separated = path.suffix.lower() == ".tsv" and "\t" in head
    return is_tab_separated or bool(_spreadsheet_rows(path, encoding))


def read(path: Path, options: ReadOptions) -> list[Document]:
    """Each system's rated segments, joined into documents. The languages are in the file's name: `…_ende.tsv`."""
    named = None if options.source_lang and options.target_lang else _languages_in_name(path)
    pair = options.pair(path, named.source, named.target) if named else options.pair(path)
    units_by_name: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    for segment in _rated_segments(path, options.encoding, options.bad_rows):
        units_by_name[segment.system, segment.doc].append(Unit(segment.id, segment.source, segment.target))
    return [join(units, pair, doc, system) for (system, doc), units in units_by_name.items()]


def _languages_in_name(path: Path) -> LanguagePair | None:
    """The last pair of common codes, as in `ende` or `en-de`, or else of a common and a rare one, as in `en-udm`."""
    name = path.name.lower()
    for codes in reversed(_TWO_LETTER_CODES.findall(name)):
        found = map(languages.recognise, codes)
        if all(language and languages.is_common(language) for language in found):
            return LanguagePair(*codes)
    for codes in reversed(_HYPHENATED_CODES.findall(name)):
        if any(map(plain_language, codes)) and all(map(likely_language, codes)):
            return LanguagePair(*codes)
    return None


def names_severities(path: Path, encoding: str | None) -> bool:
    """Whether a table is meant as ratings of errors, and not of scores, even if it lacks one of their columns."""
    return (
        path.suffix.lower() not in xlsx.SUFFIXES
        and "severity" in read_text(path, encoding)[:_HEADER_CHARACTERS].lower()
    )


def mqm_ratings(path: Path, encoding: str | None) -> list[RatedSegment]:
    """The segments of each system in the order of their ids."""
    return _rated_segments(path, encoding, None)


def _rated_segments(path: Path, encoding: str | None, bad_rows: BadRows | None) -> list[RatedSegment]:
    """`bad_rows` is for reading the texts alone. Without a row, a segment's human score would be too good."""
    checking_row = bad_rows.checking_row if bad_rows else nullcontext
    rows = _published_rows(path, encoding) or _spreadsheet_rows(path, encoding)
    if not rows:
        raise InputError(f"{path}, line 1: MQM ratings need the columns {', '.join(_COLUMNS)} and a segment id.")
    header, *body = rows
    labels = _labels(header)
    columns = {name: labels.index(name) for name in _COLUMNS}
    columns["id"] = next(labels.index(name) for name in _ID_COLUMNS if name in labels)
    segments: dict[tuple[str, str, str], RatedSegment] = {}
    for row in body:
        if row.cells != header.cells:
            with checking_row():
                _add(_rating(row, columns, len(labels), path), segments)
    # Ids are numbers, so the shorter is the smaller.
    return sorted(segments.values(), key=lambda segment: (segment.system, len(segment.id), segment.id))


def _rating(row: TableRow, columns: dict[str, int], width: int, path: Path) -> _Rating:
    place = f"{path}, line {row.line}"
    if len(row.cells) <= max(columns.values()) or any(row.cells[width:]):
        raise InputError(f"{place}: has {len(row.cells)} fields, and the header {width}.")
    values = {name: row.cells[index].strip() for name, index in columns.items()}
    values["severity"] = values["severity"].lower()
    return _Rating(place=place, **values)


def _add(rating: _Rating, segments: dict[tuple[str, str, str], RatedSegment]) -> None:
    weight = _weight(rating)
    target = _without_marks(rating.target).strip()
    key = (rating.system, rating.doc, rating.id)
    if key not in segments:
        source = _without_marks(rating.source).strip()
        segments[key] = RatedSegment(rating.system, rating.doc, rating.id, source, target)
    if target != segments[key].target:
        raise InputError(
            f"{rating.place}: segment {rating.id} of {rating.system} has another target in an earlier row."
        )
    errors = segments[key].raters.setdefault(rating.rater, [])
    if weight:
        errors.append(HumanError(rating.category, rating.severity, weight, _marked_span(rating.target)))


def _published_rows(path: Path, encoding: str | None) -> list[TableRow]:
    """The header and the rows below it, if the file is tab-separated."""
    lines = split_lines(_text(path, encoding))
    rows = _from_header([TableRow(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()])
    if not _is_quoted(rows):
        return rows
    return [TableRow(row.line, list(map(_unquoted, row.cells))) for row in rows]


def _spreadsheet_rows(path: Path, encoding: str | None) -> list[TableRow]:
    """The header and the rows below it, if the file was saved again with commas or semicolons."""
    if path.suffix.lower() not in (".csv", ".tsv"):
        return []
    for grid in read_grids(path, encoding):
        if rows := _from_header(grid.rows):
            if grid.fault:
                raise InputError(grid.fault)
            return rows
    return []


def _from_header(rows: list[TableRow]) -> list[TableRow]:
    """Without what stands above the header, and empty if there is no header."""
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        labels = set(_labels(row))
        if labels.issuperset(_COLUMNS) and labels.intersection(_ID_COLUMNS):
            return rows[index:]
    return []


def _text(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    content = first_tar_member(data, path, ".tsv") if is_gzip(data) else data
    if content is None:
        raise InputError(f"{path}: the archive holds no .tsv file of ratings.")
    return decode(content, path, encoding)


def _labels(row: TableRow) -> list[str]:
    return [label(cell.strip('"')) for cell in row.cells]


def _is_quoted(rows: list[TableRow]) -> bool:
    """In the published files a quote is text. A spreadsheet encloses every cell that has one, and doubles it."""
    cells = chain.from_iterable(row.cells for row in rows)
    return all(_QUOTED_CELL.fullmatch(cell) for cell in cells if '"' in cell)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _weight(rating: _Rating) -> float:
    if rating.severity in _FREE_SEVERITIES:
        return 0.0
    if rating.severity not in SEVERITIES:
        known = ", ".join((*SEVERITIES, *_FREE_SEVERITIES))
        raise InputError(f"{rating.place}: the severity {rating.severity!r} is none of {known}.")
    category = rating.category.lower()
    if category in _FREE_CATEGORIES:
        return 0.0
    type = _TYPE_BY_CATEGORY.get(category.rstrip("!"), OTHER)
    # A rater's non-translation is a whole segment lost, whichever severity stands beside it.
    severity = "major" if type == "non translation" else rating.severity
    return WMT_WEIGHTS.points(severity, type)


def _without_marks(marked: str) -> str:
    return marked.replace("<v>", "").replace("</v>", "")


def _marked_span(marked: str) -> Span | None:
    """What `<v>` and `</v>` enclose, in the stripped text. A mark that is never closed runs to the end."""
    before, opening, rest = marked.partition("<v>")
    if not opening:
        return None
    inside, _, _ = rest.partition("</v>")
    text = _without_marks(marked)
    indent = len(text) - len(text.lstrip())
    start = max(0, len(before) - indent)
    end = min(len(text.strip()), len(before) + len(inside) - indent)
    return (start, end) if start < end else None
