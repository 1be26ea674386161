"""WMT's ESA ratings as JSON Lines.

WMT24 has a row for each person's rating. WMT25 has one for each source segment, with all its translations and ratings.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from judge.documents import Document
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError
from judge.readers.json_files import JsonRow
from judge.readers.language_marks import pair_in
from judge.readers.ratings.rated_segments import BEST_SCORE, HumanError, RatedSegment, span_in_stripped
from judge.readers.read_options import ReadOptions
from judge.readers.units import NamedUnit, Unit, chosen_documents
from judge.readers.wmt.wmt25_general import ID_SEPARATOR, pair_and_domain_in

_REFERENCE = "refA"


class _EsaSpan(BaseModel):
    """`end_i` is included. Both are `missing` for an omission."""

    start_i: int | str | None = Field(default=None, union_mode="left_to_right")
    end_i: int | str | None = Field(default=None, union_mode="left_to_right")
    severity: str = ""


class _Annotation(BaseModel):
    score: float = Field(ge=0, le=BEST_SCORE)
    annotator: str | int = ""
    errors: list[_EsaSpan] = []


class _Wmt24Row(_Annotation):
    score: float = Field(ge=0, le=BEST_SCORE, alias="esa_score")
    errors: list[_EsaSpan] = Field(default=[], alias="esa_spans")
    langs: str = ""
    line_id: int | str
    src: str
    tgt: str
    doc_id: str = ""
    system: str


class _Wmt25Texts(BaseModel):
    doc_id: str
    src_text: str
    tgt_text: dict[str, str | None]

    @property
    def doc(self) -> str:
        """The id is `PAIR_#_DOMAIN_#_NAME_#_SEGMENT`. Without its last part it is that of the sources' file."""
        return self.doc_id.rpartition(ID_SEPARATOR)[0] or self.doc_id

    @property
    def segment(self) -> str:
        return self.doc_id.rpartition(ID_SEPARATOR)[2]


class _Wmt25Row(_Wmt25Texts):
    scores: dict[str, list[_Annotation]] | None = None


def has_systems_in_rows(row: JsonRow) -> bool:
    return isinstance(row.fields.get("tgt_text"), dict) and "src_text" in row.fields and "doc_id" in row.fields


def documents(json_rows: Sequence[JsonRow], path: Path, options: ReadOptions) -> list[Document]:
    """Of WMT25. A system that has some of a document's segments has left out the others."""
    rows_by_doc: dict[str, list[_Wmt25Texts]] = defaultdict(list)
    for json_row in json_rows:
        with options.checking_row():
            row = json_row.parsed(_Wmt25Texts)
            rows_by_doc[row.doc].append(row)
    units = []
    for doc, rows in rows_by_doc.items():
        named_pair, domain = pair_and_domain_in(rows[0].doc_id)
        pair = named_pair or options.pair(path)
        systems = dict.fromkeys(system for row in rows for system, text in row.tgt_text.items() if text is not None)
        # Ids are numbers, so the shorter is the smaller.
        for row in sorted(rows, key=lambda row: (len(row.segment), row.segment)):
            for system in systems:
                reference = None if system == _REFERENCE else row.tgt_text.get(_REFERENCE)
                unit = Unit(row.segment, row.src_text, row.tgt_text.get(system) or "", reference=reference)
                units.append(NamedUnit(unit, pair, doc, system, domain))
    return chosen_documents(units, options, path)


def ratings(json_rows: Sequence[JsonRow], path: Path) -> list[RatedSegment]:
    """The segments that somebody scored."""
    rated = _wmt24_ratings(json_rows) if "esa_score" in json_rows[0].fields else _wmt25_ratings(json_rows)
    if not rated:
        raise InputError(f'{path}: no row has "scores".')
    return rated


def _wmt24_ratings(json_rows: Sequence[JsonRow]) -> list[RatedSegment]:
    segments: dict[tuple[str, ...], RatedSegment] = {}
    for row in (each.parsed(_Wmt24Row) for each in json_rows):
        id = str(row.line_id)
        # The organisers count lines from 0.
        line = int(id) + 1 if id.isdecimal() else None
        bare = RatedSegment(
            row.system, row.doc_id, id, row.src.strip(), row.tgt.strip(), pair=pair_in(row.langs), line=line
        )
        _add(row, segments.setdefault((row.langs, row.system, row.doc_id, id), bare), row.tgt)
    return list(segments.values())


def _wmt25_ratings(json_rows: Sequence[JsonRow]) -> list[RatedSegment]:
    rated = []
    for json_row in json_rows:
        row = json_row.parsed(_Wmt25Row)
        pair, _ = pair_and_domain_in(row.doc_id)
        for system, annotations in (row.scores or {}).items():
            target = row.tgt_text.get(system)
            if not annotations:
                continue
            if target is None:
                raise InputError(f'{json_row.place}: {system} has scores, and no translation under "tgt_text".')
            rated.append(RatedSegment(system, row.doc, row.segment, row.src_text.strip(), target.strip(), pair=pair))
            for annotation in annotations:
                _add(annotation, rated[-1], target)
    return sorted(rated, key=lambda segment: (segment.system, segment.doc, len(segment.id), segment.id))


def _add(annotation: _Annotation, segment: RatedSegment, target: str) -> None:
    """A mark that was given no severity does not count."""
    name = str(annotation.annotator)
    # One person can have scored a segment twice.
    rater = f"{name}#{len(segment.raters) + 1}" if name in segment.raters else name
    segment.scores[rater] = annotation.score
    segment.raters[rater] = []
    for mark in annotation.errors:
        start, end, severity = mark.start_i, mark.end_i, mark.severity.lower()
        if severity in SEVERITIES:
            span = (
                span_in_stripped((start, end + 1), target) if isinstance(start, int) and isinstance(end, int) else None
            )
            category = "omission" if start == "missing" else OTHER
            segment.raters[rater].append(HumanError(category, severity, WMT_WEIGHTS.points(severity), span))
