"""Records to and from the rows of a run folder, format 1."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Link, Segment, Term, Window
from judge.messages import Ends, PluralForm
from judge.mqm import Failed, Judged, MqmError, Pending, Verdict
from judge.runs.error_ids import error_ids

Row = dict[str, Any]

_shared_term = lru_cache(2**16)(Term)
_ERRORS = TypeAdapter(tuple[MqmError, ...])
_PLAIN_SEGMENT_FIELDS = ("key", "note", "max_length", "line", "state", "defect")
ERROR_FIELDS = [field.name for field in fields(MqmError)]


def error_row(error: MqmError) -> Row:
    return {name: getattr(error, name) for name in ERROR_FIELDS}


def document_rows(assessments: Sequence[Assessment]) -> Iterator[Row]:
    for assessment in _first_on_each_document(assessments).values():
        sentences = {"sentences": _sentence_ends(assessment.sentences)} if assessment.sentences else {}
        yield _document_row(assessment.document) | sentences


def window_rows(assessments: Sequence[Assessment]) -> Iterator[Row]:
    firsts = _first_on_each_document(assessments)
    for assessment in assessments:
        rows = [_window_row(assessment.judge, assessment.document, each) for each in assessment.judgements]
        errors = (error for row in rows for error in row["errors"] or ())
        for error, id in zip(errors, error_ids(assessment), strict=True):
            error["id"] = id
        # Joined runs may have aligned one document differently, and each judge's error ids rest on its own sentences.
        if assessment.sentences != firsts[assessment.document.id].sentences:
            rows[0]["sentences"] = _sentence_ends(assessment.sentences)
        yield from rows


def _first_on_each_document(assessments: Sequence[Assessment]) -> dict[str, Assessment]:
    firsts: dict[str, Assessment] = {}
    for assessment in assessments:
        firsts.setdefault(assessment.document.id, assessment)
    return firsts


def _sentence_ends(sentences: Sequence[Link]) -> list[tuple[int, int]]:
    return [(each.source[1], each.target[1]) for each in sentences]


def sentences_of(row: Row) -> tuple[Link, ...]:
    ends = [(0, 0), *map(_span, row.get("sentences", ()))]
    return tuple(Link((start[0], end[0]), (start[1], end[1])) for start, end in pairwise(ends))


def _segment_row(segment: Segment) -> Row:
    """What a file does not say is left out."""
    row: Row = {"id": segment.id, "source": segment.source, "target": segment.target}
    if segment.source_tags or segment.target_tags:
        row |= {"source_tags": segment.source_tags, "target_tags": segment.target_tags}
    row |= {name: value for name in _PLAIN_SEGMENT_FIELDS if (value := getattr(segment, name))}
    if segment.formats:
        row["formats"] = segment.formats
    if segment.plural:
        row["plural"] = asdict(segment.plural)
    if segment.ends:
        row["ends"] = asdict(segment.ends)
    return row


def _segment_of(row: Row) -> Segment:
    return Segment(
        row["id"],
        _span(row["source"]),
        _span(row["target"]),
        tuple(row.get("source_tags", ())),
        tuple(row.get("target_tags", ())),
        formats=tuple(row.get("formats", ())),
        plural=PluralForm(**row["plural"]) if "plural" in row else None,
        ends=Ends(**row["ends"]) if "ends" in row else None,
        **{name: row[name] for name in _PLAIN_SEGMENT_FIELDS if name in row},
    )


def _document_row(document: Document) -> Row:
    names = ("id", "system", "mode", "direction", "doc", "source_lang", "target_lang", "source", "translation")
    segments = [_segment_row(each) for each in document.segments]
    added = {"domain": document.domain, "skipped_rows": document.skipped_rows, "file": document.file}
    return {name: getattr(document, name) for name in names} | {"segments": segments} | added


def document_of(row: Row) -> Document:
    return Document(
        source=row["source"],
        translation=row["translation"],
        source_lang=row.get("source_lang") or row["direction"][:2],
        target_lang=row.get("target_lang") or row["direction"][2:],
        system=row["system"],
        mode=row["mode"],
        doc=row["doc"],
        domain=row.get("domain") or "",
        skipped_rows=int(row.get("skipped_rows") or 0),
        file=row.get("file") or "",
        exact_direction="_" in row["direction"],
        segments=tuple(map(_segment_of, row.get("segments", ()))),
    )


def _window_row(judge: str, document: Document, judgement: Judgement) -> Row:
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
    if judgement.kept:
        row["kept"] = True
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
    for error in errors:
        for name in ("suggestion", "check"):
            if error[name] is None:
                del error[name]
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
    excerpt = Link(_span(context["source"]), _span(context["target"])) if context else None
    return Judgement(window, verdict, excerpt, bool(row.get("kept")))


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
