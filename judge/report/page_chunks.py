"""The documents in full, in chunks that the page parses only when it needs them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Term
from judge.mqm import Failed, Judged, Pending, Verdict
from judge.report.page_records import (
    PageAssessment,
    PageDocument,
    PageError,
    PagePassage,
    PageSegment,
    PageTerm,
    PageWindow,
)
from judge.report.page_scores import Tallies
from judge.runs.changes import Changes
from judge.runs.decisions import ReviewedError, unreviewed_errors

# Of translation: a chunk of this size is parsed without a delay that shows.
_CHUNK_CHARACTERS = 400_000
# Even an empty translation has its names and its window.
_CHARACTERS_FOR_EACH_DOCUMENT = 200


@dataclass(slots=True)
class PageChunk:
    """Some documents, with each source and term once."""

    sources: list[str] = field(default_factory=list)
    terms: list[PageTerm] = field(default_factory=list)
    documents: list[PageDocument] = field(default_factory=list)


class ChunkBuilder:
    def __init__(self, tallies: Tallies, changes: Changes | None) -> None:
        self.chunks: list[PageChunk] = []
        self._tallies = tallies
        present = [each for each in changes.errors if each.change != "fixed"] if changes else []
        self._changes = {(each.judge, each.document, each.id): each for each in present}
        self._begin_chunk()

    def add(self, document: Document, assessments: Sequence[Assessment]) -> tuple[int, int]:
        """Returns the number of the document's chunk, and its place in it."""
        if self._characters > _CHUNK_CHARACTERS:
            self._begin_chunk()
        self._characters += len(document.translation) + _CHARACTERS_FOR_EACH_DOCUMENT
        record = PageDocument(
            source=self._source_place(document.source),
            translation=document.translation,
            segments=[PageSegment(each.id, each.source, each.target) for each in document.segments],
            assessments=[self._assessment(each) for each in assessments],
        )
        self._chunk.documents.append(record)
        return len(self.chunks) - 1, len(self._chunk.documents) - 1

    def _begin_chunk(self) -> None:
        self._chunk = PageChunk()
        self.chunks.append(self._chunk)
        self._characters = 0
        self._source_places: dict[str, int] = {}
        # By identity: windows share their terms, and hashing each term's fields again would be slow.
        self._term_places: dict[int, int] = {}

    def _assessment(self, assessment: Assessment) -> PageAssessment:
        sentences = () if assessment.document.segments else assessment.passages().links
        return PageAssessment(
            judge=assessment.judge,
            windows=[self._window(judgement) for judgement in assessment.judgements],
            errors=[self._error(each, assessment) for each in unreviewed_errors(assessment)],
            passages=[PagePassage(each.source, each.target) for each in sentences],
        )

    def _window(self, judgement: Judgement) -> PageWindow:
        window, verdict = judgement.window, judgement.verdict
        has_samples = isinstance(verdict, Judged) and bool(verdict.samples)
        return PageWindow(
            source=window.source,
            target=window.target,
            gap=window.gap,
            why_unjudged=_why_unjudged(verdict),
            terms=[self._term_place(term) for term in window.terms],
            excerpt=judgement.context is not None,
            kept=judgement.kept,
            sample_tally=self._tallies.of([judgement]) if has_samples else None,
        )

    def _error(self, identified: ReviewedError, assessment: Assessment) -> PageError:
        error = identified.error
        change = self._changes.get((assessment.judge, assessment.document.id, identified.id)) if self._changes else None
        return PageError(
            id=identified.id,
            window=identified.window,
            start=error.start,
            end=error.end,
            span=None if error.place else error.span,
            severity=error.severity,
            category=error.category,
            type=error.type,
            explanation=error.explanation,
            suggestion=error.suggestion,
            doubt=error.doubt,
            share=error.share,
            waived=error.waived,
            segment=error.segment,
            source_start=error.source_start,
            source_end=error.source_end,
            change=change.change if change else None,
            raised_again=change.raised_again if change else False,
        )

    def _source_place(self, source: str) -> int:
        if source not in self._source_places:
            self._source_places[source] = len(self._chunk.sources)
            self._chunk.sources.append(source)
        return self._source_places[source]

    def _term_place(self, term: Term) -> int:
        if id(term) not in self._term_places:
            self._term_places[id(term)] = len(self._chunk.terms)
            self._chunk.terms.append(PageTerm(term.source, term.approved, term.forbidden + term.deprecated, term.note))
        return self._term_places[id(term)]


def _why_unjudged(verdict: Verdict) -> str | None:
    if isinstance(verdict, Failed):
        return f"Failed: {verdict.reason}"
    if isinstance(verdict, Pending):
        return f"Pending: {verdict.reason}"
    return None
