"""A method whose reply is a JSON list of MQM errors with a quality score."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from judge.engine.requests import InvalidReply
from judge.methods.json_replies import STRING, find_object
from judge.methods.method import MethodSettings, Reply
from judge.methods.reported_errors import ReportedError
from judge.mqm import BEST_QUALITY, MQM_TYPOLOGY, OTHER, SEVERITIES, Severity, Typology
from judge.providers.calls import strict_object

_NO_SCORE = f'"quality_score" is not a number from 0 to {BEST_QUALITY}'
_PLACE_FIELDS = {"segment": STRING, "error_span": STRING, "occurrence": {"type": "integer"}, "source_span": STRING}
POOR_SCORE = 33
"""A stretch with at most this score is hard to follow. Such a stretch has errors."""
_NUMBER = r"\d{1,3}(?:\.\d+)?"
_WRITTEN_SCORE = re.compile(rf"(?P<points>{_NUMBER}) ?(?:(?:/|out of) ?(?P<scale>{_NUMBER}))? ?(?:%|percent|points)?")


class _ReportedErrors(BaseModel):
    errors: list[ReportedError]
    quality_score: Any = None


@dataclass(frozen=True, kw_only=True)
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
        """An error has a span, and those other fields for its place that the template's form of an answer has."""
        places = {
            name: kind for name, kind in _PLACE_FIELDS.items() if name == "error_span" or f'"{name}":' in self.template
        }
        suggestion = {"suggestion": STRING} if self.suggestions else {}
        error = strict_object(**places, explanation=STRING, **self._label_fields(), **suggestion)
        return strict_object(errors={"type": "array", "items": error}, quality_score={"type": "integer"})

    def _label_fields(self) -> dict[str, dict[str, Any]]:
        return {
            "error_category": STRING | {"enum": list(self.typology.categories)},
            "error_type": STRING,
            "severity": STRING | {"enum": list(SEVERITIES)},
        }

    def parse(self, text: str) -> Reply:
        """A reply with errors is forgiven much. One without must be plainly an answer, and nothing else."""
        found = find_object(text, "errors")
        reported = found.validated(_ReportedErrors)
        if any(_lists_errors(value) for name, value in found.fields.items() if name != "errors"):
            raise InvalidReply('the JSON lists errors under another key; put them all under "errors"')
        errors = [each.as_error(self.typology, self.suggestions) for each in reported.errors if not each.is_no_error()]
        reply = Reply(errors, _score(reported.quality_score))
        if errors:
            return reply
        found.require_nothing_else(_ReportedErrors.model_fields)
        if any(each.is_refusal() for each in reported.errors):
            raise InvalidReply("the reply says that the text was not reviewed")
        if reported.quality_score is not None and reply.quality_score is None:
            raise InvalidReply(_NO_SCORE)
        if is_poor(reply):
            raise unfounded(reply)
        return reply


class EsaMethod(MqmMethod):
    """Its reply is a list of minor and major spans without categories, and a score."""

    def _label_fields(self) -> dict[str, dict[str, Any]]:
        return {"severity": STRING | {"enum": ["minor", "major"]}}

    def parse(self, text: str) -> Reply:
        reply = super().parse(text)
        if reply.quality_score is None:
            raise InvalidReply(_NO_SCORE)
        # A server that does not hold its model to the schema can send labels, and the severity `critical`.
        errors = []
        for error in reply.errors:
            category, type = (OTHER, OTHER) if error.span else ("accuracy", "omission")
            severity: Severity = "minor" if error.severity == "minor" else "major"
            errors.append(replace(error, category=category, type=type, severity=severity))
        if is_poor(reply):
            # The protocol has no critical level, so the score must say it for a gate to see it.
            gravest = max(range(len(errors)), key=lambda index: errors[index].severity == "major")
            errors[gravest] = replace(errors[gravest], severity="critical")
        return Reply(errors, reply.quality_score)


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


def _score(value: Any) -> int | None:
    """From a number or from text such as `85%` or `8.5/10`. None for anything else, or outside the scale."""
    if isinstance(value, str):
        written = _WRITTEN_SCORE.fullmatch(" ".join(value.lower().replace(",", ".").split()))
        scale = float(written["scale"] or BEST_QUALITY) if written else 0
        value = float(written["points"]) * (BEST_QUALITY / scale) if written and scale else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return round(value) if 0 <= value <= BEST_QUALITY else None
