"""Write down what a check found as an MQM error."""

from judge import escaping
from judge.documents import Document, Span, trim
from judge.mqm import MQM_TYPOLOGY, MqmError, Severity
from judge.rules.checks import CheckName

_QUOTE_LENGTH = 80
"""Characters. An explanation stays about one line."""


def finding(
    document: Document,
    check: CheckName,
    type: str,
    severity: Severity,
    explanation: str,
    *,
    target: Span | None = None,
    source: Span | None = None,
) -> MqmError:
    """`target` and `source` are its places in the document. White space at their ends is left out."""
    start, end = trim(document.translation, target) if target else (None, None)
    source_start, source_end = trim(document.source, source) if source else (None, None)
    return MqmError(
        span=document.translation[start:end] if target else "",
        start=start,
        end=end,
        category=MQM_TYPOLOGY.category_of(type),
        type=type,
        severity=severity,
        explanation=explanation,
        source_start=source_start,
        source_end=source_end,
        check=check,
    )


def quote(text: str, limit: int = _QUOTE_LENGTH) -> str:
    return f'"{escaping.shortened(text, limit)}"'
