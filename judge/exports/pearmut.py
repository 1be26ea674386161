"""A Pearmut campaign in which people start from the judge's spans."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from judge import escaping
from judge.documents import Document
from judge.exports.reviewed_passages import (
    PassageError,
    ReviewedPassage,
    distinct_doc_names,
    passages,
    system_name,
    wmt_category,
    wmt_type,
)
from judge.mqm import SEVERITIES, MqmError, Typology
from judge.runs.run import Run

# Pearmut shows these tags as HTML. A word joiner after the `<` keeps them text.
_START_OF_LIVE_TAG = re.compile(r"<(?=/?(?:br|strong|b|i|p|em|h[123])>|audio |video |img |iframe )")
_WORD_JOINER = "\u2060"
# Pearmut puts the names of categories and types into HTML as they are.
_UNSAFE_IN_NAME = re.compile(r"[^\w -]")
_BYTES_IN_UTF16_UNIT = 2


class _CategoryMenu:
    """The categories and types that a rater can choose. Each list starts with the empty choice."""

    def __init__(self, typology: Typology) -> None:
        self.choices: dict[str, list[str]] = {"": []}
        for category, types in typology.types.items():
            for type in ("", *types):
                self._offer(category, type)

    def label_of(self, error: MqmError) -> str:
        """`Accuracy/Mistranslation`. A type that the menu lacks is added to it."""
        return self._offer(error.category, error.type)

    def _offer(self, category: str, type: str) -> str:
        category_name = _UNSAFE_IN_NAME.sub("", wmt_category(category))
        type_name = _UNSAFE_IN_NAME.sub("", wmt_type(type))
        types = self.choices.setdefault(category_name, [])
        if type_name not in types:
            types.append(type_name)
        return f"{category_name}/{type_name}"


def write(run: Run, path: Path) -> None:
    """One task for each judge."""
    menu = _CategoryMenu(run.typology)
    doc_names = distinct_doc_names(run.documents)
    tasks: dict[str, list[list[dict[str, Any]]]] = defaultdict(list)
    for assessment in run.assessments:
        model = _model_name(assessment.document)
        doc = doc_names[assessment.document.id]
        items = [_item(passage, model, doc, menu) for passage in passages(run, assessment)]
        tasks[assessment.judge].append(items)
    campaign = {
        "campaign_id": f"judge-{escaping.file_name(path.stem)}",
        "info": {
            "assignment": "task-based",
            "protocol": "MQM",
            "shuffle": False,
            "mqm_categories": menu.choices,
            "mqm_severities": [severity.title() for severity in SEVERITIES],
        },
        "data": list(tasks.values()),
    }
    path.write_text(json.dumps(campaign, indent=1) + "\n")


def _model_name(document: Document) -> str:
    """The name lands in an HTML attribute, and must not be a number."""
    name = escaping.file_name(system_name(document))
    return f"system-{name}" if name.isdigit() else name


def _item(passage: ReviewedPassage, model: str, doc: str, menu: _CategoryMenu) -> dict[str, Any]:
    item: dict[str, Any] = {
        "item_id": f"{doc}#{passage.id}",
        "src": _as_text(passage.source),
        "tgt": {model: _as_text(passage.target)},
    }
    if passage.why_unjudged:
        item["instructions"] = "The judge did not judge this."
    else:
        item["error_spans"] = {model: [_error_span(placed, passage.target, menu) for placed in passage.standing]}
    return item


def _error_span(placed: PassageError, translation: str, menu: _CategoryMenu) -> dict[str, Any]:
    # The position after the text is Pearmut's [missing] token.
    start, end = placed.target or (len(translation), len(translation))
    first_unit = _offset(translation, start)
    last_unit = max(first_unit, _offset(translation, end) - 1)
    return {
        "start_i": first_unit,
        "end_i": last_unit,
        "severity": placed.error.severity,
        "category": menu.label_of(placed.error),
        "id": placed.id,
        **({} if placed.error.suggestion is None else {"suggestion": placed.error.suggestion}),
    }


def _as_text(text: str) -> str:
    return _START_OF_LIVE_TAG.sub("<" + _WORD_JOINER, text)


def _offset(text: str, position: int) -> int:
    """Where a character of the text is in `_as_text(text)`, in the UTF-16 units that Pearmut counts."""
    units = len(text[:position].encode("utf-16-le")) // _BYTES_IN_UTF16_UNIT
    joiners = [tag for tag in _START_OF_LIVE_TAG.finditer(text) if tag.start() < position]
    return units + len(joiners)
