"""Judges side by side, on the documents that all of them completed: how far each two agree in scores and errors."""

import heapq
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from judge.assessments import Assessment, Judgement
from judge.grouping import grouped
from judge.joins.consensus import without_consensus
from judge.joins.votes import WindowOpinions, agreed_errors, by_majority, side_by_side, usual_votes
from judge.mqm import BEST_QUALITY, SEVERITIES, Judged, Measure, MqmError
from judge.problems import InputError
from judge.results.scores import DocumentScore, document_scores
from judge.runs.records import CONSENSUS, JudgeRecord
from judge.runs.review_log import Review
from judge.runs.run import Run
from judge.samples import match_errors
from judge.signature import Signature
from judge.stats.agreement import kendall, pearson
from judge.stats.resampling import DECIMALS, Array
from judge.stats.spans import characters

NOT_MARKED = "not marked"
CONFUSION_LABELS = (*SEVERITIES, NOT_MARKED)
_ErrorsOfBoth = Sequence[tuple[Sequence[MqmError], Sequence[MqmError]]]
"""For each window: one judge's errors, and the other's."""

# With fewer scores to spare, a correlation is near 1 or -1 whatever the judges do.
_LEAST_FREEDOM = 3
# What is left of scores that length and source explain wholly is rounding, of about this share of their size.
_ROUNDING = 1e-9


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
class Comparison:
    """`run` has the shared documents, with the consensus as one more judge. `left_out` counts the other documents."""

    run: Run
    left_out: int
    agreements: Sequence[JudgeAgreement]


def comparison_of(run: Run, windows: int = 10) -> Comparison:
    """`windows` is how many of the windows on which two judges differ most are listed."""
    run = without_consensus(run)
    judges = list(run.judges)
    if len(judges) < 2:
        raise InputError(f"There is only one judge ({judges[0]}). Give a run with two, or several runs.")
    shared = _complete_for_every_judge(run)
    if not shared:
        raise InputError("No document is complete for every judge. Finish the runs, or give runs of the same input.")
    opinions_by_document = [side_by_side(assessments) for assessments in shared]
    votes = usual_votes(len(judges))

    by_judge = grouped(chain.from_iterable(shared), lambda each: each.judge)
    by_judge[CONSENSUS] = [
        _consensus(assessments[0], opinions, votes)
        for assessments, opinions in zip(shared, opinions_by_document, strict=True)
    ]
    joint = replace(
        run,
        assessments=tuple(chain.from_iterable(by_judge.values())),
        judge_records={**run.judge_records, CONSENSUS: JudgeRecord(Signature(judge=CONSENSUS))},
        review=Review(),
    )

    opinions = list(chain.from_iterable(opinions_by_document))
    agreements = [_agreement(judge, other, joint, opinions, windows) for judge, other in combinations(judges, 2)]
    return Comparison(joint, len(run.documents) - len(shared), agreements)


def _consensus(first: Assessment, windows: Sequence[WindowOpinions], votes: int) -> Assessment:
    """Its errors keep the share of judges that found them."""
    judgements = [Judgement(each.window, Judged(agreed_errors(each, votes))) for each in windows]
    return replace(first, judge=CONSENSUS, judgements=tuple(judgements))


def _complete_for_every_judge(run: Run) -> list[list[Assessment]]:
    """For each such document, its assessments in the order of the judges."""
    by_judge = (each for judge in run.judges for each in run.assessments if each.judge == judge and each.complete)
    return [each for each in grouped(by_judge, lambda each: each.document.id).values() if len(each) == len(run.judges)]


def _agreement(
    judge: str, other: str, run: Run, opinions: Sequence[WindowOpinions], windows_listed: int
) -> JudgeAgreement:
    """In `run`, both judges have the same documents in the same order."""
    assessments = [each for each in run.assessments if each.judge == judge]
    scored, other_scored = document_scores(run, judge), document_scores(run, other)
    scores, other_scores = ([each.penalty for each in own] for own in (scored, other_scored))
    has_ratio = run.measure(judge) == run.measure(other) and any(other_scores)
    system_means, other_system_means = _system_means(scored), _system_means(other_scored)
    errors = [(by_majority(window.errors[judge]), by_majority(window.errors[other])) for window in opinions]
    return JudgeAgreement(
        judge=judge,
        other=other,
        documents=len(scores),
        mean=statistics.fmean(each.result for each in scored),
        other_mean=statistics.fmean(each.result for each in other_scored),
        ratio=statistics.fmean(scores) / statistics.fmean(other_scores) if has_ratio else None,
        document_kendall=_tau(scores, other_scores),
        document_pearson=pearson(scores, other_scores),
        system_kendall=_tau(system_means, other_system_means),
        system_pearson=pearson(system_means, other_system_means),
        span_overlap=_span_overlap(errors),
        confusion=_severity_confusion(errors),
        windows=_most_disputed(judge, other, run, opinions, windows_listed),
        length_free_pearson=_length_free_pearson(assessments, scored, other_scored),
        result=run.measure(judge),
        other_result=run.measure(other),
    )


