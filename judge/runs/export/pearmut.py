"""A Pearmut campaign in which people start from the judge's spans."""

import json
import re
from pathlib import Path
from typing import Any

from judge import escaping
from judge.mqm import SEVERITIES, TYPES
from judge.runs.export.passages import Passage, passages
from judge.runs.export.wmt import category_name, system_name
from judge.runs.run import Run
from judge.runs.writing import write_file

# Pearmut shows these as HTML. A word joiner after the `<` keeps them text.
_LIVE = re.compile(r"<(?=/?(?:br|strong|b|i|p|em|h[123])>|audio |video |img |iframe )")


def _inert(text: str) -> str:
    return _LIVE.sub("<\u2060", text)


def _offset(text: str, position: int) -> int:
    """Pearmut counts UTF-16 units."""
    joiners = sum(found.start() < position for found in _LIVE.finditer(text))
    return len(text[:position].encode("utf-16-le")) // 2 + joiners


def _item(passage: Passage, model: str, place: str, categories: dict[str, list[str]]) -> dict[str, Any]:
    spans = []
    for each in passage.standing:
        # Ends are inclusive, and the position after the text is Pearmut's [missing] token.
        start, end = (_offset(passage.target, edge) for edge in each.target or (len(passage.target),) * 2)
        category = re.sub(r"[^\w /-]", "", category_name(each.error))
        group, _, type = category.partition("/")
        if type not in categories[group]:
            categories[group].append(type)
        spans.append(
            {"start_i": start, "end_i": max(start, end - 1), "severity": each.error.severity, "category": category}
        )
    item = {"item_id": f"{place}#{passage.id}", "src": _inert(passage.source), "tgt": {model: _inert(passage.target)}}
    return item | (
        {"instructions": "The judge did not judge this."} if passage.unjudged else {"error_spans": {model: spans}}
    )


def write_campaign(run: Run, path: Path) -> list[Path]:
    """One task for each judge."""
    categories: dict[str, list[str]] = {"": []}
    categories |= {
        name.title(): ["", *(t.replace("_", " ").capitalize() for t in types)] for name, types in TYPES.items()
    }
    tasks: dict[str, list[list[dict[str, Any]]]] = {}
    for each in run.assessments:
        # The name lands in an HTML attribute, and must not be a number.
        model = re.sub(r"^(?=\d+$)", "system-", escaping.file_name(system_name(each)))
        items = [_item(passage, model, each.document.doc, categories) for passage in passages(run, each)]
        tasks.setdefault(each.judge, []).append(items)
    info = {"assignment": "task-based", "protocol": "MQM", "shuffle": False, "mqm_categories": categories}
    campaign = {
        "campaign_id": f"judge-{escaping.file_name(path.stem)}",
        "info": info | {"mqm_severities": [severity.title() for severity in SEVERITIES]},
        "data": list(tasks.values()),
    }
    return [write_file(path, json.dumps(campaign, indent=1) + "\n")]
