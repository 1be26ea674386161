"""The aligned stretches of a document, whose two sides the checks compare, and the faults that they find."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from judge import escaping
from judge.documents import Document, Link, Segment, Span, shifted, trim
from judge.mqm import MQM_TYPOLOGY, MqmError, Severity
from judge.rules.checks import CHECKS
from judge.windows.plan import Plan
from judge.windows.words import needs_translating

_QUOTE_LENGTH = 80
"""Characters. An explanation stays about one line."""
_ALIGNMENT_REACH = 2
"""How many stretches away the alignment of prose may put part of a sentence. Segments need no alignment."""


@dataclass(frozen=True, slots=True)
class Fault:
    """What a check found, at offsets into the two texts that it compared. The check has a type and a severity."""

    check: str
    explanation: str
    target: Span | None = None
    source: Span | None = None
    suggestion: str | None = None
    severity: Severity | None = None
    type: str | None = None

    def moved(self, source_offset: int, target_offset: int) -> "Fault":
        source = self.source and shifted(self.source, source_offset)
        return replace(self, source=source, target=self.target and shifted(self.target, target_offset))

    def error_in(self, document: Document) -> MqmError:
        """White space at the ends of its places is left out."""
        usual_type, usual_severity = CHECKS[self.check]
        start, end = trim(document.translation, self.target) if self.target else (None, None)
        source_start, source_end = trim(document.source, self.source) if self.source else (None, None)
        return MqmError(
            span=document.translation[start:end] if self.target else "",
            start=start,
            end=end,
            category=MQM_TYPOLOGY.category_of(self.type or usual_type),
            type=self.type or usual_type,
            severity=self.severity or usual_severity,
            explanation=self.explanation,
            source_start=source_start,
            source_end=source_end,
            suggestion=self.suggestion,
            check=self.check,
        )


@dataclass(frozen=True, slots=True)
class Stretch:
    """A link that has text on both sides."""

    link: Link
    source: str
    target: str
    source_lang: str
    target_lang: str
    segment: Segment | None


def stretches_of(plan: Plan) -> list[Stretch]:
    document = plan.document
    stretches = []
    for link, segment in zip(plan.links, document.segments or [None] * len(plan.links), strict=True):
        source, target = document.texts_of(link)
        if source and target:
            stretches.append(Stretch(link, source, target, document.source_lang, document.target_lang, segment))
    return stretches


def reach(document: Document) -> int:
    return 0 if document.segments else _ALIGNMENT_REACH


def quote(text: str, limit: int = _QUOTE_LENGTH) -> str:
    return f'"{escaping.shortened(text, limit)}"'


def is_empty(span: Span) -> bool:
    return span[0] == span[1]


def with_words(text: str, sentences: Iterable[Span]) -> list[Span]:
    return [span for span in sentences if needs_translating(text[slice(*span)])]
