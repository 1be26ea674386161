"""WMT25's human evaluation: a row for each source segment, with every system's translation and its raters' scores."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from judge.documents import Document, Span
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError, validation_cause
from judge.readers.bilingual.row_documents import NamedUnit, documents_of
from judge.readers.json_files import JsonRow, with_plain_keys
from judge.readers.ratings.rated_segments import BEST_SCORE, HumanError, RatedSegment, span_in_stripped
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit
from judge.readers.wmt.wmt25_general import ID_SEPARATOR, pair_and_domain_in

_REFERENCE = "refA"


class _SegmentRow(BaseModel):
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

    @property
    def position(self) -> tuple[int, str]:
        """Ids are numbers, so the shorter is the smaller."""
        return len(self.segment), self.segment


class EsaMark(BaseModel):
    """`end_i` is included. Both are `missing` for an omission."""

    start_i: int | str | None = Field(default=None, union_mode="left_to_right")
    end_i: int | str | None = Field(default=None, union_mode="left_to_right")
    severity: str = ""


class _Annotation(BaseModel):
    score: float = Field(ge=0, le=BEST_SCORE)
    annotator: str | int = ""
    errors: list[EsaMark] = []


_ANNOTATIONS = TypeAdapter(dict[str, list[_Annotation]])


def is_humeval(row: JsonRow) -> bool:
    fields = with_plain_keys(row).fields
    return isinstance(fields.get("tgt_text"), dict) and "src_text" in fields and "doc_id" in fields


def documents(json_rows: Sequence[JsonRow], path: Path, options: ReadOptions) -> list[Document]:
    """A system that has some of a document's segments has left out the others."""
    rows_by_doc: dict[str, list[_SegmentRow]] = defaultdict(list)
    for json_row in json_rows:
        with options.bad_rows.checking_row():
            row = _segment_row(json_row, path)
            if pair_and_domain_in(row.doc_id)[0] is None:
                options.pair(f"{path}, line {json_row.line}")
            rows_by_doc[row.doc].append(row)

    units = []
    for doc, rows in rows_by_doc.items():
        named_pair, domain = pair_and_domain_in(rows[0].doc_id)
        pair = named_pair or options.pair(path)
        for system in dict.fromkeys(
            system for row in rows for system, text in row.tgt_text.items() if text is not None
        ):
            for row in sorted(rows, key=lambda row: row.position):
                reference = None if system == _REFERENCE else row.tgt_text.get(_REFERENCE)
                unit = Unit(row.segment, row.src_text, row.tgt_text.get(system) or "", reference=reference)
                units.append(NamedUnit(unit=unit, system=system, doc=doc, pair=pair, domain=domain))
    return documents_of(units, options, path)


def ratings(json_rows: Sequence[JsonRow], path: Path) -> list[RatedSegment]:
    """The segments that somebody scored, system by system."""
    rated = []
    for json_row in json_rows:
        row = _segment_row(json_row, path)
        place = f"{path}, line {json_row.line}"
        try:
            by_system = _ANNOTATIONS.validate_python(with_plain_keys(json_row).fields.get("scores") or {})
        except ValidationError as error:
            raise InputError(f"{place}: scores.{validation_cause(error)}.") from None
        for system, annotations in by_system.items():
            if annotations and row.tgt_text.get(system) is None:
                raise InputError(f'{place}: {system} has scores, and no translation under "tgt_text".')
            if annotations:
                rated.append(_rated_segment(row, system, annotations))
    if not rated:
        raise InputError(f'{path}: no row has "scores".')
    return sorted(rated, key=lambda segment: (segment.system, segment.doc, len(segment.id), segment.id))


def _segment_row(row: JsonRow, path: Path) -> _SegmentRow:
    if row.fault:
        raise InputError(row.fault)
    try:
        return _SegmentRow.model_validate(with_plain_keys(row).fields)
    except ValidationError as error:
        raise InputError(f"{path}, line {row.line}: {validation_cause(error)}.") from None


def _rated_segment(row: _SegmentRow, system: str, annotations: Sequence[_Annotation]) -> RatedSegment:
    target = row.tgt_text[system] or ""
    pair, _ = pair_and_domain_in(row.doc_id)
    segment = RatedSegment(system, row.doc, row.segment, row.src_text.strip(), target.strip(), pair=pair)
    for annotation in annotations:
        add_rating(segment, str(annotation.annotator), annotation.score, annotation.errors, target)
    return segment


def add_rating(segment: RatedSegment, annotator: str, score: float, marks: Sequence[EsaMark], target: str) -> None:
    # One person can have scored a segment twice.
    rater = f"{annotator}#{len(segment.raters) + 1}" if annotator in segment.raters else annotator
    segment.raters[rater] = [error for mark in marks if (error := _human_error(mark, target))]
    segment.scores[rater] = score


def _human_error(mark: EsaMark, target: str) -> HumanError | None:
    """None for a mark that was given no severity."""
    for severity in SEVERITIES:
        if severity == mark.severity.lower():
            category = "omission" if mark.start_i == "missing" else OTHER
            return HumanError(category, severity, WMT_WEIGHTS.points(severity), _marked_span(mark, target))
    return None


def _marked_span(mark: EsaMark, target: str) -> Span | None:
    if not isinstance(mark.start_i, int) or not isinstance(mark.end_i, int):
        return None
    return span_in_stripped((mark.start_i, mark.end_i + 1), target)
