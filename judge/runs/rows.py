"""The rows of `documents.jsonl` and `windows.jsonl`."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Ignored, Link, Segment, Span, Term, Window
from judge.mqm import Failed, Judged, MqmError, Pending, Verdict

ERROR_FIELDS = [field.name for field in fields(MqmError)]
# Thousands of windows show the same term.
_shared_term = lru_cache(2**16)(Term)


class DocumentRow(TypedDict):
    id: str
    system: str
    mode: str
    direction: str
    doc: str
    source_lang: str
    target_lang: str
    source: str
    translation: str
    segments: tuple[Segment, ...]
    segments_lack_details: bool
    domain: str
    skipped_rows: int
    file: str
    markdown: NotRequired[bool]
    ignored: NotRequired[tuple[Ignored, ...]]
    reference_terms: NotRequired[tuple[tuple[str, int, int], ...]]
    sentences: list[Span]
    """Where each aligned sentence of prose ends, in the source and in the translation."""


class _TermEntry(TypedDict):
    approved: tuple[str, ...]
    forbidden: NotRequired[tuple[str, ...]]
    deprecated: NotRequired[tuple[str, ...]]
    do_not_translate: NotRequired[bool]
    note: NotRequired[str]


class WindowRow(TypedDict):
    judge: str
    document: str
    window: int
    target: Span
    source: Span
    gap: bool
    terms: dict[str, tuple[str, ...] | _TermEntry]
    context: Link | None
    status: Literal["ok", "failed", "pending"]
    reason: str | None
    errors: tuple[MqmError, ...] | None
    quality_score: int | None
    reply: str | None
    samples: NotRequired[tuple[Judged, ...]]
    kept: NotRequired[bool]
    sentences: NotRequired[list[Span]]
    """Joined runs may have aligned one document differently, and a judge's error ids rest on its own sentences."""


DOCUMENT_ROW = TypeAdapter(DocumentRow)
WINDOW_ROW = TypeAdapter(WindowRow)
_SEGMENTS = TypeAdapter(tuple[Segment, ...])


def error_row(error: MqmError) -> dict[str, Any]:
    return {name: getattr(error, name) for name in ERROR_FIELDS}


def document_rows(assessments: Sequence[Assessment]) -> Iterator[dict[str, Any]]:
    names = [name for name in DocumentRow.__annotations__ if name != "sentences"]
    for assessment in _first_on_each_document(assessments).values():
        row = {name: getattr(assessment.document, name) for name in names}
        row = {name: value for name, value in row.items() if value or name in DocumentRow.__required_keys__}
        # What a file does not say of a segment is left out.
        row["segments"] = _SEGMENTS.dump_python(assessment.document.segments, exclude_defaults=True)
        yield row | {"sentences": _sentence_ends(assessment)}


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


def sentences_of(ends: Sequence[Span]) -> tuple[Link, ...]:
    return tuple(Link((start[0], end[0]), (start[1], end[1])) for start, end in pairwise([(0, 0), *ends]))


def document_of(row: DocumentRow) -> Document:
    own: dict[str, Any] = {name: value for name, value in row.items() if name not in ("id", "direction", "sentences")}
    return Document(**own, exact_direction="_" in row["direction"])


def judgement_of(row: WindowRow) -> Judgement:
    terms = tuple(_term_of(source, entry) for source, entry in row["terms"].items())
    window = Window(row["window"], row["target"], row["source"], terms, row["gap"])
    return Judgement(window, _verdict_of(row), row["context"], row.get("kept", False))


def _verdict_of(row: WindowRow) -> Verdict:
    if row["status"] == "failed":
        return Failed(row["reason"] or "failed", row["reply"])
    if row["status"] == "pending":
        return Pending(row["reason"] or Pending().reason)
    if row["errors"] is None:
        raise ValueError("a judged window has no list of errors")
    return Judged(row["errors"], row["quality_score"], row["reply"], row.get("samples", ()))


def _term_of(source: str, entry: tuple[str, ...] | _TermEntry) -> Term:
    if isinstance(entry, tuple):
        return _shared_term(source, entry)
    unwanted = entry.get("forbidden", ()), entry.get("deprecated", ())
    return _shared_term(
        source, entry["approved"], *unwanted, entry.get("do_not_translate", False), entry.get("note", "")
    )