def _system_means(documents: Sequence[DocumentScore]) -> list[float]:
    """One for each system and mode."""
    groups = grouped(documents, lambda each: (each.system, each.mode))
    return [statistics.fmean(each.penalty for each in group) for group in groups.values()]


def _tau(one: Sequence[float], other: Sequence[float]) -> float | None:
    result = kendall(one, other)
    return None if result is None else result.tau


def _span_overlap(windows: _ErrorsOfBoth) -> float | None:
    """The F1 of marked characters, with no regard to severity. None if neither judge marked any."""
    by_both = by_each = 0
    for errors_of_both in windows:
        marked, other_marked = (characters(each.place for each in errors if each.place) for errors in errors_of_both)
        by_both += (marked & other_marked).bit_count()
        by_each += marked.bit_count() + other_marked.bit_count()
    return 2 * by_both / by_each if by_each else None


def _severity_confusion(windows: _ErrorsOfBoth) -> dict[str, dict[str, int]]:
    confusion = {label: dict.fromkeys(CONFUSION_LABELS, 0) for label in CONFUSION_LABELS}
    for errors, other_errors in windows:
        matches = match_errors(errors, other_errors)
        for index, error in enumerate(errors):
            other_label = other_errors[matches[index]].severity if index in matches else NOT_MARKED
            confusion[error.severity][other_label] += 1
        for index in set(range(len(other_errors))) - set(matches.values()):
            confusion[NOT_MARKED][other_errors[index].severity] += 1
    return confusion


def _most_disputed(
    judge: str, other: str, run: Run, opinions: Sequence[WindowOpinions], count: int
) -> list[DisputedWindow]:
    both_give_qualities = all(judge in each.qualities and other in each.qualities for each in opinions)
    by_quality = both_give_qualities and run.measure(judge) == run.measure(other) == "quality"

    def penalty(window: WindowOpinions, judge: str) -> float:
        if by_quality:
            return BEST_QUALITY - window.qualities[judge]
        return sum(run.scoring.weights.of(error) * error.share for error in window.errors[judge])

    def difference(window: WindowOpinions) -> float:
        return abs(penalty(window, judge) - penalty(window, other))

    return [
        DisputedWindow(
            document=window.document.id,
            window=window.window.index,
            text=_window_text(window),
            penalty=penalty(window, judge),
            other_penalty=penalty(window, other),
            errors=_described(window.errors[judge]),
            other_errors=_described(window.errors[other]),
        )
        for window in heapq.nlargest(count, opinions, key=difference)
        if difference(window) > 0
    ]


def _window_text(opinions: WindowOpinions) -> str:
    source, translation = map(str.strip, opinions.document.texts_of(opinions.window))
    return translation or f"[gap] {source}"


def _described(errors: Iterable[MqmError]) -> list[str]:
    return [f"{error.severity} {error.type}: {error.explanation}" for error in errors]


def _length_free_pearson(assessments: Sequence[Assessment], *of_judges: Sequence[DocumentScore]) -> float | None:
    """The partial correlation of two judges' scores for these documents. None where too little is left of them.

    Any judge finds more errors in more windows, and in a harder source. So each score is taken less its source's mean
    over the systems, and less what the numbers of windows and characters predict.
    """
    documents = [each.document for each in assessments]
    windows = np.array([len(each.judgements) for each in assessments], dtype=float)
    # An MQM score is a sum over the document's windows, and a quality is a mean.
    sums = [
        np.array([each.penalty for each in own]) * (windows if own[0].measure == "quality" else 1) for own in of_judges
    ]
    lengths = [windows, [len(each.source) for each in documents], [len(each.translation) for each in documents]]
    _, sources = np.unique([f"{each.direction}/{each.doc}" for each in documents], return_inverse=True)
    if 2 * (sources.max() + 1) > len(documents):
        # Most sources have one translation, so their means would explain everything.
        sources = np.zeros_like(sources)
    # A sum over more windows varies more, and one runaway document would otherwise decide the result.
    weights = 1 / windows
    predictors = np.column_stack([_centred(np.array(each, dtype=float), sources, weights) for each in lengths])
    scores = np.column_stack([_centred(each, sources, weights) for each in sums])
    coefficients, _, rank, _ = np.linalg.lstsq(predictors, scores, rcond=_ROUNDING)
    left = scores - predictors @ coefficients
    is_explained = np.abs(left).max(axis=0) <= _ROUNDING * np.abs(sums).max(axis=1)
    if len(documents) - (sources.max() + 1) - rank < _LEAST_FREEDOM or is_explained.any():
        return None
    return pearson(left[:, 0].tolist(), left[:, 1].tolist())


def _centred(values: Array, groups: NDArray[np.intp], weights: Array) -> Array:
    """Less their group's weighted mean, and scaled for weighted least squares."""
    means = np.bincount(groups, values * weights) / np.bincount(groups, weights)
    return np.asarray(np.round(values - means[groups], DECIMALS) * np.sqrt(weights))
