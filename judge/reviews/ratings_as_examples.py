"""`--examples`: people's ratings, or what they decided in a run, as examples for a judge."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge.assessments import Assessment
from judge.audits.sample import AuditWindow, populations
from judge.documents import Document, Link, Span, overlap, shifted
from judge.grouping import grouped
from judge.languages import LanguagePair
from judge.methods.examples import REJECTED, Example, Examples
from judge.mqm import MqmError
from judge.problems import InputError
from judge.readers.ratings.any_ratings import read_human
from judge.readers.ratings.mqm_tsv import languages_in_name
from judge.readers.ratings.rated_segments import HumanError, RatedSegment
from judge.readers.ratings.rating_matches import matches, segments_of_document
from judge.reviews.edits import moved_with, placed_at
from judge.runs import store
from judge.runs.arguments import RunOrFolder, Runs, listed, named_run
from judge.runs.audit_records import WindowCheck
from judge.runs.decisions import Decision, ReviewedError, reviewed_errors, unreviewed_errors
from judge.runs.run import Run


def read_examples(given: Runs, documents: Sequence[Document], encoding: str | None) -> Examples:
    """Ratings that have no texts take those of the documents."""
    found = [_read(each, documents, encoding) for each in listed(given)]
    return Examples([name for name, _ in found], [example for _, examples in found for example in examples])


def _read(given: RunOrFolder, documents: Sequence[Document], encoding: str | None) -> tuple[str, list[Example]]:
    if isinstance(given, Run) or (Path(given) / store.DESCRIPTION).is_file():
        named = named_run(given)
        name, examples = named.name, [*_of_review(named.run), *_of_audit(named.run)]
        lack = "nobody has reviewed or audited it. Store a reviewer's decisions with judge review."
    else:
        name, examples = Path(given).resolve().name, list(_of_ratings(Path(given), documents, encoding))
        lack = "it has no texts, and scores no segment of the input. Give the scored translations as input too."
    if not examples:
        raise InputError(f"--examples {name}: {lack}")
    return name, examples


def _of_ratings(path: Path, documents: Sequence[Document], encoding: str | None) -> Iterator[Example]:
    ratings = read_human(path, encoding)
    segments = list(ratings.segments)
    if not any(each.source for each in segments):
        known = [segment for document in documents for segment in segments_of_document(document)]
        segments = [_with_texts(segments[theirs], known[ours]) for ours, theirs in matches(known, ratings).items()]
    named = languages_in_name(path)
    for segment in (each for each in segments if each.is_rated):
        example = Example(segment.source, segment.target, segment.pair or (LanguagePair(*named) if named else None))
        if segment.has_spans and segment.raters:
            yield from (replace(example, marks=tuple(errors)) for errors in segment.raters.values())
        else:
            yield replace(example, penalty=round(segment.score, 2))


def _with_texts(rating: RatedSegment, known: RatedSegment) -> RatedSegment:
    return replace(rating, source=known.source.strip(), target=known.target.strip(), pair=known.pair)


def _of_review(run: Run) -> Iterator[Example]:
    """Each passage with a decision. What the judge said and nobody decided on is no example."""
    for assessment in run.assessments:
        if own := run.decisions_on(assessment):
            yield from _of_decisions(assessment, own)


def _of_decisions(assessment: Assessment, decisions: Mapping[str, Decision]) -> Iterator[Example]:
    passages = assessment.passages()

    def passages_under(each: ReviewedError) -> range:
        return passages.under_error(each.error, assessment.judgements[each.window].window)

    decided = [each for each in reviewed_errors(assessment, decisions) if each.action]
    for indexes, errors in grouped(decided, passages_under).items():
        extent = passages.extent(indexes)
        marks = [_mark(each.error, extent, is_rejected=each.action == "reject") for each in errors]
        yield _example(assessment.document, extent, marks, is_partial=True)


def _of_audit(run: Run) -> Iterator[Example]:
    if not run.audit:
        return
    checks = run.audit.latest()
    for windows in populations(run.assessments, run.audit.judge).values():
        for window in windows:
            if (check := checks.get(window.key)) and check.errors is not None:
                yield from _of_check(window, check)


def _of_check(window: AuditWindow, check: WindowCheck) -> Iterator[Example]:
    """One for each passage. She rejected the judge's marks only if she saw them."""
    document, extent = window.assessment.document, window.extent
    errors = []
    for mark in check.errors or ():
        error = placed_at(MqmError(span="", type=mark.type, severity=mark.severity), mark.target, mark.source)
        errors.append(moved_with(error, Link((0, 0), (0, 0)), extent))
    upheld = {mark.id for mark in check.errors or ()}
    seen = () if check.blind else unreviewed_errors(window.assessment)
    rejected = [each.error for each in seen if each.window == window.judgement.window.index and each.id not in upheld]
    passages = window.assessment.passages()
    parts = [passages.extent(range(index, index + 1)) for index in passages.under(extent)]
    for part in parts:
        marks = [_mark(each, part, is_rejected=False) for each in errors if _is_about(each, part, parts)]
        marks += [_mark(each, part, is_rejected=True) for each in rejected if _is_about(each, part, parts)]
        was_read_whole = extent.target[0] <= part.target[0] and part.target[1] <= extent.target[1]
        yield _example(document, part, marks, is_partial=not was_read_whole)


def _is_about(error: MqmError, part: Link, parts: Sequence[Link]) -> bool:
    if error.place:
        return overlap(error.place, part.target) > 0
    return overlap(error.source_place, part.source) > 0 if error.source_place else part is parts[0]


def _mark(error: MqmError, part: Link, is_rejected: bool) -> HumanError:
    spans = _inside(error.place, part.target), _inside(error.source_place, part.source)
    return HumanError(f"{error.category}/{error.type}", REJECTED if is_rejected else error.severity, 0, *spans)


def _inside(place: Span | None, extent: Span) -> Span | None:
    """The part of a place that lies in the extent, counted from its start."""
    if place is None or not overlap(place, extent):
        return None
    return shifted((max(place[0], extent[0]), min(place[1], extent[1])), -extent[0])


def _example(document: Document, part: Link, marks: Sequence[HumanError], is_partial: bool) -> Example:
    pair = LanguagePair(document.source_lang, document.target_lang)
    return Example(*document.texts_of(part), pair, tuple(marks), is_partial=is_partial)
