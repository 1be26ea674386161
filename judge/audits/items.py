"""An audit's windows as numbers: what the judge says of each, and what a person or a file of ratings does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from judge.audits.sample import AuditProgress, AuditWindow
from judge.documents import Span, index_at, overlap, shifted, trim
from judge.grouping import grouped
from judge.mqm import BEST_QUALITY, Judged, MqmError
from judge.readers.ratings.rated_segments import RatedSegment
from judge.runs.audit_records import WindowCheck
from judge.runs.decisions import ReviewedError, unreviewed_errors
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.segments import segments_of


@dataclass(frozen=True, slots=True)
class AuditItem:
    """What is known of a window before anybody checks it. `judged` and `hint` are None if it is unjudged."""

    stretch: bytes
    doc: str
    length: int
    segments: int
    judged: float | None
    """The judge's penalty."""
    hint: float | None
    """The same, or from a judge whose result is a quality score, what that lacks of 100."""


@dataclass(frozen=True, slots=True)
class MarkCounts:
    """The judge's errors, the person's, and how many of them pair up one to one."""

    judge: int = 0
    person: int = 0
    both: int = 0

    def __add__(self, other: "MarkCounts") -> "MarkCounts":
        return MarkCounts(self.judge + other.judge, self.person + other.person, self.both + other.both)


@dataclass(frozen=True, slots=True)
class HumanVerdict:
    penalty: float
    marks: MarkCounts


@dataclass(frozen=True, slots=True)
class _Mark:
    target: Span | None
    source: Span | None = None
    type: str = ""
    id: str | None = None


def window_item(run: Run, judge: str, window: AuditWindow) -> AuditItem:
    document, extent = window.assessment.document, window.extent
    penalty = sum(run.scoring.weights.of(error) * share for error, share in run.scoring.counted(window.judgement))
    judged = penalty if _is_judged(window, judge) else None
    length = extent.source[1] - extent.source[0] or extent.target[1] - extent.target[0]
    return AuditItem(window.stretch, document.doc, length, 0, judged, _hint(run, window, judged))


def checked_verdicts(run: Run, judge: str, progress: AuditProgress) -> list[HumanVerdict]:
    """On the windows whose checks are a random sample."""
    checked = list(zip(progress.windows, progress.sound, strict=False))
    assessments = {window.assessment.document.id: window.assessment for window, _ in checked}
    errors = {id: grouped(unreviewed_errors(each), lambda error: error.window) for id, each in assessments.items()}
    verdicts = []
    for window, check in checked:
        found = errors[window.assessment.document.id].get(window.judgement.window.index, [])
        verdicts.append(_checked_verdict(run, window, check, found if _is_judged(window, judge) else None))
    return verdicts


def _checked_verdict(
    run: Run, window: AuditWindow, check: WindowCheck, found: Sequence[ReviewedError] | None
) -> HumanVerdict:
    """Each error that she lets stand counts in full: a judge's ceiling and its repeats are not hers."""
    errors = check.errors or ()
    penalty = sum(run.scoring.weights.points(error.severity, error.type) for error in errors)
    if found is None:
        return HumanVerdict(penalty, MarkCounts())
    extent = window.extent
    hers = [
        _Mark(_shifted(each.target, extent.target[0]), _shifted(each.source, extent.source[0]), each.type, each.id)
        for each in errors
    ]
    its = [_Mark(each.error.place, each.error.source_place, each.error.type, each.id) for each in found]
    return HumanVerdict(penalty, _paired(its, hers))


def rated_items(
    run: Run, judge: str, windows: Sequence[AuditWindow], ratings: Mapping[tuple[str, int], RatedSegment]
) -> Iterator[tuple[AuditItem, HumanVerdict]]:
    """Each window that has rated segments, cut down to those. A segment belongs to the window in which it begins."""
    for id, in_document in grouped(windows, lambda each: each.assessment.document.id).items():
        assessment = in_document[0].assessment
        document, cuts = assessment.document, [each.judgement.window for each in in_document]
        rated = [index for index in range(len(document.segments)) if (id, index) in ratings]
        penalties = segment_penalties(assessment, run.scoring)
        unjudged = {index for each in in_document if not _is_judged(each, judge) for index in each.segments}
        errors = _placed_errors(in_document)
        home_of = {index: index_at(cuts, "source", document.segments[index].source[0]) for index in rated}
        for home, indexes in grouped(rated, home_of.__getitem__).items():
            window, segments = in_document[home], [document.segments[index] for index in indexes]
            is_judged = _is_judged(window, judge) and unjudged.isdisjoint(indexes)
            judged = sum(penalties[index] for index in indexes) if is_judged else None
            length = sum(each.source[1] - each.source[0] for each in segments)
            item = AuditItem(window.stretch, document.doc, length, len(segments), judged, _hint(run, window, judged))
            marks = MarkCounts()
            for index, segment in zip(indexes, segments, strict=True) if is_judged else ():
                start, _ = trim(document.translation, segment.target)
                marks += _rated_marks(errors.get(index, []), ratings[id, index], start)
            yield item, HumanVerdict(sum(ratings[id, index].score for index in indexes), marks)


def _placed_errors(windows: Sequence[AuditWindow]) -> dict[int, list[MqmError]]:
    """By the index of their segment."""
    by_segment: dict[int, list[MqmError]] = {}
    for window in windows:
        for error in window.judgement.errors:
            homes = segments_of(error, window.assessment.document, window.judgement.window) if error.place else []
            for home in homes:
                by_segment.setdefault(home, []).append(error)
    return by_segment


def _rated_marks(errors: Sequence[MqmError], rating: RatedSegment, start: int) -> MarkCounts:
    """Against each rater in turn. Ratings give no place to an omission, so only spans in the translation count."""
    its = [_Mark(error.place) for error in errors]
    counts = MarkCounts()
    for marked in rating.raters.values() if rating.has_spans else ():
        counts += _paired(its, [_Mark(shifted(each.span, start)) for each in marked if each.span and each.weight])
    return counts


def _paired(its: Sequence[_Mark], hers: Sequence[_Mark]) -> MarkCounts:
    """An error that she upheld pairs with itself, and any other with one at the same place."""
    upheld = {mark.id for mark in its if mark.id} & {mark.id for mark in hers}
    left = [mark for mark in hers if mark.id not in upheld]
    both = len(upheld)
    for mark in its:
        twin = next((other for other in left if _is_same_place(mark, other)), None)
        if twin and mark.id not in upheld:
            left.remove(twin)
            both += 1
    return MarkCounts(len(its), len(hers), both)


def _is_same_place(one: _Mark, other: _Mark) -> bool:
    if one.target and other.target:
        return overlap(one.target, other.target) > 0
    if one.source and other.source:
        return overlap(one.source, other.source) > 0
    return one.type == other.type


def _is_judged(window: AuditWindow, judge: str) -> bool:
    return window.assessment.judge == judge and isinstance(window.judgement.verdict, Judged)


def _hint(run: Run, window: AuditWindow, judged: float | None) -> float | None:
    verdict = window.judgement.verdict
    if judged is None or not isinstance(verdict, Judged) or run.measure(window.assessment.judge) == "mqm":
        return judged
    return None if verdict.quality_score is None else BEST_QUALITY - verdict.quality_score


def _shifted(span: Span | None, offset: int) -> Span | None:
    return shifted(span, offset) if span else None
