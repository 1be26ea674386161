"""The errors that stand after review, each with its file and line, as CI tools and a terminal show them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from judge import escaping
from judge.assessments import Assessment
from judge.documents import Document, Segment
from judge.exports.reviewed_passages import ReviewedPassage, distinct_doc_names, passages
from judge.mqm import SEVERITIES, MqmError, Severity
from judge.runs.decisions import reviewed_errors
from judge.runs.gate import CardResult
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.runs.scorecard import card_key
from judge.tables.table import Table, text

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


# More would bury the table. The page and the exports have them all.
_MOST_LINES = 60
# About one line of a wide terminal.
_MAX_EXPLANATION_CHARACTERS = 120


class _ErrorLine(NamedTuple):
    """They sort in the order of the files."""

    document: int
    passage: int
    severity: Severity
    text: str


def error_lines(run: Run, with_minor: bool) -> list[str]:
    """Those on which the gate fails, or where it does not, those above minor or `with_minor` all.

    Where they are too many, the worst are shown, and of equally bad ones some from every file.
    """
    has_failed = bool(run.gate.failures)

    def is_shown(located: LocatedError) -> bool:
        return located.fails if has_failed else with_minor or located.error.severity != "minor"

    by_document = [
        sorted(_shown_errors(document, number, is_shown), key=_mildness)
        for number, document in enumerate(located_documents(run, only_failing=has_failed))
    ]
    in_turns = [each for turn in zip_longest(*by_document) for each in turn if each]
    worst = sorted(in_turns, key=_mildness)[:_MOST_LINES]
    lines = [each.text for each in sorted(worst)]
    if more := len(in_turns) - len(worst):
        lines.append(f"And {more:,} more, which the page and the exports have.")
    return lines


def _shown_errors(document: LocatedDocument, number: int, is_shown: Callable[[LocatedError], bool]) -> list[_ErrorLine]:
    return [
        _ErrorLine(number, position, each.error.severity, document.log_line(passage, each))
        for position, passage in enumerate(document.passages)
        for each in passage.errors
        if is_shown(each)
    ]


def _mildness(line: _ErrorLine) -> int:
    return -SEVERITIES.index(line.severity)


def error_table(run: Run) -> Table:
    """For a run with few errors: all that were not rejected."""
    doc_names = distinct_doc_names(run.documents)
    rows = []
    for assessment in run.assessments:
        document = assessment.document
        system, judge = run.names.system(document.system), run.names.judge(assessment.judge)
        section = f"{doc_names[document.id]} ({system}), judged by {judge}"
        places = PlaceNames(document)
        for reviewed in reviewed_errors(assessment, run.decisions_on(assessment)):
            if reviewed.action == "reject":
                continue
            error = reviewed.error
            severity = f"{error.severity} (waived)" if error.waived else error.severity
            explanation = escaping.shortened(error.explanation, _MAX_EXPLANATION_CHARACTERS)
            where = places.of(error, assessment.judgements[reviewed.window].window.source)
            rows.append([section, where, severity, error.type, explanation])
    columns = [text("Document"), text("Where"), text("Severity"), text("Type"), text("Explanation")]
    return Table("errors", "Errors.", columns, rows, run.sample_notes, sections=True)
