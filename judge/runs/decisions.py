"""A person's decisions on a judge's errors, as the report page saves them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from judge.assessments import Assessment
from judge.documents import Window, index_at
from judge.mqm import OTHER, PAPER_WEIGHTS, MqmError, Severity
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text
from judge.runs.error_ids import TextId, error_ids, position_ids
from judge.segments import name_segment

REVIEW_FILE = "review.json"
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

    @property
    def key(self) -> tuple[str, str, str]:
        return self.judge, self.document, self.error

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

    format: Literal[1]
    decisions: list[Decision]
    lapsed: list[Decision] = []
    """Those whose text has changed, each with that text and the error that it was on."""
    superseded: list[Decision] = []
    """Those that were replaced or withdrawn, and the withdrawals, by which a stale file is known."""

    def __bool__(self) -> bool:
        return bool(self.decisions or self.lapsed or self.superseded)

    def renamed(self, field: Literal["judge", "document"], names: Mapping[str, str]) -> "Review":
        def all_renamed(decisions: Sequence[Decision]) -> list[Decision]:
            old_names = [getattr(each, field) for each in decisions]
            return [
                each.changed(**{field: names.get(old, old)}) for each, old in zip(decisions, old_names, strict=True)
            ]

        return Review(
            format=1,
            decisions=all_renamed(self.decisions),
            lapsed=all_renamed(self.lapsed),
            superseded=all_renamed(self.superseded),
        )


@dataclass(frozen=True, slots=True)
class ReviewedError:
    """An error as it stands after review, with its window's index and the action taken on it, if any."""

    id: str
    window: int
    error: MqmError
    action: Action | None = None


Decisions = Mapping[tuple[str, str], Mapping[str, Decision]]
"""By judge and document, then by error id."""


def read_review(path: Path) -> Review:
    try:
        review = Review.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: not a review as the report page saves it ({validation_cause(error)}).") from None
    for number, decision in enumerate(review.decisions, 1):
        if decision.action in ("add", "regrade") and decision.severity is None:
            raise InputError(f"{path}, decision {number}: to {decision.action} needs a severity.")
    return review


def stored_review(folder: Path) -> Review:
    """The one that a run folder holds, which may be empty."""
    path = folder / REVIEW_FILE
    return read_review(path) if path.is_file() else Review(format=1, decisions=[])


def index(decisions: Sequence[Decision]) -> Decisions:
    """A later decision on an error replaces an earlier one."""
    found: dict[tuple[str, str], dict[str, Decision]] = {}
    for decision in decisions:
        found.setdefault((decision.judge, decision.document), {})[decision.error] = decision
    return found


def with_text_ids(decisions: Sequence[Decision], assessments: Sequence[Assessment]) -> tuple[Decision, ...]:
    """Those that name an error by its position get the id that it has now."""
    by_position = {(each.judge, each.document) for each in decisions if not TextId.parse(each.error)}
    ids = {}
    for assessment in assessments:
        about = (assessment.judge, assessment.document.id)
        if about in by_position:
            for old, new in zip(position_ids(assessment), error_ids(assessment), strict=True):
                ids[*about, old] = new
    return tuple(each.changed(error=ids[each.key]) if each.key in ids else each for each in decisions)


def unreviewed_errors(assessment: Assessment) -> Iterator[ReviewedError]:
    """Each error as the judge gave it."""
    ids = iter(error_ids(assessment))
    for judgement in assessment.judgements:
        for error in judgement.errors:
            yield ReviewedError(next(ids), judgement.window.index, error)


def reviewed_errors(assessment: Assessment, decisions: Mapping[str, Decision]) -> list[ReviewedError]:
    """Every error as it stands after review, the rejected and the added ones too."""
    found = list(unreviewed_errors(assessment))
    errors = [_decided(each, decisions.get(each.id)) for each in found]
    additions = [each for each in decisions.values() if each.action == "add" and fits(each, assessment)]
    added = [_added(each, assessment) for each in additions]
    return _with_ceiling_refilled(errors, _freed_points(found, errors)) + added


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


def _freed_points(found: Sequence[ReviewedError], decided: Sequence[ReviewedError]) -> float:
    """Each charged critical error that is rejected or regraded lower leaves its place under the ceiling."""
    places = 0
    for before, after in zip(found, decided, strict=True):
        was_charged = before.error.severity == "critical" and not before.error.waived
        if was_charged and (after.action == "reject" or after.error.severity != "critical"):
            places += 1
    return places * PAPER_WEIGHTS.critical


def _with_ceiling_refilled(errors: list[ReviewedError], freed_points: float) -> list[ReviewedError]:
    """Waived errors are charged, the most severe first, as far as the points go. The page does the same."""
    waived = [each for each in errors if each.error.waived and each.action != "reject"]
    charged = set()
    for each in sorted(waived, key=lambda each: -PAPER_WEIGHTS.points(each.error.severity)):
        points = PAPER_WEIGHTS.points(each.error.severity)
        if points <= freed_points:
            freed_points -= points
            charged.add(each.id)
    return [replace(each, error=replace(each.error, waived=False)) if each.id in charged else each for each in errors]


def window_of(added: Decision, assessment: Assessment) -> Window:
    """The window that holds an added error."""
    windows = [judgement.window for judgement in assessment.judgements]
    if added.start is not None:
        return windows[index_at(windows, "target", added.start)]
    if added.source_start is not None:
        return windows[index_at(windows, "source", added.source_start)]
    return windows[min(added.window, len(windows) - 1)]
