"""Records to and from the rows of a run folder, format 1."""

from dataclasses import fields
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter

from judge.assessments import Judgement
from judge.documents import Document, Link, Segment, Term, Window
from judge.mqm import Failed, Judged, MqmError, Pending, Verdict

Row = dict[str, Any]

_shared_term = lru_cache(2**16)(Term)
_ERRORS = TypeAdapter(tuple[MqmError, ...])
ERROR_FIELDS = [field.name for field in fields(MqmError)]


def error_row(error: MqmError) -> Row:
    return {name: getattr(error, name) for name in ERROR_FIELDS}


def document_row(document: Document) -> Row:
    names = ("id", "system", "mode", "direction", "doc", "source_lang", "target_lang", "source", "translation")
    segments = [{"id": each.id, "source": each.source, "target": each.target} for each in document.segments]
    return {name: getattr(document, name) for name in names} | {"segments": segments}


def document_of(row: Row) -> Document:
    return Document(
        source=row["source"],
        translation=row["translation"],
        source_lang=row.get("source_lang") or row["direction"][:2],
        target_lang=row.get("target_lang") or row["direction"][2:],
        system=row["system"],
        mode=row["mode"],
        doc=row["doc"],
        exact_direction="_" in row["direction"],
        segments=tuple(Segment(s["id"], _span(s["source"]), _span(s["target"])) for s in row.get("segments", ())),
    )


def window_row(judge: str, document: Document, judgement: Judgement) -> Row:
    window, verdict, context = judgement.window, judgement.verdict, judgement.context
    row: Row = {
        "judge": judge,
        "document": document.id,
        "window": window.index,
        "target": window.target,
        "source": window.source,
        "gap": window.gap,
        "terms": {term.source: term.describe() for term in window.terms},
        "context": context and {"source": context.source, "target": context.target},
    }
    match verdict:
        case Judged():
            row |= {"status": "ok", "reason": None, **_sample_row(verdict)}
            if verdict.samples:
                row["samples"] = [_sample_row(sample) for sample in verdict.samples]
        case Failed():
            row |= {"status": "failed", "reason": verdict.reason, "errors": None, "quality_score": None}
            row["reply"] = verdict.reply
        case Pending():
            row |= {"status": "pending", "reason": verdict.reason, "errors": None, "quality_score": None, "reply": None}
    return row


def _sample_row(sample: Judged) -> Row:
    errors = [error_row(error) for error in sample.errors]
    return {"errors": errors, "quality_score": sample.quality_score, "reply": sample.reply}


def judgement_of(row: Row) -> Judgement:
    verdict: Verdict
    match row["status"]:
        case "ok":
            verdict = _sample_of(row, tuple(map(_sample_of, row.get("samples", ()))))
        case "failed":
            verdict = Failed(row.get("reason") or "failed", row.get("reply"))
        case "pending":
            verdict = Pending(row.get("reason") or Pending().reason)
        case other:
            raise ValueError(f"unknown status {other!r}")
    target, context = _span(row["target"]), row.get("context")
    terms = tuple(_term_of(source, entry) for source, entry in (row.get("terms") or {}).items())
    window = Window(int(row["window"]), target, _span(row["source"]), terms, row.get("gap", target[0] == target[1]))
    return Judgement(window, verdict, Link(_span(context["source"]), _span(context["target"])) if context else None)


def _sample_of(row: Row, samples: tuple[Judged, ...] = ()) -> Judged:
    return Judged(_ERRORS.validate_python(row["errors"]), row.get("quality_score"), row.get("reply"), samples)


def _term_of(source: str, entry: Any) -> Term:
    if not isinstance(entry, dict):
        return _shared_term(source, tuple(entry))
    approved, forbidden, deprecated = (tuple(entry.get(name, ())) for name in ("approved", "forbidden", "deprecated"))
    return _shared_term(
        source, approved, forbidden, deprecated, entry.get("do_not_translate", False), entry.get("note", "")
    )


def _span(pair: Any) -> tuple[int, int]:
    start, end = pair
    return int(start), int(end)
