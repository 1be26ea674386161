"""Several judges' errors on one document, window by window, and those that enough of them found."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from judge.assessments import Assessment
from judge.documents import Document, Link, Span, Window, index_at, overlap, trim
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.samples import merge_errors
from judge.segments import name_segment


@dataclass(frozen=True, slots=True)
class WindowOpinions:
    """`errors` has each judge's errors in the window, and `qualities` the scores of the judges who have just it."""

    document: Document
    window: Window
    errors: Mapping[str, Sequence[MqmError]]
    qualities: Mapping[str, int]


def side_by_side(assessments: Sequence[Assessment]) -> list[WindowOpinions]:
    """Of one document. Judges can have other windows, so every judge's errors are sorted into the first one's."""
    document = assessments[0].document
    windows = [judgement.window for judgement in assessments[0].judgements]
    by_judge = {each.judge: _errors_by_window(each, windows) for each in assessments}
    scores = {each.judge: _qualities_by_place(each) for each in assessments}
    opinions = []
    for index, window in enumerate(windows):
        errors = {judge: by_window[index] for judge, by_window in by_judge.items()}
        place = Link(window.source, window.target)
        qualities = {judge: by_place[place] for judge, by_place in scores.items() if place in by_place}
        opinions.append(WindowOpinions(document, window, errors, qualities))
    return opinions


def _qualities_by_place(assessment: Assessment) -> dict[Link, int]:
    return {
        Link(each.window.source, each.window.target): each.verdict.quality_score
        for each in assessment.judgements
        if isinstance(each.verdict, Judged) and each.verdict.quality_score is not None
    }


def _errors_by_window(assessment: Assessment, windows: Sequence[Window]) -> list[list[MqmError]]:
    own_spans = [(each.window.source, each.window.target) for each in assessment.judgements]
    if own_spans == [(window.source, window.target) for window in windows]:
        return [list(judgement.errors) for judgement in assessment.judgements]
    errors: list[list[MqmError]] = [[] for _ in windows]
    for judgement in assessment.judgements:
        for error in judgement.errors:
            if error.place:
                index = index_at(windows, "target", error.place[0])
            else:
                source_start, _ = error.source_place or judgement.window.source
                index = index_at(windows, "source", source_start)
            errors[index].append(error)
    return errors


def by_majority(errors: Iterable[MqmError]) -> list[MqmError]:
    """Those that at least half of a judge's samples found."""
    return [error for error in errors if error.by_majority]


def usual_votes(judges: int) -> int:
    """Half of the judges, but at least two: with one, every error of every judge would stand."""
    return max(2, math.ceil(judges / 2))


def agreed_errors(opinions: WindowOpinions, votes: int) -> tuple[MqmError, ...]:
    """Those that so many judges found, at the median of their severities, with the share of judges that did."""
    merged = merge_errors([by_majority(errors) for errors in opinions.errors.values()])
    return tuple(error for error in merged if round(error.share * len(opinions.errors)) >= votes)


def shared_marks(opinions: WindowOpinions, votes: int) -> tuple[MqmError, ...]:
    """Each stretch of text that so many judges mark, and the errors without a span that so many report.

    Judges who see one fault mark more or less around it, and what they share is closest to what people mark.
    """
    placed = [[error for error in by_majority(errors) if error.place] for errors in opinions.errors.values()]
    marks = [_described(span, voters, opinions) for span, voters in _stretches(placed, votes)]
    unplaced = {judge: [error for error in errors if not error.place] for judge, errors in opinions.errors.items()}
    others = agreed_errors(replace(opinions, errors=unplaced), votes)
    return tuple(replace(error, share=1.0) for error in (*filter(None, marks), *others))


def _stretches(by_judge: Sequence[Sequence[MqmError]], votes: int) -> list[tuple[Span, list[MqmError]]]:
    """Each with the error of each judge that fits it best.

    Errors that none of them took vote again, so that a critical word is not lost in a sentence of poor style.
    """
    found = []
    while spans := _marked_by(by_judge, votes):
        for span in spans:
            voters = [voter for errors in by_judge if (voter := _closest(errors, span))]
            starts, ends = zip(*(voter.place for voter in voters if voter.place), strict=True)
            found.append(((max(span[0], min(starts)), min(span[1], max(ends))), voters))
        taken = {id(voter) for _, voters in found for voter in voters}
        by_judge = [[error for error in errors if id(error) not in taken] for errors in by_judge]
    return sorted(found, key=lambda stretch: stretch[0])


def _marked_by(by_judge: Sequence[Sequence[MqmError]], votes: int) -> list[Span]:
    counts: Counter[int] = Counter()
    for errors in by_judge:
        counts.update({offset for error in errors if error.place for offset in range(*error.place)})
    spans: list[Span] = []
    for offset in sorted(offset for offset, count in counts.items() if count >= votes):
        start = spans.pop()[0] if spans and spans[-1][1] == offset else offset
        spans.append((start, offset + 1))
    return spans


def _fit(error: MqmError, span: Span) -> float:
    """The overlap over the union."""
    start, end = error.place or span
    return overlap((start, end), span) / (max(end, span[1]) - min(start, span[0]))


def _closest(errors: Iterable[MqmError], span: Span) -> MqmError | None:
    """Of two that fit alike, the more severe."""
    touching = [error for error in errors if _fit(error, span)]
    return max(touching, key=lambda error: (_fit(error, span), SEVERITIES.index(error.severity)), default=None)


def _described(span: Span, voters: Sequence[MqmError], opinions: WindowOpinions) -> MqmError | None:
    """At the lower median of the judges' severities, in the words of a judge who gave that. None for white space."""
    severities = sorted((voter.severity for voter in voters), key=SEVERITIES.index)
    median = severities[(len(severities) - 1) // 2]
    error = max((voter for voter in voters if voter.severity == median), key=lambda voter: _fit(voter, span))
    translation = opinions.document.translation
    start, end = span if span == error.place else trim(translation, span)
    if (start, end) == error.place:
        return error
    narrowed = replace(error, span=translation[start:end], start=start, end=end, suggestion=None)
    return name_segment(narrowed, opinions.document, opinions.window) if narrowed.span.strip() else None
