"""SARIF 2.1.0, from which GitHub and other code review tools mark the lines of a change."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json

from judge.exports.located_errors import LocatedDocument, LocatedError, LocatedPassage, located_documents
from judge.mqm import MqmError, Severity
from judge.runs.run import Run
from judge.version import __version__

_LEVELS: dict[Severity, str] = {"minor": "note", "major": "warning", "critical": "error"}
_UNJUDGED = "not-judged"
# SARIF reads braces as placeholders and square brackets as links, and messages quote both.
_AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})


def write(run: Run, path: Path) -> None:
    """An unjudged passage is a result too, so that the log cannot pass for clean."""
    results = []
    rules = {}
    for document in located_documents(run):
        for passage in document.passages:
            if passage.why_unjudged:
                rules[_UNJUDGED] = "The text is not judged."
                results.append(
                    _result(_UNJUDGED, "error", f"Not judged: {passage.why_unjudged}", document, passage, passage.line)
                )
            for located in passage.errors:
                rules[_rule_id(located.error)] = f"{located.error.category}: {located.error.type}"
                results.append(_error_result(located, document, passage))
    descriptors = [{"id": id, "shortDescription": _message(text)} for id, text in rules.items()]
    tool = {"driver": {"name": "judge", "version": __version__, "rules": descriptors}}
    log = {
        "tool": tool,
        "invocations": [{"executionSuccessful": run.complete}],
        "results": results,
        "properties": {"signature": run.signature, "gate": run.gate.status},
    }
    path.write_bytes(to_json({"version": "2.1.0", "runs": [log]}, indent=1) + b"\n")


def _rule_id(error: MqmError) -> str:
    return error.check or f"{error.category}/{error.type}".replace(" ", "-")


def _error_result(located: LocatedError, document: LocatedDocument, passage: LocatedPassage) -> dict[str, Any]:
    error = located.error
    level = "error" if located.fails else _LEVELS[error.severity]
    text = f"{error.severity.title()} {error.type} in {passage.name}: {located.message}"
    # The id stays as long as the segment's text does, so a tool can follow the result from one commit to the next.
    fingerprint = f"{document.judge}/{document.document.target_lang}/{located.id}"
    facts = {"judge": document.judge, "severity": error.severity, "span": error.span, "suggestion": error.suggestion}
    return _result(_rule_id(error), level, text, document, passage, located.line) | {
        "partialFingerprints": {"judgeErrorId/v1": fingerprint},
        "properties": {name: value for name, value in facts.items() if value},
    }


def _result(
    rule: str, level: str, text: str, document: LocatedDocument, passage: LocatedPassage, line: int | None
) -> dict[str, Any]:
    # GitHub drops a result that has no line, as that of a missing key would.
    physical = {"artifactLocation": {"uri": quote(document.file)}, "region": {"startLine": line or 1}}
    location = {"physicalLocation": physical, "logicalLocations": [{"name": passage.name, "kind": "resource"}]}
    return {"ruleId": rule, "level": level, "message": _message(text), "locations": [location]}


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_AS_TEXT)}
