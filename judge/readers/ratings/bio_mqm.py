"""Bio-MQM (Zouhar et al. 2024): a JSON file for each system, with a row for each rater's view of a segment."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict
from rapidfuzz import fuzz, process

from judge import languages
from judge.documents import Document, Span
from judge.grouping import grouped
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import files_in, read_text
from judge.readers.json_files import JsonRow, read_rows
from judge.readers.ratings.mqm_tsv import weight_of
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, SegmentRatings, span_in_stripped
from judge.readers.read_options import ReadOptions
from judge.readers.units import NamedUnit, Unit, chosen_documents

log = logging.getLogger(__name__)

_OWN_KEYS = ('"mt_engine"', '"target_errors"')
_OFFSET_SLIP = 2
"""Characters. The offsets of some marks take in a space or a quotation mark that their words lack."""
_LEAST_SOURCE_LIKENESS = 80


class _Mark(BaseModel):
    """`endindex` is the last character."""

    term: str
    startindex: int
    endindex: int
    error_category: str
    error_subcategory: str | None = None
    severity: str

    def place_in(self, text: str) -> Span | None:
        """None if its words are not where it says."""
        words = self.term.strip() or self.term
        start = text.find(words, max(0, self.startindex - _OFFSET_SLIP), self.endindex + 1 + _OFFSET_SLIP)
        if text[self.startindex : self.endindex + 1] == words:
            start = self.startindex
        return (start, start + len(words)) if start >= 0 else None


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: str
    target: str
    seg_id: str
    doc_id: str = ""
    filename: str = ""
    mt_engine: str
    annotator_id: str = ""
    source_locale: str
    target_locale: str
    source_errors: list[_Mark] = []
    target_errors: list[_Mark]


class _RatersRow(NamedTuple):
    rater: str
    segment: RatedSegment


def files_below(path: Path, encoding: str | None) -> list[Path]:
    """Those of Bio-MQM: the file itself, or a folder's."""
    texts = ((file, read_text(file, encoding).lower()) for file in files_in(path) if file.suffix.lower() == ".json")
    return [file for file, text in texts if all(key in text for key in _OWN_KEYS)]


def read(path: Path, options: ReadOptions) -> list[Document]:
    """Each system's abstracts. Empty for a path that has no file of Bio-MQM."""
    files = files_below(path, options.encoding)
    if not files:
        return []
    for other in sorted(set(files_in(path)) - set(files)):
        log.warning("%s: skipped, as it is not a file of Bio-MQM.", other)
    found = ratings(path, files, options)
    if found.note:
        log.warning("%s", found.note)
    units = [NamedUnit(Unit(s.id, s.source, s.target), s.pair, s.doc, s.system) for s in found.segments if s.pair]
    return chosen_documents(units, options, path)


def ratings(path: Path, files: Sequence[Path], options: ReadOptions) -> SegmentRatings:
    """Some published rows have the marks of one segment and the texts of another. They rate nothing."""
    rows = []
    for json_row in (row for file in files for row in read_rows(file, options)):
        with options.checking_row():
            rows.append(_raters_row(json_row))
    abstracts = grouped(rows, lambda row: (row.segment.pair, row.segment.doc)).values()
    segments = [segment for abstract in abstracts for segment in _joined(abstract)]
    misfits = sum(not row.segment.is_rated for row in rows)
    note = f"{path}: {misfits:,} of {len(rows):,} rows mark words that their text lacks, so their ratings are not used."
    # Ids are numbers, so the shorter is the smaller.
    segments.sort(key=lambda segment: (segment.system, segment.doc, len(segment.id), segment.id))
    return SegmentRatings(path.stem, segments, note=note if misfits else "")


def _raters_row(json_row: JsonRow) -> _RatersRow:
    json_row.check()
    for side in ("source_errors", "target_errors"):
        if isinstance(marks := json_row.fields.get(side), list):
            json_row.fields[side] = [JsonRow(json_row.path, json_row.line, mark).fields for mark in marks]
    row = json_row.parsed(_Row)
    pair = LanguagePair(*(_language(locale, json_row.place) for locale in (row.source_locale, row.target_locale)))
    doc = row.doc_id or row.filename
    segment = RatedSegment(row.mt_engine, doc, row.seg_id, row.source.strip(), row.target.strip(), pair=pair)
    if not all(mark.place_in(row.target) for mark in row.target_errors):
        return _RatersRow(row.annotator_id, segment)
    errors = [_error(mark, json_row.place, span=_span(mark, row.target)) for mark in row.target_errors]
    errors += [_error(mark, json_row.place, source_span=_span(mark, row.source)) for mark in row.source_errors]
    raters = {row.annotator_id: [error for error in errors if error.weight]}
    return _RatersRow(row.annotator_id, replace(segment, raters=raters, counts_alone=True))


def _language(locale: str, place: str) -> str:
    """`dede` is `de-DE`."""
    found = languages.recognise(f"{locale[:2]}-{locale[2:]}") if len(locale) == len("dede") else None
    if found := found or languages.recognise(locale) or languages.recognise(locale[:2]):
        return found
    raise InputError(f"{place}: {locale!r} is not a locale. Write one such as dede.")


def _span(mark: _Mark, text: str) -> Span | None:
    place = mark.place_in(text)
    return span_in_stripped(place, text) if place else None


def _error(mark: _Mark, place: str, span: Span | None = None, source_span: Span | None = None) -> HumanError:
    category = "/".join(filter(None, (mark.error_category, mark.error_subcategory)))
    severity = mark.severity.lower()
    return HumanError(category, severity, weight_of(category, severity, place), span, source_span)


def _joined(rows: Sequence[_RatersRow]) -> Iterator[RatedSegment]:
    """One abstract's segments, each with all its raters, and under one id for all systems."""
    sources: dict[str, str] = {}
    versions: dict[tuple[str, str], dict[str, RatedSegment]] = {}
    for view in grouped(rows, lambda row: (row.rater, row.segment.system)).values():
        free = dict(sources)
        for row in _without_strays([each.segment for each in view]):
            id = _shared_id(row, free) or (row.id if row.id not in sources else f"{row.id}.{len(sources)}")
            free.pop(id, None)
            sources.setdefault(id, row.source)
            by_target = versions.setdefault((row.system, id), {})
            # Raters can have seen different texts.
            own_id = f"{id}#{len(by_target) + 1}" if by_target else id
            by_target.setdefault(row.target, replace(row, id=own_id, raters={})).raters.update(row.raters)
    return (segment for by_target in versions.values() for segment in by_target.values())


def _without_strays(view: Sequence[RatedSegment]) -> list[RatedSegment]:
    """A row that rates nothing stays only if its texts are its own."""
    times = Counter(row.source for row in view)
    return [row for row in view if row.is_rated or times[row.source] == 1]


def _shared_id(row: RatedSegment, sources: dict[str, str]) -> str | None:
    """Raters can number the segments differently, and a source can differ a little between systems."""
    if sources.get(row.id) == row.source:
        return row.id
    closest = process.extractOne(row.source, sources, scorer=fuzz.ratio, score_cutoff=_LEAST_SOURCE_LIKENESS)
    if closest:
        return closest[2]
    return row.id if row.id in sources else None
