"""What a judge or another metric says of each rated segment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judge.assessments import Assessment
from judge.passages import Passages
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, SegmentRatings
from judge.readers.ratings.rating_matches import matches, segments_of_document
from judge.runs.quality import segment_shortfalls
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.stats.spans import MarkedSpan


@dataclass(frozen=True, slots=True)
class Opinion:
    """The spans count from the start of the segment. A metric that gives only scores has None."""

    penalty: float
    spans: Sequence[MarkedSpan] | None


@dataclass(frozen=True, slots=True)
class Contestant:
    """Both are by the index of a rating. `segments` has all that it was given, `opinions` those that it judged."""

    name: str
    segments: dict[int, RatedSegment]
    opinions: dict[int, Opinion]


def judges_of(run: Run, ratings: SegmentRatings) -> list[Contestant]:
    """A document that has an unjudged window gives no opinion."""
    contestants = []
    for judge in run.judges:
        assessments = [each for each in run.assessments if each.judge == judge and each.document.segments]
        segments = [segment for each in assessments for segment in segments_of_document(each.document)]
        opinions = [opinion for each in assessments for opinion in _opinions(each, run)]
        contestants.append(_contestant(judge, segments, opinions, matches(segments, ratings)))
    return contestants


def outsider(scores: SegmentRatings, ratings: Sequence[RatedSegment]) -> Contestant:
    opinions = [_outside_opinion(each) if each.is_rated else None for each in scores.segments]
    found = {theirs: rated for rated, theirs in matches(ratings, scores).items()}
    return _contestant(scores.name, scores.segments, opinions, found)


def marked_spans(errors: Iterable[HumanError]) -> list[MarkedSpan]:
    """The metrics task leaves omissions out of the spans."""
    marking = [error for error in errors if "omission" not in error.category.lower()]
    return [MarkedSpan(error.span, error.severity) for error in marking if error.span]


def _contestant(
    name: str, segments: Sequence[RatedSegment], opinions: Sequence[Opinion | None], found: dict[int, int]
) -> Contestant:
    given = {rated: segments[own] for own, rated in found.items()}
    return Contestant(name, given, {rated: opinion for own, rated in found.items() if (opinion := opinions[own])})


def _outside_opinion(segment: RatedSegment) -> Opinion:
    errors = [error for of_rater in segment.raters.values() for error in of_rater]
    return Opinion(segment.score, marked_spans(errors) if segment.has_spans else None)


def _opinions(assessment: Assessment, run: Run) -> Sequence[Opinion | None]:
    if not assessment.complete:
        return [None] * len(assessment.document.segments)
    by_quality = run.measure(assessment.judge) == "quality"
    penalties = segment_shortfalls(assessment) if by_quality else segment_penalties(assessment, run.scoring)
    return list(map(Opinion, penalties, _spans_by_segment(assessment)))


def _spans_by_segment(assessment: Assessment) -> list[list[MarkedSpan]]:
    passages = Passages.of(assessment)
    spans: list[list[MarkedSpan]] = [[] for _ in passages.links]
    for error in (error for judgement in assessment.judgements for error in judgement.errors):
        if not error.place or not error.by_majority or error.type.lower() == "omission":
            continue
        for index in passages.under_target(error.place):
            segment_start, segment_end = passages.links[index].target
            start, end = max(error.place[0], segment_start), min(error.place[1], segment_end)
            if start < end:
                spans[index].append(MarkedSpan((start - segment_start, end - segment_start), error.severity))
    return spans
