"""The data of `report.html`: an index of all documents, and chunks that the page parses only when it needs them.

A large run has a hundred thousand records, and their keys would outweigh their values. So the records are named
tuples, which JSON holds as arrays, and the index names their fields once. `page/data.js` reads them by those names.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import to_json

from judge import languages
from judge.assessments import Assessment, Judgement
from judge.documents import Document, Span, Term
from judge.mqm import MQM_TYPOLOGY, OTHER, PAPER_WEIGHTS, SEVERITIES, Failed, Pending, Verdict
from judge.report.labels import direction_name
from judge.runs.decisions import ReviewedError, unreviewed_errors
from judge.runs.export.waivers import WAIVED
from judge.runs.run import Run
from judge.stats.grouping import grouped

# Of translation: a chunk of this size is parsed without a delay that shows.
_CHUNK_CHARACTERS = 400_000
# Even an empty translation has its names and its window.
_CHARACTERS_FOR_EACH_DOCUMENT = 200
_RIGHT_TO_LEFT_SCRIPTS = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}
# The page shows a share in whole per cent.
_SHARE_DIGITS = 2
# Part of the name under which a browser keeps a reviewer's decisions: another length would lose them.
_KEY_CHARACTERS = 16


class PageKind(NamedTuple):
    """What the filters can tell errors apart by."""

    type: str
    severity: str
    doubted: bool


class PageScore(NamedTuple):
    """`kinds` are places in the index's list, so that the filters need not open the document."""

    mqm: float | None
    kinds: list[int]


class PageEntry(NamedTuple):
    """A document in the index. `scores` has one for each judge, or None where that judge lacks the document."""

    system: str
    mode: str
    direction: str
    doc: str
    source_lang: str
    target_lang: str
    chunk: int
    place_in_chunk: int
    scores: list[PageScore | None]


class PageTerm(NamedTuple):
    source: str
    approved: Sequence[str]
    avoided: Sequence[str]
    note: str


class PageSegment(NamedTuple):
    id: str
    source_start: int


class PageWindow(NamedTuple):
    """`terms` are places in the chunk's list. With `excerpt`, the judge saw only a part of the document."""

    source: Span
    target: Span
    gap: bool
    why_unjudged: str | None
    terms: list[int]
    excerpt: bool


class PageError(NamedTuple):
    """`span` is given only where the offsets cannot give it."""

    id: str
    window: int
    start: int | None
    end: int | None
    span: str | None
    severity: str
    category: str | None
    """Only one that the MQM typology lacks: the types of that typology speak for themselves."""
    type: str
    explanation: str
    doubt: str | None
    share: float
    waived: bool
    segment: str | None
    source_start: int | None
    source_end: int | None


class PageAssessment(NamedTuple):
    judge: str
    windows: list[PageWindow]
    errors: list[PageError]


class PageDocument(NamedTuple):
    """`source` is a place in the chunk's list."""

    source: int
    translation: str
    segments: list[PageSegment]
    assessments: list[PageAssessment]


_RECORDS: dict[str, Any] = {
    "kind": PageKind,
    "score": PageScore,
    "entry": PageEntry,
    "term": PageTerm,
    "segment": PageSegment,
    "window": PageWindow,
    "error": PageError,
    "assessment": PageAssessment,
    "document": PageDocument,
}


@dataclass(slots=True)
class PageChunk:
    """Some documents in full, with each source and term once."""

    sources: list[str] = field(default_factory=list)
    terms: list[PageTerm] = field(default_factory=list)
    documents: list[PageDocument] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class PageIndex:
    fields: dict[str, list[str]]
    """For each kind of record, the names of its values."""
    key: str
    judges: list[str]
    direction_names: dict[str, str]
    kinds: list[PageKind]
    typology: dict[str, Sequence[str]]
    right_to_left: list[str]
    waived_notice: str
    ceiling_points: dict[str, float]
    """What an error of each severity takes up under the ceiling."""
    entries: list[PageEntry]
    decisions: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class PageData:
    index: PageIndex
    chunks: list[PageChunk]


