"""A document's score from 0 to 100, from those of its windows."""

from judge.assessments import Assessment
from judge.documents import Span
from judge.mqm import Judged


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


def _length(span: Span) -> int:
    return span[1] - span[0]
