"""The errors that stand after review, each with its file and line, and whether the gate fails on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from judge import escaping
from judge.assessments import Assessment
from judge.documents import Document, Segment
from judge.exports.reviewed_passages import ReviewedPassage, passages
from judge.mqm import SEVERITIES, MqmError
from judge.runs.gate import CardResult
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.runs.scorecard import card_key

# Their text has no lines that an editor would show.
_BINARY_SUFFIXES = (".docx", ".xlsx", ".xlsm")


@dataclass(frozen=True, slots=True)
class LocatedError:
    id: str
    error: MqmError
    line: int | None
    fails: bool
    """Whether it is among the reasons why the gate fails."""

    @property
    def message(self) -> str:
        fix = f' Suggestion: "{self.error.suggestion}".' if self.error.suggestion else ""
        return f"{self.error.explanation}{fix}".strip() or self.error.type


@dataclass(frozen=True, slots=True)
class LocatedPassage:
    """A segment, or a window of prose. `why_unjudged` is None if it is judged."""

    name: str
    segment: Segment | None
    line: int | None
    errors: list[LocatedError]
    why_unjudged: str | None


@dataclass(frozen=True, slots=True)
class LocatedDocument:
    judge: str
    document: Document
    passages: list[LocatedPassage]

    @property
    def file(self) -> str:
        """A document that came from no file stands under its name."""
        return self.document.file or self.document.doc

    def place(self, line: int | None) -> str:
        return self.file if line is None else f"{self.file}:{line}"

    def log_line(self, passage: LocatedPassage, located: LocatedError) -> str:
        """As compilers write it, which editors and CI logs turn into a link."""
        error = located.error
        where = f"{self.document.target_lang}, {passage.name}" if passage.segment else self.document.target_lang
        return escaping.one_line(
            f"{self.place(located.line)}: {error.severity} {error.type} ({where}): {located.message}"
        )


def located_documents(run: Run, only_failing: bool = False) -> Iterator[LocatedDocument]:
    """Of the judges that decide the gate."""
    results = {(each.card.judge, each.card.system, each.card.mode, each.card.pair): each for each in run.gate.cards}
    for assessment in run.assessments:
        result = results[card_key(assessment)]
        if assessment.judge in run.gated_judges and (result.status == "fail" or not only_failing):
            locator = _Locator(assessment, result)
            located = list(map(locator.passage, passages(run, assessment)))
            yield LocatedDocument(assessment.judge, assessment.document, located)


class _Locator:
    def __init__(self, assessment: Assessment, result: CardResult) -> None:
        self._document = assessment.document
        self._windows = [judgement.window for judgement in assessment.judgements]
        self._places = PlaceNames(self._document)
        self._failing_severities = SEVERITIES[SEVERITIES.index(result.failing_from) :] if result.failing_from else ()

    def passage(self, passage: ReviewedPassage) -> LocatedPassage:
        segment = self._document.segments[passage.number - 1] if self._document.segments else None
        line = segment.line if segment else self._line_at(self._windows[passage.number - 1].target[0])
        errors = []
        for each in passage.standing:
            own_line = line if segment or each.error.start is None else self._line_at(each.error.start)
            errors.append(LocatedError(each.id, each.error, own_line, each.error.severity in self._failing_severities))
        name = (segment.key or segment.id) if segment else f"window {passage.number}"
        return LocatedPassage(name, segment, line, errors, passage.why_unjudged)

    def _line_at(self, offset: int) -> int | None:
        return None if self._document.file.lower().endswith(_BINARY_SUFFIXES) else self._places.target_line(offset)
