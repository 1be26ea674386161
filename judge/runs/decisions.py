"""A person's decisions on a judge's errors, as the report page saves them."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from judge.assessments import Assessment
from judge.documents import index_at
from judge.mqm import OTHER, PAPER_WEIGHTS, MqmError, Severity
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text

REVIEW_FILE = "review.json"
Action = Literal["accept", "reject", "regrade", "add", "withdraw"]


class Decision(BaseModel):
    """On the error with the id `error`. An `add` has an id of its own, and describes an error that was missed.

    A `withdraw` takes back a stored decision, and is not stored itself.
    """

    model_config = ConfigDict(frozen=True)

    judge: str
    document: str
    error: str
    action: Action
    severity: Severity | None = None
    window: NonNegativeInt = 0
    start: int | None = None
    end: int | None = None
    span: str = ""
    category: str = OTHER
    type: str = OTHER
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


@dataclass(frozen=True, slots=True)
class ReviewedError:
    """An error as it stands after review, with its window's index and the action taken on it, if any."""

    id: str
    window: int
    error: MqmError
    action: Action | None = None


Decisions = Mapping[tuple[str, str], Mapping[str, Decision]]
"""By judge and document, then by error id."""


def read_decisions(path: Path) -> tuple[Decision, ...]:
    try:
        review = Review.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: not a review as the report page saves it ({validation_cause(error)}).") from None
    for number, decision in enumerate(review.decisions, 1):
        if decision.action in ("add", "regrade") and decision.severity is None:
            raise InputError(f"{path}, decision {number}: to {decision.action} needs a severity.")
    return tuple(review.decisions)


def stored_decisions(folder: Path) -> tuple[Decision, ...]:
    """Those that a run folder holds."""
    path = folder / REVIEW_FILE
    return read_decisions(path) if path.is_file() else ()


def index(decisions: Sequence[Decision]) -> Decisions:
    """A later decision on an error replaces an earlier one."""
    found: dict[tuple[str, str], dict[str, Decision]] = {}
    for decision in decisions:
        found.setdefault((decision.judge, decision.document), {})[decision.error] = decision
    return found


def unreviewed_errors(assessment: Assessment) -> Iterator[ReviewedError]:
    """Each error as the judge gave it. Its id comes from what it says, so the id fits no other run's error."""
    for judgement in assessment.judgements:
        window = judgement.window.index
        for position, error in enumerate(judgement.errors):
            content = f"{error.start} {error.span} {error.type} {error.severity} {error.explanation}"
            digest = hashlib.blake2s(content.encode(), digest_size=3).hexdigest()
            yield ReviewedError(f"{window}.{position}.{digest}", window, error)


def reviewed_errors(assessment: Assessment, decisions: Mapping[str, Decision]) -> list[ReviewedError]:
    """Every error as it stands after review, the rejected and the added ones too."""
    found = list(unreviewed_errors(assessment))
    errors = [_decided(each, decisions.get(each.id)) for each in found]
    additions = [each for each in decisions.values() if each.action == "add" and fits(each, assessment)]
    added = [ReviewedError(each.error, _window_of(each, assessment), each.added(), "add") for each in additions]
    return _with_ceiling_refilled(errors, _freed_points(found, errors)) + added


def fits(decision: Decision, assessment: Assessment) -> bool:
    """Whether an added error's span is in the text where it says."""
    if decision.start is None or decision.end is None:
        return not decision.span
    text = assessment.document.translation
    return 0 <= decision.start < decision.end <= len(text) and text[decision.start : decision.end] == decision.span


def _decided(found: ReviewedError, decision: Decision | None) -> ReviewedError:
    if decision is None:
        return found
    error = replace(found.error, severity=decision.severity or found.error.severity, share=1.0)
    return replace(found, error=error, action=decision.action)


def _freed_points(found: Sequence[ReviewedError], decided: Sequence[ReviewedError]) -> float:
    """Each charged critical error that is rejected or regraded lower leaves its place under the ceiling."""
    places = 0
    for before, after in zip(found, decided, strict=True):
        was_charged = before.error.severity == "critical" and not before.error.waived
        if was_charged and (after.action == "reject" or after.error.severity != "critical"):
            places += 1
    return places * PAPER_WEIGHTS.critical


def _with_ceiling_refilled(errors: list[ReviewedError], freed_points: float) -> list[ReviewedError]:
    """Waived errors are charged, the most severe first, as far as the points go. `page/decisions.js` does the same."""
    waived = [each for each in errors if each.error.waived and each.action != "reject"]
    charged = set()
    for each in sorted(waived, key=lambda each: -PAPER_WEIGHTS.points(each.error.severity)):
        points = PAPER_WEIGHTS.points(each.error.severity)
        if points <= freed_points:
            freed_points -= points
            charged.add(each.id)
    return [replace(each, error=replace(each.error, waived=False)) if each.id in charged else each for each in errors]


def _window_of(added: Decision, assessment: Assessment) -> int:
    if added.start is None:
        return min(added.window, len(assessment.judgements) - 1)
    return index_at([judgement.window for judgement in assessment.judgements], "target", added.start)
