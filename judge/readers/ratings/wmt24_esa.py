"""WMT24's ESA ratings as JSON Lines: a row for each person's rating of one translation."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from judge.problems import InputError, validation_cause
from judge.readers.bilingual.row_documents import pair_in
from judge.readers.json_files import JsonRow, with_plain_keys
from judge.readers.ratings.rated_segments import BEST_SCORE, RatedSegment
from judge.readers.ratings.wmt25_humeval import EsaMark, add_rating


class _Row(BaseModel):
    langs: str = ""
    line_id: int | str
    src: str
    tgt: str
    doc_id: str = ""
    system: str
    annotator: str | int = ""
    esa_score: float = Field(ge=0, le=BEST_SCORE)
    esa_spans: list[EsaMark] = []


def is_esa(row: JsonRow) -> bool:
    return "esa_score" in with_plain_keys(row).fields


def ratings(json_rows: Sequence[JsonRow], path: Path) -> list[RatedSegment]:
    segments: dict[tuple[str, ...], RatedSegment] = {}
    for json_row in json_rows:
        if json_row.fault:
            raise InputError(json_row.fault)
        try:
            row = _Row.model_validate(with_plain_keys(json_row).fields)
        except ValidationError as error:
            raise InputError(f"{path}, line {json_row.line}: {validation_cause(error)}.") from None
        id = str(row.line_id)
        # The organisers count lines from 0.
        line = int(id) + 1 if id.isdecimal() else None
        source, target = row.src.strip(), row.tgt.strip()
        bare = RatedSegment(row.system, row.doc_id, id, source, target, pair=pair_in(row.langs), line=line)
        segment = segments.setdefault((row.langs, row.system, row.doc_id, id), bare)
        add_rating(segment, str(row.annotator), row.esa_score, row.esa_spans, row.tgt)
    return list(segments.values())
