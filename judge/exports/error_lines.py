"""The errors that a terminal or a CI log shows: each as `file:line`, or a few as a table."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from judge import escaping
from judge.exports.located_errors import LocatedDocument, LocatedError, located_documents
from judge.exports.naming import distinct_doc_names
from judge.mqm import SEVERITIES, Severity
from judge.runs.decisions import reviewed_errors
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.tables.table import Table, text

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
