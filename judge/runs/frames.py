"""A run's scores and errors as data frames."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from judge.assessments import Assessment
from judge.documents import index_at
from judge.mqm import Judged
from judge.runs import rows
from judge.runs.error_ids import error_ids
from judge.runs.quality import segment_qualities
from judge.runs.scoring import SCORES, Scoring, names_of, segment_penalties

_NAMES = ["judge", "system", "mode", "direction", "doc"]
_OFFSETS = ("start", "end", "source_start", "source_end")


def score_frame(score_rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(score_rows).astype(dict.fromkeys(SCORES, float))


def error_frame(assessments: Sequence[Assessment]) -> pd.DataFrame:
    found = []
    for assessment in assessments:
        names = names_of(assessment) | {"domain": assessment.document.domain}
        ids = iter(error_ids(assessment))
        for judgement in assessment.judgements:
            place = names | {"window": judgement.window.index, "gap": judgement.window.gap}
            found += [place | rows.error_row(error) | {"id": next(ids)} for error in judgement.errors]
    frame = pd.DataFrame(found, columns=[*_NAMES, "window", "gap", *rows.ERROR_FIELDS, "id", "domain"])
    return frame.astype(dict.fromkeys(_OFFSETS, "Int64"))


def segment_frame(assessments: Sequence[Assessment], scoring: Scoring) -> pd.DataFrame:
    found = [row for assessment in assessments for row in _segment_rows(assessment, scoring)]
    columns = [*_NAMES, "segment", "source", "translation", "mqm", "domain", "quality"]
    return pd.DataFrame(found, columns=columns).astype({"mqm": float, "quality": float})


def _segment_rows(assessment: Assessment, scoring: Scoring) -> Iterator[dict[str, Any]]:
    document = assessment.document
    names = names_of(assessment) | {"domain": document.domain}
    penalties = segment_penalties(assessment, scoring)
    qualities = segment_qualities(assessment)
    if not document.segments:
        texts = {"source": document.source, "translation": document.translation}
        scores = {"mqm": penalties[0] if assessment.complete else None, "quality": qualities[0]}
        yield names | texts | scores | {"segment": None}
        return
    windows = [judgement.window for judgement in assessment.judgements]
    for segment, penalty, quality in zip(document.segments, penalties, qualities, strict=True):
        source, translation = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
        side, start = ("source", segment.source[0]) if source else ("target", segment.target[0])
        judged = isinstance(assessment.judgements[index_at(windows, side, start)].verdict, Judged)
        texts = {"source": source, "translation": translation}
        yield names | texts | {"segment": segment.id, "mqm": penalty if judged else None, "quality": quality}
