"""A person's decisions on a judge's errors, as the report page saves them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from judge import ceiling
from judge.assessments import Assessment
from judge.documents import Window
from judge.error_ids import TextId
from judge.mqm import OTHER, MqmError, Severity
from judge.segments import name_segment

# More than any document has segments. Each copy is tried, so a mistyped number must not take hours.
_MOST_COPIES = 10_000_000
Action = Literal["accept", "reject", "regrade", "add", "withdraw"]


class Quotation(BaseModel):
    """The passages that a decision was made on, and where their source and translation started."""

    model_config = ConfigDict(frozen=True)

    source: str
    translation: str
    source_start: NonNegativeInt
    start: NonNegativeInt


class Decision(BaseModel):
    """On the error with the id `error`. An `add` has an id of its own, and describes an error that was missed.

    A `withdraw` takes back a stored decision. Of two decisions on one error, the one with the later `at` holds.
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
    source_start: int | None = None
    source_end: int | None = None
    segment: str | None = None
    copies: int | None = Field(default=None, ge=1, le=_MOST_COPIES, exclude=True)
    """In a reviewer's file, how many segments had the source of `segment`. It is not stored."""
    passage: Quotation | None = None
    at: AwareDatetime | None = None
    reviewer: str | None = None

    @model_validator(mode="after")
    def _has_its_severity(self) -> Self:
        if self.action in ("add", "regrade") and self.severity is None:
            raise ValueError(f"to {self.action} needs a severity")
        return self

    @property
    def key(self) -> tuple[str, str, str]:
        return self.judge, self.document, self.error

    @property
    def is_bound_to_text(self) -> bool:
        """Whether it says which text it was made on, so that it can be known to have lapsed."""
        return bool(self.passage if self.action == "add" else TextId.parse(self.error))

    def changed(self, **fields: object) -> "Decision":
        return self.model_copy(update=fields)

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
            source_start=self.source_start,
            source_end=self.source_end,
        )


class Review(BaseModel):
    """`review.json`. A file that a reviewer hands in needs only `format` and `decisions`."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    decisions: tuple[Decision, ...] = ()
    lapsed: tuple[Decision, ...] = ()
    """Those whose text has changed, each with that text and the error that it was on."""
    superseded: tuple[Decision, ...] = ()
    """Those that were replaced or withdrawn, and the withdrawals, by which a stale file is known."""

    def __bool__(self) -> bool:
        return bool(self.decisions or self.lapsed or self.superseded)

    def renamed(self, field: Literal["judge", "document"], names: Mapping[str, str]) -> "Review":
        def renamed(decisions: Sequence[Decision]) -> tuple[Decision, ...]:
            return tuple(each.changed(**{field: names.get(old := getattr(each, field), old)}) for each in decisions)

        return Review(
            decisions=renamed(self.decisions), lapsed=renamed(self.lapsed), superseded=renamed(self.superseded)
        )


@dataclass(frozen=True, slots=True)
class ReviewedError:
    """An error as it stands after review, with its window's index and the action taken on it, if any."""

    id: str
    window: int
    error: MqmError
    action: Action | None = None


def index(decisions: Sequence[Decision]) -> Mapping[tuple[str, str], Mapping[str, Decision]]:
    """By judge and document, then by error id. A later decision on an error replaces an earlier one."""
    found: dict[tuple[str, str], dict[str, Decision]] = {}
    for decision in decisions:
        found.setdefault((decision.judge, decision.document), {})[decision.error] = decision
    return found


def unreviewed_errors(assessment: Assessment) -> Iterator[ReviewedError]:
    """Each error as the judge gave it."""
    ids = iter(assessment.error_ids)
    for judgement in assessment.judgements:
        for error in judgement.errors:
            yield ReviewedError(next(ids), judgement.window.index, error)


def reviewed_errors(assessment: Assessment, decisions: Mapping[str, Decision]) -> list[ReviewedError]:
    """Every error as it stands after review, the rejected and the added ones too."""
    found = list(unreviewed_errors(assessment))
    errors = [_decided(each, decisions.get(each.id)) for each in found]
    additions = [each for each in decisions.values() if each.action == "add" and fits(each, assessment)]
    added = [_added(each, assessment) for each in additions]
    standing = [None if each.action == "reject" else each.error for each in errors]
    for position, error in ceiling.refilled([each.error for each in found], standing).items():
        errors[position] = replace(errors[position], error=error)
    return errors + added


def fits(decision: Decision, assessment: Assessment) -> bool:
    """Whether an added error's span is in the text where it says."""
    error, document = decision.added(), assessment.document
    for place, text in ((error.place, document.translation), (error.source_place, document.source)):
        if place and not 0 <= place[0] < place[1] <= len(text):
            return False
    if error.place:
        return document.translation[slice(*error.place)] == error.span
    return not error.span or (
        error.source_place is not None and document.source[slice(*error.source_place)] == error.span
    )


def _added(decision: Decision, assessment: Assessment) -> ReviewedError:
    window = window_of(decision, assessment)
    error = name_segment(decision.added(), assessment.document, window)
    return ReviewedError(decision.error, window.index, error, "add")


def _decided(found: ReviewedError, decision: Decision | None) -> ReviewedError:
    if decision is None:
        return found
    error = replace(found.error, severity=decision.severity or found.error.severity, share=1.0)
    return replace(found, error=error, action=decision.action)


def window_of(added: Decision, assessment: Assessment) -> Window:
    """The window that holds an added error."""
    if added.start is not None:
        return assessment.judgement_at("target", added.start).window
    if added.source_start is not None:
        return assessment.judgement_at("source", added.source_start).window
    return assessment.judgements[min(added.window, len(assessment.judgements) - 1)].window
