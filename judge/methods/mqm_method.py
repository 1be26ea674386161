"""A method whose reply is a JSON list of MQM errors with a quality score."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from judge.engine.requests import InvalidReply
from judge.methods.json_replies import STRING, FoundObject, find_object
from judge.methods.method import MethodSettings, Reply
from judge.methods.reported_errors import ReportedError
from judge.mqm import BEST_QUALITY, MQM_TYPOLOGY, SEVERITIES, Typology
from judge.providers.calls import strict_object

SUGGESTION = {"suggestion": STRING}
_PLACE_FIELDS = {"segment": STRING, "error_span": STRING, "occurrence": {"type": "integer"}, "source_span": STRING}
POOR_SCORE = 33
"""A stretch with at most this score is hard to follow. Such a stretch has errors."""
_NUMBER = r"\d{1,3}(?:\.\d+)?"
_WRITTEN_SCORE = re.compile(rf"(?P<points>{_NUMBER}) ?(?:(?:/|out of) ?(?P<scale>{_NUMBER}))? ?(?:%|percent|points)?")


class _ReportedErrors(BaseModel):
    errors: list[ReportedError]
    quality_score: Any = None


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmMethod:
    """Give it a template that asks for the fields of `schema`, and optionally a typology of your own."""

    name: str
    template: str
    typology: Typology = MQM_TYPOLOGY
    suggestions: bool = False
    """Whether each error has a `suggestion`."""
    settings: MethodSettings = field(default_factory=MethodSettings)

    @property
    def schema(self) -> dict[str, Any]:
        error = strict_object(
            **place_fields(self.template),
            explanation=STRING,
            error_category=STRING | {"enum": list(self.typology.categories)},
            error_type=STRING,
            severity=STRING | {"enum": list(SEVERITIES)},
            **(SUGGESTION if self.suggestions else {}),
        )
        return reply_schema(error)

    def parse(self, text: str) -> Reply:
        return read_reply(text, self.typology, self.suggestions)


def place_fields(template: str) -> dict[str, dict[str, Any]]:
    """The fields that say where an error is: its span, and those that the template's form of an answer has."""
    return {name: kind for name, kind in _PLACE_FIELDS.items() if name == "error_span" or f'"{name}":' in template}


def reply_schema(error: dict[str, Any]) -> dict[str, Any]:
    return strict_object(errors={"type": "array", "items": error}, quality_score={"type": "integer"})


def read_reply(text: str, typology: Typology, suggestions: bool) -> Reply:
    """A reply with errors is forgiven much. One without must be plainly an answer, and nothing else."""
    found = find_object(text, "errors")
    reported = found.validated(_ReportedErrors)
    if any(_lists_errors(value) for name, value in found.fields.items() if name != "errors"):
        raise InvalidReply('the JSON lists errors under another key; put them all under "errors"')
    errors = [each.as_error(typology, suggestions) for each in reported.errors if not each.is_no_error()]
    if not errors:
        _require_plainly_clean(found, reported)
    reply = Reply(errors, _score(reported.quality_score))
    if not errors and is_poor(reply):
        raise unfounded(reply)
    return reply


def is_poor(reply: Reply) -> bool:
    return reply.quality_score is not None and reply.quality_score <= POOR_SCORE


def unfounded(reply: Reply) -> InvalidReply:
    """A refusal has such a score. So can a gap, whether or not the model found its text elsewhere."""
    score = "missing" if reply.quality_score is None else f"{reply.quality_score} of {BEST_QUALITY}"
    return InvalidReply(
        f'the reply lists no error that is in the text, yet its "quality_score" is {score}; '
        f"quote the errors and omissions or, if nothing is wrong or missing, score it {BEST_QUALITY}"
    )


def _lists_errors(value: Any) -> bool:
    items = value if isinstance(value, list) else []
    return any(isinstance(item, dict) and "severity" in item for item in items)


def _require_plainly_clean(found: FoundObject, reported: _ReportedErrors) -> None:
    found.require_nothing_else(_ReportedErrors.model_fields)
    if any(each.is_refusal() for each in reported.errors):
        raise InvalidReply("the reply says that the text was not reviewed")
    if reported.quality_score is not None and _score(reported.quality_score) is None:
        raise InvalidReply(f'"quality_score" is not a number from 0 to {BEST_QUALITY}')


def _score(value: Any) -> int | None:
    """From a number or from text such as `85%` or `8.5/10`. None for anything else, or outside the scale."""
    if isinstance(value, str):
        value = _written_score(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return round(value) if 0 <= value <= BEST_QUALITY else None


def _written_score(text: str) -> float | None:
    written = _WRITTEN_SCORE.fullmatch(" ".join(text.lower().replace(",", ".").split()))
    if not written:
        return None
    scale = float(written["scale"] or BEST_QUALITY)
    return float(written["points"]) * (BEST_QUALITY / scale) if scale else None
