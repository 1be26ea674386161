"""A person's decisions on a judge's errors, as the report page saves them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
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
_LONG_AGO = datetime.fromtimestamp(0, UTC)
PLACE = ("start", "end", "source_start", "source_end")
Action = Literal["accept", "reject", "regrade", "add", "withdraw"]


class Quotation(BaseModel):
    """The passages that a decision was made on, and where their source and translation started."""

    model_config = ConfigDict(frozen=True)

    source: str
    translation: str
    source_start: NonNegativeInt
    start: NonNegativeInt


class Decision(BaseModel):
    """An entry of a review, on the error with the id `error`. An `add` has an id of its own.

    It describes its error and quotes the passage, so that it needs no judge to find the error again.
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
    check: str | None = None
    passage: Quotation | None = None
    at: AwareDatetime | None = None
    reviewer: str | None = None
    undoes: tuple[AwareDatetime, ...] = ()
    """Of a `withdraw`: the times of the entries that it takes back."""
    lapsed: bool = False

    @model_validator(mode="after")
    def _has_its_severity(self) -> Self:
        if self.action in ("add", "regrade") and self.severity is None:
            raise ValueError(f"to {self.action} needs a severity")
        return self

    @property
    def key(self) -> tuple[str, str, str]:
        return self.judge, self.document, self.error

    @property
    def time(self) -> datetime:
        """The first release stored none."""
        return self.at or _LONG_AGO

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for an entry in every file that has it. An `accept` is given its severity when it is stored."""
        return *self.key, self.action, self.action != "accept" and self.severity, self.at, self.reviewer

    @property
    def added_place(self) -> tuple[object, ...]:
        spans = (self.start, self.end, self.source_start, self.source_end)
        is_placed = self.start is not None or self.source_start is not None
        return self.judge, self.document, self.type, self.span, *(spans if is_placed else (self.window,))

    @property
    def confirms(self) -> bool:
        """Whether it makes its error stand, even where the judge does not report it."""
        is_described = self.passage is not None and self.severity is not None
        return self.action == "add" or (self.action in ("accept", "regrade") and is_described)

    @property
    def is_bound_to_text(self) -> bool:
        """Whether it says which text it was made on, so that it can be known to have lapsed."""
        return bool(self.passage or (self.action != "add" and TextId.parse(self.error)))

    def changed(self, **fields: object) -> "Decision":
        return self.model_copy(update=fields)

    def added(self) -> MqmError:
        """The error that it describes. One that is rejected needs no severity, and is given the least."""
        described = {name: getattr(self, name) for name in (*PLACE, "span", "category", "type", "explanation", "check")}
        return MqmError(**described, severity=self.severity or "minor")


@dataclass(frozen=True, slots=True)
class ReviewedError:
    """An error as it stands after review, with its window's index and the action taken on it, if any."""

    id: str
    window: int
    error: MqmError
    action: Action | None = None


def unreviewed_errors(assessment: Assessment) -> Iterator[ReviewedError]:
    """Each error as the judge gave it."""
    ids = iter(assessment.error_ids)
    for judgement in assessment.judgements:
        for error in judgement.errors:
            yield ReviewedError(next(ids), judgement.window.index, error)


def reviewed_errors(assessment: Assessment, decisions: Mapping[str, Decision]) -> list[ReviewedError]:
    """Every error as it stands after review, the rejected ones too, and last those that only a person has."""
    found = list(unreviewed_errors(assessment))
    errors = [_decided(each, decisions.get(each.id)) for each in found]
    ids = {each.id for each in found}
    own = [each for each in decisions.values() if each.confirms and (each.action == "add" or each.error not in ids)]
    added = [_added(each, assessment) for each in own if fits(each, assessment)]
    standing = [None if each.action == "reject" else each.error for each in errors]
    for position, error in ceiling.refilled([each.error for each in found], standing).items():
        errors[position] = replace(errors[position], error=error)
    return errors + added


def fits(decision: Decision, assessment: Assessment) -> bool:
    """Whether its error's span is in the text where it says."""
    error, document = decision.added(), assessment.document
    for place, text in ((error.place, document.translation), (error.source_place, document.source)):
        if place and not 0 <= place[0] < place[1] <= len(text):
            return False
    if error.place:
        return document.translation[slice(*error.place)] == error.span
    # A judge's span can be words that stand nowhere.
    if decision.action != "add" or not error.span:
        return True
    return error.source_place is not None and document.source[slice(*error.source_place)] == error.span


def _added(decision: Decision, assessment: Assessment) -> ReviewedError:
    window = window_of(decision, assessment)
    error = name_segment(decision.added(), assessment.document, window)
    return ReviewedError(decision.error, window.index, error, decision.action)


def _decided(found: ReviewedError, decision: Decision | None) -> ReviewedError:
    if decision is None:
        return found
    error = replace(found.error, severity=decision.severity or found.error.severity, share=1.0)
    return replace(found, error=error, action=decision.action)


def window_of(added: Decision, assessment: Assessment) -> Window:
    """The window that holds its error."""
    if added.start is not None:
        return assessment.judgement_at("target", added.start).window
    if added.source_start is not None:
        return assessment.judgement_at("source", added.source_start).window
    return assessment.judgements[min(added.window, len(assessment.judgements) - 1)].window
