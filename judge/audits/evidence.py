"""An audit's windows as numbers: what the judge says of each, and what a person or a file of ratings does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from judge.audits.sample import AuditProgress, AuditWindow
from judge.documents import Span, index_at, shifted, trim
from judge.grouping import grouped
from judge.mqm import BEST_QUALITY, Judged, MqmError
from judge.readers.ratings.rated_segments import RatedSegment
from judge.runs.audit_records import AuditMark, WindowCheck
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.samples import match_errors
from judge.segments import segments_of


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditItem:
    stretch: bytes
    doc: str
    length: int
    judged: float | None
    """The judge's penalty. None if the window is unjudged."""
    hint: float | None
    """The same, or from a judge whose result is a quality score, what that lacks of 100."""
    penalty: float = 0.0
    """The person's, if she has checked the window."""
    marks: Counter[str] = field(default_factory=Counter)
    """The errors of the `judge`, of the `person`, and of `both`."""
    segments: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """All windows of a stratum in random order. The checks of the first `usable` are a random sample."""

    items: Sequence[AuditItem]
    usable: int
    segments: int
    sampled: int
    checked: int
    skipped: Sequence[int] = ()


def checked_evidence(run: Run, judge: str, progress: AuditProgress) -> Evidence:
    documents = {each.assessment.document.id: each.assessment.document for each in progress.windows}.values()
    checks = dict(enumerate(progress.sound))
    return Evidence(
        items=[_checked_item(run, judge, each, checks.get(place)) for place, each in enumerate(progress.windows)],
        usable=len(checks),
        segments=sum(len(each.segments) for each in documents) if all(each.segments for each in documents) else 0,
        sampled=len(progress.checks),
        checked=sum(check is not None for check in progress.checks),
        skipped=progress.skipped,
    )


def _checked_item(run: Run, judge: str, window: AuditWindow, check: WindowCheck | None) -> AuditItem:
    """Each error that she lets stand counts in full: a judge's ceiling and its repeats are not hers."""
    weights, extent, is_judged = run.scoring.weights, window.extent, _is_judged(window, judge)
    judged = sum(weights.of(error) * share for error, share in run.scoring.counted(window.judgement))
    hers = [_as_error(mark, window) for mark in check.errors or ()] if check else []
    return AuditItem(
        stretch=window.stretch,
        doc=window.assessment.document.doc,
        length=extent.source[1] - extent.source[0] or extent.target[1] - extent.target[0],
        judged=judged if is_judged else None,
        hint=_hint(run, window, judged) if is_judged else None,
        penalty=sum(weights.points(error.severity, error.type) for error in hers),
        marks=_paired(window.judgement.errors, hers) if check and is_judged else Counter(),
    )


def _as_error(mark: AuditMark, window: AuditWindow) -> MqmError:
    def in_document(span: Span | None, extent: Span) -> Span | tuple[None, None]:
        return shifted(span, extent[0]) if span else (None, None)

    start, end = in_document(mark.target, window.extent.target)
    first, last = in_document(mark.source, window.extent.source)
    return MqmError(
        span="", start=start, end=end, source_start=first, source_end=last, type=mark.type, severity=mark.severity
    )


def rated_items(
    run: Run, judge: str, windows: Sequence[AuditWindow], ratings: Mapping[tuple[str, int], RatedSegment]
) -> Iterator[AuditItem]:
    """Each window that has rated segments, cut down to those. A segment belongs to the window in which it begins."""
    for id, in_document in grouped(windows, lambda each: each.assessment.document.id).items():
        assessment = in_document[0].assessment
        document, cuts = assessment.document, [each.judgement.window for each in in_document]
        rated = [index for index in range(len(document.segments)) if (id, index) in ratings]
        penalties = segment_penalties(assessment, run.scoring)
        unjudged = {index for each in in_document if not _is_judged(each, judge) for index in each.segments}
        errors: dict[int, list[MqmError]] = {}
        for judgement in assessment.judgements:
            for error in judgement.errors:
                for index in segments_of(error, document, judgement.window) if error.place else ():
                    errors.setdefault(index, []).append(error)
        home_of = {index: index_at(cuts, "source", document.segments[index].source[0]) for index in rated}
        for home, indexes in grouped(rated, home_of.__getitem__).items():
            window, segments = in_document[home], [document.segments[index] for index in indexes]
            is_judged = _is_judged(window, judge) and unjudged.isdisjoint(indexes)
            judged = sum(penalties[index] for index in indexes)
            marks = Counter[str]()
            for index, segment in zip(indexes, segments, strict=True) if is_judged else ():
                start, _ = trim(document.translation, segment.target)
                marks += _rated_marks(errors.get(index, []), ratings[id, index], start)
            yield AuditItem(
                stretch=window.stretch,
                doc=document.doc,
                length=sum(each.source[1] - each.source[0] for each in segments),
                judged=judged if is_judged else None,
                hint=_hint(run, window, judged) if is_judged else None,
                penalty=sum(ratings[id, index].score for index in indexes),
                marks=marks,
                segments=len(segments),
            )


def _rated_marks(errors: Sequence[MqmError], rating: RatedSegment, offset: int) -> Counter[str]:
    """Against each rater in turn. Ratings give no place to an omission, so only spans in the translation count."""
    counts = Counter[str]()
    for marked in rating.raters.values() if rating.has_spans else ():
        places = [shifted(each.span, offset) for each in marked if each.span and each.weight]
        counts += _paired(errors, [MqmError(span="", start=start, end=end, severity="minor") for start, end in places])
    return counts


def _paired(its: Sequence[MqmError], hers: Sequence[MqmError]) -> Counter[str]:
    return Counter(judge=len(its), person=len(hers), both=len(match_errors(its, hers)))


def _is_judged(window: AuditWindow, judge: str) -> bool:
    return window.assessment.judge == judge and isinstance(window.judgement.verdict, Judged)


def _hint(run: Run, window: AuditWindow, judged: float) -> float | None:
    verdict = window.judgement.verdict
    if not isinstance(verdict, Judged) or run.measure(window.assessment.judge) == "mqm":
        return judged
    return None if verdict.quality_score is None else BEST_QUALITY - verdict.quality_score
