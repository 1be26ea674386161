"""Run folders and review files of format 1, read as format 2.

The files themselves change only when the folder is next written, so one that may not be written opens too.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from judge.assessments import Assessment
from judge.passages import aligned_sentences

FORMAT = 2
Row = dict[str, Any]
_POSITION_ID = re.compile(r"\d+\.\d+\.[0-9a-f]{6}")
_PLAIN_SEGMENT_FIELDS = {"id", "source", "target"}
# The source of the template of `segment` changed while its prompts did not. It used to be patched for a method file's
# suggestions, which the signature names anyway.
_NEW_FINGERPRINTS = dict.fromkeys(("06822b48", "baba9143"), "4ec1716b")


@dataclass(frozen=True, slots=True)
class Migration:
    """From one format to the next: a step for each kind of record, as JSON gives it, and one for what is built."""

    description: Callable[[Row], Row]
    document: Callable[[Row], Row]
    window: Callable[[Row], Row]
    assessments: Callable[[Sequence[Assessment]], Sequence[Assessment]]


def migrations_from(format: int) -> Sequence[Migration]:
    return _MIGRATIONS[format - 1 :]


def _description(content: Row) -> Row:
    judges = {name: _judge(name, record) for name, record in content.get("judges", {}).items()}
    return {"settings": {}, "earlier_spending": {}, "date": None, "folder_id": None} | content | {"judges": judges}


def _judge(name: str, record: Row) -> Row:
    """The first release did not record what its cached replies had cost."""
    was_cached = record.get("usage", {}).get("from_cache")
    signature = record.get("method", f"judge:{name}")
    for old, new in _NEW_FINGERPRINTS.items():
        signature = signature.replace(f"|prompt:{old}|", f"|prompt:{new}|")
    return {"reused": None if was_cached else 0.0} | record | {"method": signature}


def _document(row: Row) -> Row:
    """The first release kept nothing of a segment but its text."""
    segments = row.get("segments", [])
    languages = {"source_lang": row["direction"][:2], "target_lang": row["direction"][2:]}
    defaults = {"segments": [], "sentences": [], "domain": "", "skipped_rows": 0, "file": ""}
    lack_details = bool(segments) and all(segment.keys() <= _PLAIN_SEGMENT_FIELDS for segment in segments)
    return languages | defaults | row | {"segments_lack_details": lack_details}


def _window(row: Row) -> Row:
    start, end = row["target"]
    defaults = dict.fromkeys(("context", "reason", "errors", "quality_score", "reply"))
    return defaults | {"gap": start == end, "terms": {}} | row


def _with_sentences(assessments: Sequence[Assessment]) -> Sequence[Assessment]:
    """The first release did not store how prose was aligned."""
    lacking = {each.document for each in assessments if not (each.document.segments or each.sentences)}
    if not lacking:
        return assessments
    # Imported here, as opening a newer run should not wait for numpy.
    from judge.windows.alignment import align

    sentences = {document: aligned_sentences(document, align(document, "simplemma").links) for document in lacking}
    return [replace(each, sentences=each.sentences or sentences.get(each.document, ())) for each in assessments]


_MIGRATIONS = (Migration(_description, _document, _window, _with_sentences),)


def rename_errors(content: object, assessments: Sequence[Assessment]) -> None:
    """In a review or an audit as JSON gives it, replace the ids by which the first release named errors."""
    namings = list(_namings(content))
    wanted = {about for record, field, about in namings if _POSITION_ID.fullmatch(record[field])}
    new_ids = {}
    for assessment in assessments:
        about = assessment.judge, assessment.document.id
        if about in wanted:
            new_ids[about] = dict(zip(_position_ids(assessment), assessment.error_ids, strict=True))
    for record, field, about in namings:
        record[field] = new_ids.get(about, {}).get(record[field], record[field])


def _namings(content: object, judge: str = "", document: str = "") -> Iterator[tuple[Row, str, tuple[str, str]]]:
    """Each record that names an error, with the field that does so, and the error's judge and document."""
    if isinstance(content, list):
        for item in content:
            yield from _namings(item, judge, document)
    elif isinstance(content, dict):
        judge, document = str(content.get("judge", judge)), str(content.get("document", document))
        for field, value in content.items():
            if field in ("error", "id") and isinstance(value, str):
                yield content, field, (judge, document)
            else:
                yield from _namings(value, judge, document)


def _position_ids(assessment: Assessment) -> Iterator[str]:
    """`WINDOW.POSITION.DIGEST`."""
    for judgement in assessment.judgements:
        for position, error in enumerate(judgement.errors):
            content = f"{error.start} {error.span} {error.type} {error.severity} {error.explanation}"
            digest = hashlib.blake2s(content.encode(errors="surrogatepass"), digest_size=3).hexdigest()
            yield f"{judgement.window.index}.{position}.{digest}"
