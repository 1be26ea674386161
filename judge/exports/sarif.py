"""SARIF 2.1.0, from which GitHub and other code review tools mark the lines of a change."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json

from judge.exports.reviewed_passages import PassageError, ReviewedDocument, ReviewedPassage, reviewed_documents
from judge.runs.run import Run
from judge.version import __version__

_LEVELS = {"minor": "note", "major": "warning", "critical": "error"}
# SARIF reads braces as placeholders and square brackets as links, and messages quote both.
_AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})


def write(run: Run, path: Path) -> None:
    """An unjudged passage is a result too, so that the log cannot pass for clean."""
    results = []
    rules = {}
    for reviewed in reviewed_documents(run, gated=True):
        for passage in reviewed.passages:
            if passage.why_unjudged:
                rules["not-judged"] = "The text is not judged."
                result = {"ruleId": "not-judged", "level": "error"}
                results.append(result | _placed(f"Not judged: {passage.why_unjudged}", reviewed, passage, passage.line))
            for placed in passage.standing:
                rule = placed.error.check or f"{placed.error.category}/{placed.error.type}".replace(" ", "-")
                rules[rule] = f"{placed.error.category}: {placed.error.type}"
                results.append({"ruleId": rule} | _error_result(placed, reviewed, passage))
    descriptors = [{"id": id, "shortDescription": {"text": text.translate(_AS_TEXT)}} for id, text in rules.items()]
    tool = {"driver": {"name": "judge", "version": __version__, "rules": descriptors}}
    log = {
        "tool": tool,
        "invocations": [{"executionSuccessful": run.complete}],
        "results": results,
        "properties": {"signature": run.signature, "gate": run.gate.status},
    }
    path.write_bytes(to_json({"version": "2.1.0", "runs": [log]}, indent=1) + b"\n")


def _error_result(placed: PassageError, reviewed: ReviewedDocument, passage: ReviewedPassage) -> dict[str, Any]:
    error = placed.error
    text = f"{error.severity.title()} {error.type} in {passage.name}: {placed.message}"
    facts = {"judge": reviewed.judge, "severity": error.severity, "span": error.span, "suggestion": error.suggestion}
    return _placed(text, reviewed, passage, placed.line) | {
        "level": "error" if placed.fails else _LEVELS[error.severity],
        # The id stays as long as the segment's text does, so a tool can follow the result from one commit to the next.
        "partialFingerprints": {"judgeErrorId/v1": f"{reviewed.judge}/{reviewed.document.target_lang}/{placed.id}"},
        "properties": {name: value for name, value in facts.items() if value},
    }


def _placed(text: str, reviewed: ReviewedDocument, passage: ReviewedPassage, line: int | None) -> dict[str, Any]:
    # GitHub drops a result that has no line, as that of a missing key would.
    physical = {"artifactLocation": {"uri": quote(reviewed.file)}, "region": {"startLine": line or 1}}
    location = {"physicalLocation": physical, "logicalLocations": [{"name": passage.name, "kind": "resource"}]}
    return {"message": {"text": text.translate(_AS_TEXT)}, "locations": [location]}
