"""Run folders and review files of format 1, read as format 2.

The files themselves change only when the folder is next written, so one that may not be written opens too.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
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


def description(content: Row) -> Row:
    if content["format"] > 1:
        return content
    judges = {name: _judge(name, record) for name, record in content.get("judges", {}).items()}
    return {"settings": {}, "earlier_spending": {}, "date": None, "folder_id": None} | content | {"judges": judges}


def _judge(name: str, record: Row) -> Row:
    """The first release did not record what its cached replies had cost."""
    was_cached = record.get("usage", {}).get("from_cache")
    signature = record.get("method", f"judge:{name}")
    for old, new in _NEW_FINGERPRINTS.items():
        signature = signature.replace(f"|prompt:{old}|", f"|prompt:{new}|")
    return {"reused": None if was_cached else 0.0} | record | {"method": signature}


def document(row: Row, format: int) -> Row:
    """The first release kept nothing of a segment but its text."""
    if format > 1:
        return row
    segments = row.get("segments", [])
    defaults = {"source_lang": row["direction"][:2], "target_lang": row["direction"][2:], "sentences": []}
    lack_details = bool(segments) and all(segment.keys() <= _PLAIN_SEGMENT_FIELDS for segment in segments)
    return defaults | row | {"segments_lack_details": lack_details}


def window(row: Row, format: int) -> Row:
    return row if format > 1 else {"gap": row["target"][0] == row["target"][1]} | row


def with_sentences(assessments: Sequence[Assessment], format: int) -> Sequence[Assessment]:
    """The first release did not store how prose was aligned."""
    lacking = {each.document for each in assessments if not (each.document.segments or each.sentences)}
    if format > 1 or not lacking:
        return assessments
    # Imported here, as opening a newer run should not wait for numpy.
    from judge.windows.alignment import align

    sentences = {document: aligned_sentences(document, align(document, "simplemma").links) for document in lacking}
    return [replace(each, sentences=each.sentences or sentences.get(each.document, ())) for each in assessments]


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
