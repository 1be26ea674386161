"""The errors that a CI log should show, each as `file:line`."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from judge.mqm import SEVERITIES, Severity
from judge.results.located_errors import LocatedDocument, LocatedError, located_documents
from judge.runs.run import Run

# More would bury the table. The page and the exports have them all.
_MOST_LINES = 60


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
