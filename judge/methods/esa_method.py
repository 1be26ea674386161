"""A method whose reply is a list of minor and major spans, with a score that is the result."""

from dataclasses import dataclass, replace
from typing import Any

from judge.engine.requests import InvalidReply
from judge.methods.json_replies import STRING
from judge.methods.method import MethodSettings, Reply
from judge.methods.mqm_method import SUGGESTION, is_poor, place_fields, read_reply, reply_schema
from judge.mqm import BEST_QUALITY, OTHER, MqmError, Typology
from judge.providers.calls import strict_object

# The protocol has no categories. It only tells what is missing from what is there.
_TYPOLOGY = Typology({"accuracy": ("omission",), OTHER: (OTHER,)})
_SETTINGS = MethodSettings(result="quality")


@dataclass(frozen=True, slots=True, kw_only=True)
class EsaMethod:
    name: str
    template: str
    typology: Typology = _TYPOLOGY
    suggestions: bool = False
    settings: MethodSettings = _SETTINGS

    @property
    def schema(self) -> dict[str, Any]:
        error = strict_object(
            **place_fields(self.template),
            explanation=STRING,
            severity=STRING | {"enum": ["minor", "major"]},
            **(SUGGESTION if self.suggestions else {}),
        )
        return reply_schema(error)

    def parse(self, text: str) -> Reply:
        reply = read_reply(text, self.typology, self.suggestions)
        if reply.quality_score is None:
            raise InvalidReply(f'"quality_score" is not a number from 0 to {BEST_QUALITY}')
        errors = list(map(_as_span, reply.errors))
        if is_poor(reply):
            # The protocol has no critical level, so the score must say it for a gate to see it.
            gravest = max(range(len(errors)), key=lambda index: errors[index].severity == "major")
            errors[gravest] = replace(errors[gravest], severity="critical")
        return Reply(errors, reply.quality_score)


def _as_span(error: MqmError) -> MqmError:
    """A server that does not hold its model to the schema can send labels, and the severity `critical`."""
    category, type = (OTHER, OTHER) if error.span else ("accuracy", "omission")
    return replace(error, category=category, type=type, severity="minor" if error.severity == "minor" else "major")
