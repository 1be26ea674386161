"""WMT's human MQM ratings: one row for each error of each rater."""

import re
from contextlib import nullcontext
from pathlib import Path

from judge.documents import Document, Span
from judge.languages import LanguagePair
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError
from judge.readers.files import decode, label, read_bytes, read_text, tar_member
from judge.readers.language_marks import likely_language, pair_in, plain_language
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, segment_id, span_in_stripped
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import HEADER_SEARCH_ROWS, Grids, filled, find_sheets, split_text, tsv_rows
from judge.readers.units import NamedUnit, Unit, documents_of

ARCHIVE_SUFFIXES = (".gz", ".tgz")

_COLUMNS = ("system", "doc", "rater", "source", "target", "category", "severity")
# The headers that the years give a segment's id, the most exact first.
_ID_COLUMNS = ("seg id", "globalsegid", "global seg id", "docsegid", "doc seg id", "doc id")
# `hotw-test` marks a check of the rater's attention.
_FREE_SEVERITIES = ("neutral", "no-error", "hotw-test")
_FREE_CATEGORIES = ("source", "source issue", "accuracy/creative reinterpretation")
# The categories that WMT's weights set apart, as error types.
_TYPE_BY_CATEGORY = {
    "non-translation": "non translation",
    "fluency/punctuation": "punctuation",
    "linguistic_conventions/punctuation": "punctuation",
}
_PAIR = re.compile(r"(?<![a-z])(?=([a-z]{4}|[a-z]{2,3}-[a-z]{2,3})(?![a-z]))")


def has_columns(path: Path, encoding: str | None, columns: tuple[str, ...] = _COLUMNS) -> bool:
    """Whether a table in a text file has the columns of ratings."""
    head = "\n".join(read_text(path, encoding).split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS])
    return has_columns_in(split_text(head, "\t,;"), columns)


def has_columns_in(grids: Grids, columns: tuple[str, ...] = _COLUMNS) -> bool:
    rows = (row for grid in grids.values() for row in grid[:HEADER_SEARCH_ROWS])
    return any(set(map(label, row.cells)).issuperset(columns) for row in rows)


def read(path: Path, options: ReadOptions) -> list[Document]:
    """Each system's rated segments, joined into documents. The languages are in the file's name: `…_ende.tsv`."""
    named = () if options.source_lang and options.target_lang else languages_in_name(path)
    pair = options.pair(path, *named)
    return documents(ratings(path, options.encoding, options), pair)


def documents(segments: list[RatedSegment], pair: LanguagePair) -> list[Document]:
    return documents_of(
        NamedUnit(Unit(each.id, each.source, each.target), pair, each.doc, each.system) for each in segments
    )


def languages_in_name(path: Path) -> tuple[str, ...]:
    """The last pair of common codes, as in `ende` or `en-de`, or else of a common and a rare one, as in `en-udm`."""
    pairs = filter(None, map(pair_in, reversed(_PAIR.findall(path.name.lower()))))
    likely = [pair for pair in pairs if any(map(plain_language, pair)) and all(map(likely_language, pair))]
    return max(likely, key=lambda pair: all(map(plain_language, pair)), default=())


def ratings(path: Path, encoding: str | None, options: ReadOptions | None = None) -> list[RatedSegment]:
    """The segments of each system in the order of their ids.

    `options` is for reading the texts alone, and may skip rows. Without a row, a human score would be too good.
    """
    data = tar_member(path, "[!.]*.tsv") if path.suffix.lower() in ARCHIVE_SUFFIXES else read_bytes(path)
    text = decode(data, path, encoding)
    # The published files have no quoting. The other readings serve one that a spreadsheet saved again.
    published = filled(tsv_rows(text, needs_inner_quote=True))
    is_published = any(_is_header(row.cells) for row in published[:HEADER_SEARCH_ROWS])
    grids = {"\t": published} if is_published else split_text(text, "\t,;")
    return ratings_in(path, grids, options)


def ratings_in(path: Path, grids: Grids, options: ReadOptions | None = None) -> list[RatedSegment]:
    [sheet] = find_sheets(path, grids, _is_header, f"the columns {', '.join(_COLUMNS)} and a segment id")
    labels = list(map(label, sheet.header))
    columns = {name: labels.index(name) for name in _COLUMNS}
    columns["id"] = next(labels.index(name) for name in _ID_COLUMNS if name in labels)
    segments: dict[tuple[str, ...], RatedSegment] = {}
    for row in sheet.rows:
        with options.checking_row() if options else nullcontext():
            place = f"{path}, line {row.line}"
            if row.fault:
                raise InputError(f"{place}: {row.fault}")
            _add({name: row.cells[index] for name, index in columns.items()}, segments, place)
    # Ids are numbers, so the shorter is the smaller.
    return sorted(segments.values(), key=lambda segment: (segment.system, len(segment.id), segment.id))


def _is_header(cells: list[str]) -> bool:
    labels = set(map(label, cells))
    return labels.issuperset(_COLUMNS) and not labels.isdisjoint(_ID_COLUMNS)


def _add(row: dict[str, str], segments: dict[tuple[str, ...], RatedSegment], place: str) -> None:
    severity = row["severity"].lower()
    weight = weight_of(row["category"], severity, place)
    names = (row["system"], row["doc"], segment_id(row["id"]))
    target = _without_marks(row["target"]).strip()
    segment = segments.setdefault(names, RatedSegment(*names, _without_marks(row["source"]).strip(), target))
    if target != segment.target:
        raise InputError(f"{place}: segment {segment.id} of {segment.system} has another target in an earlier row.")
    errors = segment.raters.setdefault(row["rater"], [])
    if weight:
        spans = _marked_span(row["target"]), _marked_span(row["source"])
        errors.append(HumanError(row["category"], severity, weight, *spans))


def weight_of(category: str, severity: str, place: str) -> float:
    """WMT's weight for a rater's error, whose severity is in lower case."""
    category = category.lower()
    if severity not in (known := (*SEVERITIES, *_FREE_SEVERITIES)):
        raise InputError(f"{place}: the severity {severity!r} is none of {', '.join(known)}.")
    if severity not in SEVERITIES or category in _FREE_CATEGORIES:
        return 0.0
    type = _TYPE_BY_CATEGORY.get(category.rstrip("!"), OTHER)
    # A rater's non-translation is a whole segment lost, whichever severity stands beside it.
    return WMT_WEIGHTS.points("major" if type == "non translation" else severity, type)


def _without_marks(marked: str) -> str:
    return marked.replace("<v>", "").replace("</v>", "")


def _marked_span(marked: str) -> Span | None:
    """What `<v>` and `</v>` enclose. A mark that is never closed runs to the end."""
    before, _, rest = marked.partition("<v>")
    inside, _, _ = rest.partition("</v>")
    return span_in_stripped((len(before), len(before) + len(inside)), _without_marks(marked))
