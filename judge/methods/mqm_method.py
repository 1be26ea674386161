"""A method whose reply is a JSON list of MQM errors with a quality score."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from judge.methods.error_labels import label_in, plain_words
from judge.methods.json_replies import STRING, ReplyText, parse_object, strict_object
from judge.methods.method import Reply
from judge.mqm import MQM_TYPOLOGY, SEVERITIES, MqmError, Severity, Typology


def _in_plain_words(value: Any) -> Any:
    return plain_words(value) if isinstance(value, str) else value


class _ReportedError(BaseModel):
    error_span: ReplyText
    explanation: ReplyText = ""
    error_category: ReplyText = ""
    error_type: ReplyText = ""
    severity: Annotated[Severity, BeforeValidator(_in_plain_words)]


class _ReportedErrors(BaseModel):
    errors: list[_ReportedError]
    quality_score: Annotated[float, Field(ge=0, le=100)] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmMethod:
    """Give it a template that asks for the fields of `schema`, and optionally a typology of your own."""

    name: str
    template: str
    typology: Typology = MQM_TYPOLOGY

    @property
    def schema(self) -> dict[str, Any]:
        error = strict_object(
            error_span=STRING,
            explanation=STRING,
            error_category=STRING | {"enum": list(self.typology.categories)},
            error_type=STRING,
            severity=STRING | {"enum": list(SEVERITIES)},
        )
        return strict_object(errors={"type": "array", "items": error}, quality_score={"type": "integer"})

    def parse(self, text: str) -> Reply:
        reported = parse_object(text, _ReportedErrors, "errors")
        score = None if reported.quality_score is None else round(reported.quality_score)
        return Reply([self._error(each) for each in reported.errors], score)

    def _error(self, reported: _ReportedError) -> MqmError:
        label = label_in(self.typology, reported.error_category, reported.error_type)
        return MqmError(
            span=reported.error_span,
            category=label.category,
            type=label.type,
            severity=reported.severity,
            explanation=reported.explanation,
        )
