"""A Pearmut campaign in which people start from the judge's spans."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from judge import escaping
from judge.exports.reviewed_passages import PassageError, reviewed_documents, system_name, wmt_names
from judge.mqm import SEVERITIES
from judge.runs.run import Run

# Pearmut shows these tags as HTML. A word joiner after the `<` keeps them text.
_START_OF_LIVE_TAG = re.compile(r"<(?=/?(?:br|strong|b|i|p|em|h[123])>|audio |video |img |iframe )")
_WORD_JOINER = "\u2060"
# Pearmut puts the names of categories and types into HTML as they are.
_UNSAFE_IN_NAME = re.compile(r"[^\w -]")
_BYTES_IN_UTF16_UNIT = 2


def write(run: Run, path: Path) -> None:
    """One task for each judge."""
    # The categories and types that a rater can choose. Each list starts with the empty choice.
    menu: dict[str, list[str]] = {"": []}
    for category, types in run.typology.types.items():
        for type in ("", *types):
            _offered(category, type, menu)
    tasks: dict[str, list[list[dict[str, Any]]]] = defaultdict(list)
    for reviewed in reviewed_documents(run):
        # The name lands in an HTML attribute, and must not be a number.
        name = escaping.file_name(system_name(reviewed.document))
        model = f"system-{name}" if name.isdigit() else name
        items = []
        for passage in reviewed.passages:
            texts = {"src": _as_text(passage.source), "tgt": {model: _as_text(passage.target)}}
            spans = {"error_spans": {model: [_error_span(each, passage.target, menu) for each in passage.standing]}}
            found = {"instructions": "The judge did not judge this."} if passage.why_unjudged else spans
            items.append({"item_id": f"{reviewed.name}#{passage.id}", **texts, **found})
        tasks[reviewed.judge].append(items)
    campaign = {
        "campaign_id": f"judge-{escaping.file_name(path.stem)}",
        "info": {
            "assignment": "task-based",
            "protocol": "MQM",
            "shuffle": False,
            "mqm_categories": menu,
            "mqm_severities": [severity.title() for severity in SEVERITIES],
        },
        "data": list(tasks.values()),
    }
    path.write_text(json.dumps(campaign, indent=1) + "\n")


def _offered(category: str, type: str, menu: dict[str, list[str]]) -> str:
    """`Accuracy/Mistranslation`, which is added to the menu if that lacks it."""
    category, type = (_UNSAFE_IN_NAME.sub("", name) for name in wmt_names(category, type))
    if type not in menu.setdefault(category, []):
        menu[category].append(type)
    return f"{category}/{type}"


def _error_span(placed: PassageError, translation: str, menu: dict[str, list[str]]) -> dict[str, Any]:
    # The position after the text is Pearmut's [missing] token.
    start, end = placed.target or (len(translation), len(translation))
    first_unit = _offset(translation, start)
    last_unit = max(first_unit, _offset(translation, end) - 1)
    return {
        "start_i": first_unit,
        "end_i": last_unit,
        "severity": placed.error.severity,
        "category": _offered(placed.error.category, placed.error.type, menu),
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
