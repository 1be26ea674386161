"""A window's segments as a prompt shows them, with what their file says of them."""

import json
import re

from judge.documents import Document, Segment, Window
from judge.methods.templates import escape_tags
from judge.segments import segments_in

_OWN_TAG = re.compile(r"<(?=\s*+/?\s*+segments\b)", re.IGNORECASE)


def segment_details(document: Document, window: Window) -> str:
    """A line of JSON for each. Empty for prose."""
    lines = []
    for segment in segments_in(document, window):
        texts = {
            "source": document.source[slice(*segment.source)],
            "translation": document.translation[slice(*segment.target)],
        }
        lines.append(json.dumps({"id": segment.id, **texts, **facts_of(segment)}, ensure_ascii=False))
    # JSON's own escape, so that the text cannot close the tag that holds it.
    return escape_tags(_OWN_TAG.sub(r"\\u003c", "\n".join(lines)))


def facts_of(segment: Segment) -> dict[str, object]:
    """Only those that it has. Where one side has tags, that the other has none is a fact too."""
    facts: dict[str, object] = {
        "key": segment.key,
        "note": segment.note,
        "max_length": segment.max_length,
        "plural_form": segment.plural and segment.plural.form,
    }
    facts = {name: value for name, value in facts.items() if value}
    if segment.source_tags or segment.target_tags:
        facts |= {"source_tags": segment.source_tags, "translation_tags": segment.target_tags}
    return facts
