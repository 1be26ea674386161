"""The scores from 0 to 100 of a document and its segments, from those of its windows."""

import statistics

from judge.assessments import Assessment
from judge.documents import Span
from judge.mqm import BEST_QUALITY, Judged, Verdict


def quality(assessment: Assessment) -> float | None:
    """The mean of the windows' scores, weighted by the length of their translation. None if no window has one.

    A gap has no translation, and weighs what its source would have been as one. Otherwise leaving text out would pay.
    """
    translated = [each.window for each in assessment.judgements if not each.window.gap]
    source_length = sum(_length(window.source) for window in translated)
    target_length = sum(_length(window.target) for window in translated)
    growth = target_length / source_length if source_length and target_length else 1.0
    total = weights = 0.0
    for judgement in assessment.judgements:
        window, verdict = judgement.window, judgement.verdict
        if isinstance(verdict, Judged) and verdict.quality_score is not None:
            weight = max(1.0, _length(window.source) * growth if window.gap else _length(window.target))
            total += weight * verdict.quality_score
            weights += weight
    return total / weights if weights else None


def segment_qualities(assessment: Assessment) -> list[float | None]:
    """Each segment has the score of its window, or None if that has none. Prose is one segment."""
    if not assessment.document.segments:
        return [quality(assessment) if assessment.complete else None]
    return [_mean_of_samples(assessment.judgement_on(segment).verdict) for segment in assessment.document.segments]


def segment_shortfalls(assessment: Assessment) -> list[float]:
    """What each segment lacks of the best score. Like a penalty, it is better if lower, and 0 if unjudged."""
    return [0.0 if score is None else BEST_QUALITY - score for score in segment_qualities(assessment)]


def _mean_of_samples(verdict: Verdict) -> float | None:
    if not isinstance(verdict, Judged):
        return None
    scores = [sample.quality_score for sample in verdict.samples or (verdict,) if sample.quality_score is not None]
    return statistics.fmean(scores) if scores else None


def _length(span: Span) -> int:
    return span[1] - span[0]
