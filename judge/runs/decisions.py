"""A person's decisions on a judge's errors, as the report page saves them."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from judge.mqm import Category, MqmError, Severity
from judge.runs.records import Assessment


class Decision(BaseModel):
    """On the error with the id `error`. An `add` has an id of its own, and describes an error that was missed.

    A `withdraw` takes back a stored decision, and is not stored itself.
    """

    model_config = ConfigDict(frozen=True)

    judge: str
    document: str
    error: str
    action: Literal["accept", "reject", "regrade", "add", "withdraw"]
    severity: Severity | None = None
    window: NonNegativeInt = 0
    start: int | None = None
    end: int | None = None
    span: str = ""
    category: Category = "other"
    type: str = "other"
    explanation: str = ""

    def added(self) -> MqmError:
        assert self.severity is not None
        return MqmError(
            span=self.span,
            start=self.start,
            end=self.end,
            category=self.category,
            type=self.type,
            severity=self.severity,
            explanation=self.explanation,
        )


class Review(BaseModel):
    format: Literal[1]
    decisions: list[Decision]


Decisions = Mapping[tuple[str, str], Mapping[str, Decision]]
"""By judge and document, then by error id."""


def index(decisions: Sequence[Decision]) -> Decisions:
    """A later decision on an error replaces an earlier one."""
    found: dict[tuple[str, str], dict[str, Decision]] = {}
    for decision in decisions:
        found.setdefault((decision.judge, decision.document), {})[decision.error] = decision
    return found


def identified(assessment: Assessment) -> Iterator[tuple[str, int, MqmError]]:
    """Each error with its id and window. The id comes from what the error says, so it fits no other run's error."""
    for judgement in assessment.judgements:
        for position, error in enumerate(judgement.errors):
            content = f"{error.start} {error.span} {error.type} {error.severity} {error.explanation}"
            digest = hashlib.blake2s(content.encode(), digest_size=3).hexdigest()
            yield f"{judgement.window.index}.{position}.{digest}", judgement.window.index, error


def fits(decision: Decision, assessment: Assessment) -> bool:
    """Whether an added error's span is in the text where it says."""
    if decision.start is None or decision.end is None:
        return not decision.span
    text = assessment.document.translation
    return 0 <= decision.start < decision.end <= len(text) and text[decision.start : decision.end] == decision.span


def with_decisions(assessment: Assessment, decisions: Mapping[str, Decision]) -> list[tuple[MqmError, int, str]]:
    """Every error as it stands after review, with its window and the action taken on it, if any."""
    errors: list[tuple[MqmError, int, str]] = []
    for id, window, error in identified(assessment):
        if decision := decisions.get(id):
            error = replace(error, severity=decision.severity or error.severity, share=1.0)
        errors.append((error, window, decision.action if decision else ""))
    for added in decisions.values():
        if added.action == "add" and fits(added, assessment):
            window = added.window
            if added.start is not None:
                window = bisect_right(assessment.judgements, added.start, key=lambda each: each.window.target[1])
            errors.append((added.added(), min(window, len(assessment.judgements) - 1), "add"))
    return errors
