"""How far two judges agree, in their scores and in their errors."""

import heapq
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from judge.assessments import Assessment
from judge.joins.votes import WindowOpinions, by_majority
from judge.mqm import BEST_QUALITY, SEVERITIES, Measure, MqmError, Weights
from judge.results.document_scores import DocumentScore
from judge.results.length_free import length_free_pearson
from judge.samples import match_errors
from judge.stats.agreement import kendall, pearson
from judge.stats.grouping import grouped
from judge.stats.spans import MarkedSpan, characters

NOT_MARKED = "not marked"
CONFUSION_LABELS = (*SEVERITIES, NOT_MARKED)


@dataclass(frozen=True, slots=True, kw_only=True)
class DisputedWindow:
    """A window on which two judges differ. The fields are the keys of `judge compare --json`."""

    document: str
    window: int
    text: str
    penalty: float
    other_penalty: float
    errors: list[str]
    other_errors: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeAgreement:
    """The fields are the keys of `judge compare --json`. A measure is None where it is not defined.

    The means are of each judge's result. The ratio and the correlations are of penalties, for which a quality is what
    it lacks of 100, so that judges who agree correlate positively whatever their methods.
    """

    judge: str
    other: str
    documents: int
    mean: float
    other_mean: float
    ratio: float | None
    document_kendall: float | None
    document_pearson: float | None
    system_kendall: float | None
    system_pearson: float | None
    span_overlap: float | None
    confusion: Mapping[str, Mapping[str, int]]
    """Counts of errors by the judge's severity, then by the other's."""
    windows: list[DisputedWindow]
    length_free_pearson: float | None
    result: Measure
    other_result: Measure


@dataclass(frozen=True, slots=True)
class JudgePair:
    judge: str
    other: str


def judge_agreement(
    pair: JudgePair,
    documents: Sequence[DocumentScore],
    assessments: Sequence[Assessment],
    opinions: Sequence[WindowOpinions],
    weights: Weights,
    windows_listed: int,
) -> JudgeAgreement:
    """Both judges must have scored the same documents, in the order of `assessments`."""
    scored = [each for each in documents if each.judge == pair.judge]
    other_scored = [each for each in documents if each.judge == pair.other]
    scores = [each.penalty for each in scored]
    other_scores = [each.penalty for each in other_scored]
    result, other_result = scored[0].measure, other_scored[0].measure
    has_ratio = result == other_result and any(other_scores)
    by_quality = result == other_result == "quality" and all(_both_scored(pair, window) for window in opinions)
    system_means = _system_means(scored)
    other_system_means = _system_means(other_scored)
    return JudgeAgreement(
        judge=pair.judge,
        other=pair.other,
        documents=len(scores),
        mean=statistics.fmean(each.result for each in scored),
        other_mean=statistics.fmean(each.result for each in other_scored),
        ratio=statistics.fmean(scores) / statistics.fmean(other_scores) if has_ratio else None,
        document_kendall=_tau(scores, other_scores),
        document_pearson=pearson(scores, other_scores),
        system_kendall=_tau(system_means, other_system_means),
        system_pearson=pearson(system_means, other_system_means),
        span_overlap=_span_overlap(pair, opinions),
        confusion=_severity_confusion(pair, opinions),
        windows=_most_disputed(pair, opinions, weights, windows_listed, by_quality),
        length_free_pearson=length_free_pearson(
            assessments, _summed(scored, assessments), _summed(other_scored, assessments)
        ),
        result=result,
        other_result=other_result,
    )


def _both_scored(pair: JudgePair, window: WindowOpinions) -> bool:
    return pair.judge in window.qualities and pair.other in window.qualities


def _summed(documents: Sequence[DocumentScore], assessments: Sequence[Assessment]) -> list[float]:
    """Each penalty as a sum over the document's windows. An MQM score is one, and a quality is a mean."""
    return [
        document.penalty * (len(assessment.judgements) if document.measure == "quality" else 1)
        for document, assessment in zip(documents, assessments, strict=True)
    ]


def _system_means(documents: Sequence[DocumentScore]) -> list[float]:
    """One for each system and mode."""
    groups = grouped(documents, lambda each: (each.system, each.mode))
    return [statistics.fmean(each.penalty for each in group) for group in groups.values()]


def _tau(one: Sequence[float], other: Sequence[float]) -> float | None:
    result = kendall(one, other)
    return None if result is None else result.tau


def _span_overlap(pair: JudgePair, opinions: Iterable[WindowOpinions]) -> float | None:
    """The F1 of marked characters, with no regard to severity. None if neither judge marked any."""
    by_both = by_each = 0
    for window in opinions:
        marked = _marked_characters(window.errors[pair.judge])
        other_marked = _marked_characters(window.errors[pair.other])
        by_both += (marked & other_marked).bit_count()
        by_each += marked.bit_count() + other_marked.bit_count()
    return 2 * by_both / by_each if by_each else None


def _marked_characters(errors: Iterable[MqmError]) -> int:
    return characters(MarkedSpan(error.place, error.severity) for error in by_majority(errors) if error.place)


def _severity_confusion(pair: JudgePair, opinions: Iterable[WindowOpinions]) -> dict[str, dict[str, int]]:
    counts: Counter[tuple[str, str]] = Counter()
    for window in opinions:
        errors = by_majority(window.errors[pair.judge])
        other_errors = by_majority(window.errors[pair.other])
        matches = match_errors(errors, other_errors)
        for index, error in enumerate(errors):
            other_label = other_errors[matches[index]].severity if index in matches else NOT_MARKED
            counts[error.severity, other_label] += 1
        matched = set(matches.values())
        for index, error in enumerate(other_errors):
            if index not in matched:
                counts[NOT_MARKED, error.severity] += 1
    confusion = {}
    for label in CONFUSION_LABELS:
        confusion[label] = {other_label: counts[label, other_label] for other_label in CONFUSION_LABELS}
    return confusion


def _most_disputed(
    pair: JudgePair, opinions: Iterable[WindowOpinions], weights: Weights, count: int, by_quality: bool
) -> list[DisputedWindow]:
    def penalty(window: WindowOpinions, judge: str) -> float:
        if by_quality:
            return BEST_QUALITY - window.qualities[judge]
        return sum(weights.of(error) * error.share for error in window.errors[judge])

    def difference(window: WindowOpinions) -> float:
        return abs(penalty(window, pair.judge) - penalty(window, pair.other))

    return [
        DisputedWindow(
            document=window.document.id,
            window=window.window.index,
            text=_window_text(window),
            penalty=penalty(window, pair.judge),
            other_penalty=penalty(window, pair.other),
            errors=_described(window.errors[pair.judge]),
            other_errors=_described(window.errors[pair.other]),
        )
        for window in heapq.nlargest(count, opinions, key=difference)
        if difference(window) > 0
    ]


def _window_text(opinions: WindowOpinions) -> str:
    translation = opinions.document.translation[slice(*opinions.window.target)].strip()
    source = opinions.document.source[slice(*opinions.window.source)].strip()
    return translation or f"[gap] {source}"


def _described(errors: Iterable[MqmError]) -> list[str]:
    return [f"{error.severity} {error.type}: {error.explanation}" for error in errors]