class _ChunkBuilder:
    def __init__(self) -> None:
        self.chunk = PageChunk()
        self.characters = 0
        self._source_places: dict[str, int] = {}
        # By identity: windows share their terms, and hashing each term's fields again would be slow.
        self._term_places: dict[int, int] = {}

    def add(self, document: Document, assessments: Sequence[Assessment]) -> int:
        """Returns the document's place in the chunk."""
        self.characters += len(document.translation) + _CHARACTERS_FOR_EACH_DOCUMENT
        record = PageDocument(
            source=self._source_place(document.source),
            translation=document.translation,
            segments=[PageSegment(segment.id, segment.source[0]) for segment in document.segments],
            assessments=[self._assessment(each) for each in assessments],
        )
        self.chunk.documents.append(record)
        return len(self.chunk.documents) - 1

    def _assessment(self, assessment: Assessment) -> PageAssessment:
        windows = [self._window(judgement) for judgement in assessment.judgements]
        errors = [_page_error(each) for each in unreviewed_errors(assessment)]
        return PageAssessment(assessment.judge, windows, errors)

    def _window(self, judgement: Judgement) -> PageWindow:
        window = judgement.window
        return PageWindow(
            source=window.source,
            target=window.target,
            gap=window.gap,
            why_unjudged=_why_unjudged(judgement.verdict),
            terms=[self._term_place(term) for term in window.terms],
            excerpt=judgement.context is not None,
        )

    def _source_place(self, source: str) -> int:
        if source not in self._source_places:
            self._source_places[source] = len(self.chunk.sources)
            self.chunk.sources.append(source)
        return self._source_places[source]

    def _term_place(self, term: Term) -> int:
        if id(term) not in self._term_places:
            self._term_places[id(term)] = len(self.chunk.terms)
            self.chunk.terms.append(PageTerm(term.source, term.approved, term.forbidden + term.deprecated, term.note))
        return self._term_places[id(term)]


def _why_unjudged(verdict: Verdict) -> str | None:
    if isinstance(verdict, Failed):
        return f"Failed: {verdict.reason}"
    if isinstance(verdict, Pending):
        return f"Pending: {verdict.reason}"
    return None


def _page_error(identified: ReviewedError) -> PageError:
    error = identified.error
    return PageError(
        id=identified.id,
        window=identified.window,
        start=error.start,
        end=error.end,
        span=None if error.place else error.span,
        severity=error.severity,
        category=None if error.category in MQM_TYPOLOGY.types else error.category,
        type=error.type,
        explanation=error.explanation,
        doubt=error.doubt,
        share=round(error.share, _SHARE_DIGITS),
        waived=error.waived,
        segment=error.segment,
        source_start=error.source_start,
        source_end=error.source_end,
    )


def page_data(run: Run) -> PageData:
    by_document = grouped(run.assessments, lambda each: each.document.id)
    kind_places: dict[PageKind, int] = {}
    scores = {}
    for assessment, row in zip(run.assessments, run.score_rows, strict=True):
        kinds = [kind_places.setdefault(kind, len(kind_places)) for kind in _kinds_of(assessment)]
        scores[assessment.judge, assessment.document.id] = PageScore(row["mqm"], kinds)

    builders = [_ChunkBuilder()]
    entries = []
    for document in _by_source(run.documents):
        if builders[-1].characters > _CHUNK_CHARACTERS:
            builders.append(_ChunkBuilder())
        entry = PageEntry(
            system=document.system,
            mode=document.mode,
            direction=document.direction,
            doc=document.doc,
            source_lang=document.source_lang,
            target_lang=document.target_lang,
            chunk=len(builders) - 1,
            place_in_chunk=builders[-1].add(document, by_document[document.id]),
            scores=[scores.get((judge, document.id)) for judge in run.judges],
        )
        entries.append(entry)

    index = PageIndex(
        fields={name: list(record.__annotations__) for name, record in _RECORDS.items()},
        key=_review_key(run),
        judges=list(run.judges),
        direction_names={each.direction: direction_name(each.direction) for each in run.documents},
        kinds=list(kind_places),
        # A reviewer can add an error to any category, even to one that came with no types.
        typology={category: types or [OTHER] for category, types in run.typology.types.items()},
        right_to_left=_right_to_left_languages(run.documents),
        waived_notice=WAIVED,
        ceiling_points={severity: PAPER_WEIGHTS.points(severity) for severity in SEVERITIES},
        entries=entries,
        decisions=[decision.model_dump() for decision in run.decisions],
    )
    return PageData(index, [builder.chunk for builder in builders])


def _kinds_of(assessment: Assessment) -> list[PageKind]:
    errors = [error for judgement in assessment.judgements for error in judgement.errors]
    return list(dict.fromkeys(PageKind(error.type, error.severity, bool(error.doubt)) for error in errors))


def _by_source(documents: Sequence[Document]) -> list[Document]:
    """With all translations of a source together, so that they mostly share a chunk, which holds the source once."""
    groups = grouped(documents, lambda each: (each.direction, each.doc))
    return [document for group in groups.values() for document in group]


def _review_key(run: Run) -> str:
    """Not from the weights or the verdicts: decisions should outlive a new report and a resumed run."""
    identity = [list(run.judges), [document.id for document in run.documents], run.documents[0].source]
    return hashlib.sha256(to_json(identity)).hexdigest()[:_KEY_CHARACTERS]


def _right_to_left_languages(documents: Sequence[Document]) -> list[str]:
    tags = {each.source_lang for each in documents} | {each.target_lang for each in documents}
    return sorted(tag for tag in tags if languages.script(tag) in _RIGHT_TO_LEFT_SCRIPTS)
