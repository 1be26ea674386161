"""A run's agreement with human MQM ratings."""

import logging
import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from judge.problems import InputError
from judge.readers.ratings import HumanError, RatedSegment
from judge.runs.records import Assessment
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.stats.agreement import Mark, SpanScore, acc_eq, pairwise_accuracy, soft_pairwise_accuracy
from judge.stats.resampling import Array

log = logging.getLogger(__name__)

Key = tuple[str, str, str]
"""System, document and segment id."""
Opinion = tuple[float, list[Mark]]
"""A segment's penalty and its marked spans."""

CONSTANT, RATERS = "constant", "rater against rater"
_REFERENCE = re.compile(r"ref(erence)?([-_.]?[A-Z]|[-_.]\w+)?|[Hh]uman([-_.].*)?")


def agreement_rows(run: Run, ratings: Sequence[RatedSegment], seed: int = 0) -> list[dict[str, Any]]:
    """A row for each judge, one for a constant judge, and one for the raters if segments have several.

    Human references are left out, and so is any segment that is not rated and judged for every system.
    """
    rated = {(each.system, each.doc, each.id): each for each in ratings if not _REFERENCE.fullmatch(each.system)}
    opinions: dict[str, dict[Key, Opinion]] = {judge: {} for judge in run.judges}
    for assessment in run.assessments:
        if assessment.complete and assessment.document.segments:
            opinions[assessment.judge] |= _opinions(assessment, run, rated)
    systems = sorted({document.system for document in run.documents} & {system for system, _, _ in rated})
    if len(systems) < 2:
        raise InputError("The run and the ratings share fewer than two systems. Make the run with: judge run RATINGS")
    offered = list(dict.fromkeys(key[1:] for key in rated))
    segments = [
        segment
        for segment in offered
        if all((system, *segment) in found for system in systems for found in opinions.values())
    ]
    if not segments:
        raise InputError("No segment is both rated and judged for every system. Finish the run first.")
    if len(segments) < len(offered):
        log.warning(
            "%d of %d segments are left out: not rated or not judged for every system.",
            len(offered) - len(segments),
            len(offered),
        )
    keys = [(system, *segment) for system in systems for segment in segments]

    def matrix(values: Sequence[float]) -> Array:
        return np.array(values, dtype=float).reshape(len(systems), -1)

    people = matrix([rated[key].score for key in keys])
    rows = []
    nothing: Opinion = (0.0, [])
    for judge, found in (*opinions.items(), (CONSTANT, dict.fromkeys(keys, nothing))):
        spans = SpanScore()
        for key in keys:
            for errors in rated[key].raters.values():
                spans.add(_marks(errors), found[key][1])
        rows.append(_row(judge, [(people, matrix([found[key][0] for key in keys]))], spans, seed))

    # Raters change from document to document, so each segment's are seated in the order of their names.
    seats = min(len(rated[key].raters) for key in keys)
    if seats > 1:
        seated = [[errors for _, errors in sorted(rated[key].raters.items())][:seats] for key in keys]
        scores = [matrix([sum(error.weight for error in each[seat]) for each in seated]) for seat in range(seats)]
        spans = SpanScore()
        for each in seated:
            for one, other in combinations(each, 2):
                spans.add(_marks(one), _marks(other))
        rows.append(_row(RATERS, list(combinations(scores, 2)), spans, seed))
    return rows


def _marks(errors: Sequence[HumanError]) -> list[Mark]:
    return [(error.span, error.severity) for error in errors if error.span and "omission" not in error.category.lower()]


def _opinions(assessment: Assessment, run: Run, rated: dict[Key, RatedSegment]) -> dict[Key, Opinion]:
    document = assessment.document
    penalties = segment_penalties(assessment, run.scoring)
    marks: list[list[Mark]] = [[] for _ in document.segments]
    for judgement in assessment.judgements:
        for error in judgement.errors:
            if error.place and error.type != "omission" and error.share >= 0.5:
                for index, segment in enumerate(document.segments):
                    start, end = max(error.place[0], segment.target[0]), min(error.place[1], segment.target[1])
                    if start < end:
                        marks[index].append(((start - segment.target[0], end - segment.target[0]), error.severity))
    found = {}
    for segment, penalty, spans in zip(document.segments, penalties, marks, strict=True):
        key = (document.system, document.doc, segment.id)
        if key in rated:
            if rated[key].target != document.translation[slice(*segment.target)]:
                raise InputError(
                    f"Segment {segment.id} of {document.id} has another text in the ratings than in the run."
                )
            found[key] = (penalty, spans)
    return found


def _row(judge: str, pairs: Sequence[tuple[Array, Array]], spans: SpanScore, seed: int) -> dict[str, Any]:
    accuracy, epsilon = np.mean([acc_eq(*pair) for pair in pairs], axis=0)
    return {
        "judge": judge,
        "systems": pairs[0][0].shape[0],
        "segments": pairs[0][0].shape[1],
        "pairwise_accuracy": float(np.mean([pairwise_accuracy(*pair) for pair in pairs])),
        "soft_pairwise_accuracy": float(np.mean([soft_pairwise_accuracy(*pair, seed) for pair in pairs])),
        "acc_eq": float(accuracy),
        "epsilon": float(epsilon),
        "span_precision": spans.precision,
        "span_recall": spans.recall,
        "span_f1": spans.f1,
    }
