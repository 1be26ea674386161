"""What the checks share: one aligned stretch, and a short way to write an error."""

from dataclasses import dataclass

from judge import escaping
from judge.documents import Document, Link, Span, trim
from judge.mqm import TYPES, MqmError, Severity

_CATEGORY = {type: category for category, types in TYPES.items() for type in types}


@dataclass(frozen=True, slots=True)
class Stretch:
    """A link that has text on both sides. `near` are the stretches that may hold part of it, as alignment guesses."""

    link: Link
    source: str
    target: str
    near: range


def finding(
    document: Document,
    type: str,
    severity: Severity,
    explanation: str,
    target: Span | None = None,
    source: Span | None = None,
) -> MqmError:
    target = trim(document.translation, target) if target else None
    source = trim(document.source, source) if source else None
    return MqmError(
        span=document.translation[slice(*target)] if target else "",
        start=target[0] if target else None,
        end=target[1] if target else None,
        category=_CATEGORY.get(type, "other"),
        type=type,
        severity=severity,
        explanation=explanation,
        source_start=source[0] if source else None,
        source_end=source[1] if source else None,
    )


def shifted(span: Span, link_side: Span) -> Span:
    return link_side[0] + span[0], link_side[0] + span[1]


def quote(text: str, limit: int = 80) -> str:
    return f'"{escaping.shortened(text, limit)}"'
