"""The rows of `documents.jsonl` and `windows.jsonl`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

from pydantic import TypeAdapter

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Link, Segment, Span, Term, Window
from judge.mqm import Failed, Judged, MqmError, Pending, Verdict

ERROR_FIELDS = [field.name for field in fields(MqmError)]
_DOCUMENT_FIELDS = (
    "id system mode direction doc source_lang target_lang source translation segments_lack_details domain skipped_rows "
    "file markdown reference_terms ignored"
).split()
# Thousands of windows show the same term.
_shared_term = lru_cache(2**16)(Term)


@dataclass(frozen=True, slots=True)
class _TermEntry:
    approved: tuple[str, ...]
    forbidden: tuple[str, ...] = ()
    deprecated: tuple[str, ...] = ()
    do_not_translate: bool = False
    note: str = ""

    def term(self, source: str) -> Term:
        return _shared_term(source, self.approved, self.forbidden, self.deprecated, self.do_not_translate, self.note)


@dataclass(slots=True)
class WindowRow:
    judge: str
    document: str
    window: int
    target: Span
    source: Span
    gap: bool
    status: Literal["ok", "failed", "pending"]
    terms: dict[str, tuple[str, ...] | _TermEntry] = field(default_factory=dict)
    context: Link | None = None
    reason: str | None = None
    errors: tuple[MqmError, ...] | None = None
    quality_score: int | None = None
    reply: str | None = None
    samples: tuple[Judged, ...] = ()
    kept: bool = False
    sentences: list[Span] | None = None
    """Joined runs may have aligned one document differently, and a judge's error ids rest on its own sentences."""

    def judgement(self) -> Judgement:
        terms = (
            _shared_term(name, each) if isinstance(each, tuple) else each.term(name)
            for name, each in self.terms.items()
        )
        window = Window(self.window, self.target, self.source, tuple(terms), self.gap)
        return Judgement(window, self._verdict(), self.context, self.kept)

    def _verdict(self) -> Verdict:
        if self.status == "failed":
            return Failed(self.reason or "failed", self.reply)
        if self.status == "pending":
            return Pending(self.reason or Pending().reason)
        if self.errors is None:
            raise ValueError("a judged window has no list of errors")
        return Judged(self.errors, self.quality_score, self.reply, self.samples)


WINDOW_ROW = TypeAdapter(WindowRow)
_DOCUMENT = TypeAdapter(Document)
_SEGMENTS = TypeAdapter(tuple[Segment, ...])
_ENDS = TypeAdapter(list[Span])


def error_row(error: MqmError) -> dict[str, Any]:
    return {name: getattr(error, name) for name in ERROR_FIELDS}


def document_rows(assessments: Sequence[Assessment]) -> Iterator[dict[str, Any]]:
    for assessment in _first_on_each_document(assessments).values():
        row = {name: getattr(assessment.document, name) for name in _DOCUMENT_FIELDS}
        # What a file does not say of a segment is left out.
        row["segments"] = _SEGMENTS.dump_python(assessment.document.segments, exclude_defaults=True)
        yield row | {"sentences": _sentence_ends(assessment)}


def document_of(row: dict[str, Any]) -> Document:
    return _DOCUMENT.validate_python(row | {"exact_direction": "_" in row["direction"]})


def window_rows(assessments: Sequence[Assessment]) -> Iterator[dict[str, Any]]:
    firsts = _first_on_each_document(assessments)
    for assessment in assessments:
        ids = iter(assessment.error_ids)
        rows = [_window_row(assessment, judgement, ids) for judgement in assessment.judgements]
        if assessment.sentences != firsts[assessment.document.id].sentences:
            rows[0]["sentences"] = _sentence_ends(assessment)
        yield from rows


def _first_on_each_document(assessments: Sequence[Assessment]) -> dict[str, Assessment]:
    firsts: dict[str, Assessment] = {}
    for assessment in assessments:
        firsts.setdefault(assessment.document.id, assessment)
    return firsts


def _sentence_ends(assessment: Assessment) -> list[Span]:
    return [(each.source[1], each.target[1]) for each in assessment.sentences]


def _window_row(assessment: Assessment, judgement: Judgement, ids: Iterator[str]) -> dict[str, Any]:
    window, verdict = judgement.window, judgement.verdict
    row: dict[str, Any] = {
        "judge": assessment.judge,
        "document": assessment.document.id,
        "window": window.index,
        "target": window.target,
        "source": window.source,
        "gap": window.gap,
        "terms": {term.source: term.describe() for term in window.terms},
        "context": judgement.context,
        "status": "ok" if isinstance(verdict, Judged) else "failed" if isinstance(verdict, Failed) else "pending",
        "reason": None if isinstance(verdict, Judged) else verdict.reason,
        "errors": None,
        "quality_score": None,
        "reply": None if isinstance(verdict, Pending) else verdict.reply,
    }
    if isinstance(verdict, Judged):
        row["errors"] = [_stored_error(error, next(ids)) for error in verdict.errors]
        row["quality_score"] = verdict.quality_score
        if verdict.samples:
            row["samples"] = verdict.samples
    if judgement.kept:
        row["kept"] = True
    return row


def _stored_error(error: MqmError, id: str) -> dict[str, Any]:
    lacking = [name for name in ("suggestion", "check") if getattr(error, name) is None]
    return {name: getattr(error, name) for name in ERROR_FIELDS if name not in lacking} | {"id": id}


def sentences_of(ends: object) -> tuple[Link, ...]:
    """From where each aligned sentence of prose ends, in the source and in the translation."""
    corners = pairwise([(0, 0), *_ENDS.validate_python(ends)])
    return tuple(Link((start[0], end[0]), (start[1], end[1])) for start, end in corners)
