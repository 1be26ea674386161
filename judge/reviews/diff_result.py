"""What `judge diff` finds, and whether it passes."""

import logging
from typing import Any

from judge.audits.sample import BLIND_NOTICE, hides_judge
from judge.mqm import SEVERITIES, Severity
from judge.problems import InputError
from judge.reviews.change_tables import change_counts_table, change_list_tables
from judge.reviews.deterioration import deterioration
from judge.reviews.fates import with_review_of
from judge.reviews.notices import some_of
from judge.reviews.run_diff import RunDiff
from judge.runs import rows
from judge.runs.arguments import NamedRun
from judge.runs.changes import Change, Changes
from judge.tables.result_frame import ResultFrame, result_frame

log = logging.getLogger(__name__)

_OWN_COLUMNS = ("change", "judge", "document", "id", "where")
_TEXT_COLUMNS = ("rejected", "raised_again", "was", "source", "translation", "now")


def diff_result(
    earlier: NamedRun, later: NamedRun, fail_on: Severity | None, fail_if_worse: bool
) -> tuple[Changes, ResultFrame]:
    _check_judges(earlier, later)
    compared = RunDiff.of(earlier.run, with_review_of(later.run, earlier.run))
    _check_documents(compared, earlier, later)
    changes = compared.changes(earlier.name)
    tables = [*change_list_tables(changes), change_counts_table(changes)]
    failures = _new_errors(changes, fail_on) if fail_on else []
    complete = later.run.complete
    if fail_if_worse:
        table, worse = deterioration(compared.pairs, later.run.scoring.weights, later.run.seed)
        tables.append(table)
        failures += worse
        complete = complete and earlier.run.complete
    columns = [*_OWN_COLUMNS, *rows.ERROR_FIELDS, *_TEXT_COLUMNS]
    found = [_row(change) for change in changes.errors]
    if hides_judge(earlier.run) or hides_judge(later.run):
        log.warning("%s", BLIND_NOTICE)
        found, tables, failures = [], [], ["the new run has more errors"] if failures else []
    return changes, result_frame(found, tables, complete=complete, failures=failures, columns=columns)


def _check_judges(earlier: NamedRun, later: NamedRun) -> None:
    old, new = earlier.run.judge_records, later.run.judge_records
    if not old.keys() & new.keys():
        raise InputError(
            f"{earlier.name} was judged by {', '.join(old)} and {later.name} by {', '.join(new)}. "
            "Judge both with one judge, or set the judges side by side with judge compare."
        )
    for name in sorted(old.keys() ^ new.keys()):
        log.warning("Only one of the runs has the judge %s, so it is left out.", name)
    for name in sorted(old.keys() & new.keys()):
        if differing := old[name].signature.differences(new[name].signature):
            log.warning("%s has another %s in the new run, which can change its errors too.", name, differing)


def _check_documents(compared: RunDiff, earlier: NamedRun, later: NamedRun) -> None:
    if not compared.pairs:
        raise InputError(f"No document of {earlier.name} has the name or the source of one in {later.name}.")
    for deliveries, run in ((compared.removed, earlier), (compared.added, later)):
        if names := list(dict.fromkeys(each.document.id for each in deliveries)):
            log.warning("Documents that only %s has: %s.", run.name, some_of(names))


def _new_errors(changes: Changes, fail_on: Severity) -> list[str]:
    """An open error counts if it was rejected before, or too mild to fail."""
    failing = SEVERITIES[SEVERITIES.index(fail_on) :]
    standing = [each for each in changes.errors if not each.rejected]
    new = [each for each in standing if each.change == "new" or each.raised_again or each.was not in (None, *failing)]
    counts = {severity: sum(each.error.severity == severity for each in new) for severity in reversed(failing)}
    return [f"{count:,} new {severity}" for severity, count in counts.items() if count]


def _row(change: Change) -> dict[str, Any]:
    own, texts = ({name: getattr(change, name) for name in names} for names in (_OWN_COLUMNS, _TEXT_COLUMNS))
    return own | rows.error_row(change.error) | texts
