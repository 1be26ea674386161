"""A run's agreement with human MQM ratings, by the measures of the WMT metrics task."""

import logging
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from judge.assessments import Assessment
from judge.documents import Segment
from judge.mqm import MqmError
from judge.problems import InputError
from judge.readers.rated_segments import HumanError, RatedSegment
from judge.runs.run import Run
from judge.runs.scoring import Scoring, segment_penalties
from judge.stats.agreement import MarkedSpan, SpanScore, acc_eq, pairwise_accuracy, soft_pairwise_accuracy
from judge.stats.resampling import Array

log = logging.getLogger(__name__)

CONSTANT = "constant"
RATERS = "rater against rater"
# The names under which WMT lists human references among the systems: `ref`, `refA`, `ref-B`, `Human-A.0`.
_REFERENCE = re.compile(r"ref(erence)?([-_.]?[A-Z]|[-_.]\w+)?|[Hh]uman([-_.].*)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class HumanAgreement:
    """The fields are the keys of `judge meta --json`."""

    judge: str
    systems: int
    segments: int
    pairwise_accuracy: float
    soft_pairwise_accuracy: float
    acc_eq: float
    epsilon: float
    span_precision: float
    span_recall: float
    span_f1: float


class _SegmentKey(NamedTuple):
    system: str
    doc: str
    segment: str


@dataclass(frozen=True, slots=True)
class _SegmentOpinion:
    """The spans count from the start of the segment."""

    penalty: float
    spans: Sequence[MarkedSpan]


@dataclass(frozen=True, slots=True)
class _MatrixPair:
    """Two matrices of penalties, (systems, segments)."""

    gold: Array
    predicted: Array


_Ratings = Mapping[_SegmentKey, RatedSegment]
_Opinions = Mapping[_SegmentKey, _SegmentOpinion]


def agreement_rows(run: Run, ratings: Sequence[RatedSegment], seed: int = 0) -> list[dict[str, Any]]:
    """`human_agreement` as rows for JSON or a data frame."""
    return [asdict(agreement) for agreement in human_agreement(run, ratings, seed)]


def human_agreement(run: Run, ratings: Sequence[RatedSegment], seed: int = 0) -> list[HumanAgreement]:
    """One for each judge, one for a constant judge, and one for the raters if segments have several.

    Human references are left out, and so is any segment that is not rated and judged for every system.
    """
    of_systems = [each for each in ratings if not _REFERENCE.fullmatch(each.system)]
    rated = {_SegmentKey(each.system, each.doc, each.id): each for each in of_systems}
    opinions: dict[str, dict[_SegmentKey, _SegmentOpinion]] = {judge: {} for judge in run.judges}
    for assessment in run.assessments:
        if assessment.complete and assessment.document.segments:
            opinions[assessment.judge] |= _judge_opinions(assessment, run.scoring, rated)

    # One file can rate several directions, each with its own systems.
    in_both = {(each.system, each.doc) for each in run.documents} & {(key.system, key.doc) for key in rated}
    systems = sorted({system for system, _ in in_both})
    if len(systems) < 2:
        raise InputError("The run and the ratings share fewer than two systems. Make the run with: judge run RATINGS")
    keys = _shared_segments(systems, rated, list(opinions.values()))
    shared = {key: rated[key] for key in keys}

    agreements = [_judge_against_raters(judge, found, shared, len(systems), seed) for judge, found in opinions.items()]
    marks_nothing = dict.fromkeys(keys, _SegmentOpinion(0.0, ()))
    agreements.append(_judge_against_raters(CONSTANT, marks_nothing, shared, len(systems), seed))
    if all(len(segment.raters) > 1 for segment in shared.values()):
        agreements.append(_rater_against_rater(shared, len(systems), seed))
    return agreements


def _judge_opinions(assessment: Assessment, scoring: Scoring, rated: _Ratings) -> _Opinions:
    """On those of the document's segments that are rated."""
    document = assessment.document
    errors = [error for judgement in assessment.judgements for error in judgement.errors]
    # The metrics task leaves omissions out of the spans.
    marking = [error for error in errors if error.by_majority and error.type != "omission"]
    opinions = {}
    for segment, penalty in zip(document.segments, segment_penalties(assessment, scoring), strict=True):
        key = _SegmentKey(document.system, document.doc, segment.id)
        if key not in rated:
            continue
        if rated[key].target != document.translation[slice(*segment.target)]:
            raise InputError(f"Segment {segment.id} of {document.id} has another text in the ratings than in the run.")
        opinions[key] = _SegmentOpinion(penalty, _spans_inside(segment, marking))
    return opinions


def _spans_inside(segment: Segment, errors: Iterable[MqmError]) -> list[MarkedSpan]:
    segment_start, segment_end = segment.target
    spans = []
    for error in errors:
        if error.start is None or error.end is None:
            continue
        start = max(error.start, segment_start)
        end = min(error.end, segment_end)
        if start < end:
            spans.append(MarkedSpan((start - segment_start, end - segment_start), error.severity))
    return spans


def _human_spans(errors: Iterable[HumanError]) -> list[MarkedSpan]:
    marking = [error for error in errors if "omission" not in error.category.lower()]
    return [MarkedSpan(error.span, error.severity) for error in marking if error.span]


def _shared_segments(systems: Sequence[str], rated: _Ratings, judges: Sequence[_Opinions]) -> list[_SegmentKey]:
    """Those that every judge has for every system: first all of one system, then all of the next."""
    offered = list(dict.fromkeys((key.doc, key.segment) for key in rated))
    shared = []
    for doc, segment in offered:
        keys = {_SegmentKey(system, doc, segment) for system in systems}
        if all(keys <= opinions.keys() for opinions in judges):
            shared.append((doc, segment))
    if not shared:
        raise InputError("No segment is both rated and judged for every system. Finish the run first.")
    if missing := len(offered) - len(shared):
        log.warning("%d of %d segments are left out: not rated or not judged for every system.", missing, len(offered))
    return [_SegmentKey(system, doc, segment) for system in systems for doc, segment in shared]


def _judge_against_raters(judge: str, opinions: _Opinions, rated: _Ratings, systems: int, seed: int) -> HumanAgreement:
    spans = SpanScore()
    for key, segment in rated.items():
        for errors in segment.raters.values():
            spans.add(_human_spans(errors), opinions[key].spans)
    gold = _matrix([segment.score for segment in rated.values()], systems)
    predicted = _matrix([opinions[key].penalty for key in rated], systems)
    return _measured(judge, [_MatrixPair(gold, predicted)], spans, seed)


def _rater_against_rater(rated: _Ratings, systems: int, seed: int) -> HumanAgreement:
    """Raters change from document to document, so "the first rater" is each segment's first by name."""
    rater_count = min(len(segment.raters) for segment in rated.values())
    penalties: list[list[float]] = [[] for _ in range(rater_count)]
    spans = SpanScore()
    for segment in rated.values():
        raters = sorted(segment.raters)[:rater_count]
        for position, rater in enumerate(raters):
            penalties[position].append(segment.penalty_of(rater))
        for one, other in combinations(raters, 2):
            spans.add(_human_spans(segment.raters[one]), _human_spans(segment.raters[other]))
    matrices = [_matrix(each, systems) for each in penalties]
    pairs = [_MatrixPair(one, other) for one, other in combinations(matrices, 2)]
    return _measured(RATERS, pairs, spans, seed)


def _matrix(penalties: Sequence[float], systems: int) -> Array:
    return np.array(penalties, dtype=float).reshape(systems, -1)


def _measured(judge: str, pairs: Sequence[_MatrixPair], spans: SpanScore, seed: int) -> HumanAgreement:
    """Each measure of scores is the mean over the pairs."""
    systems, segments = pairs[0].gold.shape
    accuracies = [pairwise_accuracy(pair.gold, pair.predicted) for pair in pairs]
    soft_accuracies = [soft_pairwise_accuracy(pair.gold, pair.predicted, seed) for pair in pairs]
    with_ties = [acc_eq(pair.gold, pair.predicted) for pair in pairs]
    return HumanAgreement(
        judge=judge,
        systems=systems,
        segments=segments,
        pairwise_accuracy=statistics.fmean(accuracies),
        soft_pairwise_accuracy=statistics.fmean(soft_accuracies),
        acc_eq=statistics.fmean(each.accuracy for each in with_ties),
        epsilon=statistics.fmean(each.epsilon for each in with_ties),
        span_precision=spans.precision,
        span_recall=spans.recall,
        span_f1=spans.f1,
    )
