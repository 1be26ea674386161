"""The records that the page's script reads.

A large run has a hundred thousand of them, and their keys would outweigh their values. So they are named tuples, which
JSON holds as arrays, and the index names their fields once. `page/model/data.js` reads them by those names.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from judge.documents import Span

Tally = list[tuple[int, float]]
"""Kinds of error, as places in the index's list, each with how much of it counts."""


class PageKind(NamedTuple):
    """All that a scorecard knows of an error."""

    category: str
    type: str
    severity: str
    waived: bool


class PageCard(NamedTuple):
    """A scorecard without its errors, which the page counts itself as decisions change them."""

    judge: str
    system: str
    mode: str
    pair: str
    unit: str
    length: int
    unjudged: int


class PageScore(NamedTuple):
    """One judge on one document, before review. With `compared`, it is part of its system's mean."""

    card: int
    mqm: float | None
    unjudged: int
    errors: int
    tally: Tally
    compared: bool


class PageEntry(NamedTuple):
    """A document in the index. A browser's decisions hold only for the `fingerprint` that they were made on."""

    system: str
    mode: str
    direction: str
    doc: str
    file: str
    source_lang: str
    target_lang: str
    fingerprint: str
    chunk: int
    place_in_chunk: int
    scores: list[PageScore]


class PagePlace(NamedTuple):
    """A system in a ranking, before review. All but its name is None if it has no score."""

    system: str
    rank: int | None = None
    documents: int | None = None
    mqm: float | None = None
    low: float | None = None
    high: float | None = None
    minor: float | None = None
    major: float | None = None
    critical: float | None = None
    gaps: float | None = None
    verified: float | None = None
    spread: float | None = None
    quality: float | None = None


class PageRanking(NamedTuple):
    """The places' `low` and `high` bound its `measure`."""

    judge: str
    mode: str
    mode_name: str
    places: list[PagePlace]
    measure: str


class PageChange(NamedTuple):
    change: str
    judge: str
    document: str
    id: str
    where: str
    severity: str
    type: str
    span: str
    explanation: str
    rejected: bool
    source: str
    translation: str
    now: str | None


class PageTerm(NamedTuple):
    source: str
    approved: Sequence[str]
    avoided: Sequence[str]
    note: str


class PageSegment(NamedTuple):
    id: str
    source: Span
    target: Span


class PagePassage(NamedTuple):
    source: Span
    target: Span


class PageWindow(NamedTuple):
    """`terms` are places in the chunk's list. With `excerpt`, the judge saw only a part of the document."""

    source: Span
    target: Span
    gap: bool
    why_unjudged: str | None
    terms: list[int]
    excerpt: bool
    kept: bool
    sample_tally: Tally | None
    """With repeats: what counts until one of the window's merged errors is decided."""


class PageError(NamedTuple):
    """`span` is given only where the offsets cannot give it."""

    id: str
    window: int
    start: int | None
    end: int | None
    span: str | None
    severity: str
    category: str
    type: str
    explanation: str
    suggestion: str | None
    doubt: str | None
    share: float
    waived: bool
    segment: str | None
    source_start: int | None
    source_end: int | None
    change: str | None
    raised_again: bool


class PageAssessment(NamedTuple):
    """`passages` are the sentences of prose. A segmented document has none."""

    judge: str
    windows: list[PageWindow]
    errors: list[PageError]
    passages: list[PagePassage]


class PageDocument(NamedTuple):
    """`source` is a place in the chunk's list."""

    source: int
    translation: str
    segments: list[PageSegment]
    assessments: list[PageAssessment]


_RECORDS: dict[str, Any] = {
    "kind": PageKind,
    "card": PageCard,
    "score": PageScore,
    "entry": PageEntry,
    "place": PagePlace,
    "ranking": PageRanking,
    "change": PageChange,
    "term": PageTerm,
    "segment": PageSegment,
    "passage": PagePassage,
    "window": PageWindow,
    "error": PageError,
    "assessment": PageAssessment,
    "document": PageDocument,
}
FIELDS = {name: list(record.__annotations__) for name, record in _RECORDS.items()}
