"""The commands that add to a stored run and make its report again: `review`, `audit` and `diff`."""

import logging
from dataclasses import replace
from pathlib import Path

from judge.audits.results import AuditResults, audit_results, simulated
from judge.audits.sample import planned_audit, with_sample
from judge.audits.tables import audit_frame
from judge.mqm import Severity
from judge.report.folder import PAGE, held_run, write_report_files
from judge.reviews.diff_result import diff_result
from judge.reviews.review_file import apply_review
from judge.runs.arguments import RunOrFolder, check_is_one, named_run
from judge.runs.folder import put_run
from judge.runs.run import Run
from judge.settings import PathName, Settings
from judge.tables.result_frame import ResultFrame

log = logging.getLogger(__name__)


def review(run: RunOrFolder, file: PathName) -> Run:
    """The run with the decisions in `file`, as the report page saves them. The verdicts stay untouched.

    Given a run's folder, the decisions are stored there and its report is made again.
    """
    check_is_one(run)
    if isinstance(run, Run):
        return apply_review(run, Path(file))
    with held_run(Path(run)) as stored:
        return put_run(apply_review(stored, Path(file)), Path(run), stored, write_report_files)


def audit(
    run: RunOrFolder,
    windows: int | None = None,
    seed: int | None = None,
    human: PathName | None = None,
    *,
    blind: bool | None = None,
    judge: str | None = None,
) -> ResultFrame:
    """Each system's score as a person would score all of it, from a random sample of `windows` for each.

    Given a run's folder, the sample is stored there and its page leads a reviewer through it. The rows' `estimate`,
    `low` and `high` are the mean penalty of a document, and NaN until `review` has stored her checks. `blind` hides
    the marks of `judge` from her. What is not given stays as the run's audit has it, or else is 100 windows and seed 1.

    With `human`, those ratings stand in for her and nothing is stored. The figures are then for a rated segment.
    """
    check_is_one(run)
    given = {"windows": windows, "seed": seed, "blind": blind, "judge": judge}
    if human is not None:
        opened = named_run(run).run
        plan = planned_audit(opened, None, given)
        return audit_frame(simulated(opened, plan, Path(human)), opened)
    if isinstance(run, Run):
        if run.audit is None:
            log.warning("A reviewer needs the page. Save the run, and give judge.audit its folder.")
        return audit_frame(audit_results(run, planned_audit(run, run.audit, given)), run)
    with held_run(Path(run)) as stored:
        plan = with_sample(stored.assessments, planned_audit(stored, stored.audit, given))
        audited = put_run(replace(stored, audit=plan), Path(run), stored, write_report_files)
    results = audit_results(audited, plan)
    _say_what_is_next(results, Path(run))
    return audit_frame(results, audited)


def _say_what_is_next(results: AuditResults, folder: Path) -> None:
    if all(part.checked == part.sampled for each in results.estimates for part in each.parts):
        return
    log.warning(
        "Open %s, choose Audit and check each window. Then: judge review %s FILE", folder / "report.html", folder
    )
    if results.audit.blind:
        log.warning("The page shows nothing but the audit until all of it is stored, or until --no-blind.")
    else:
        log.warning("The reviewer sees the marks of %s, which can sway her. --blind hides them.", results.audit.judge)


def diff(
    old: RunOrFolder,
    new: RunOrFolder,
    *,
    fail_on: Severity | None = None,
    fail_if_worse: bool = False,
    report: bool = True,
) -> ResultFrame:
    """A row for each error, whose `change` is `fixed`, `new` or `open`. The old run's decisions count in the new.

    `passed` is false if `fail_on` finds a new error of that severity or worse, if `fail_if_worse` finds a higher
    penalty by a paired test, or if the new run is incomplete. With `report`, a new run's folder and its page get
    the changes.
    """
    Settings.of(fail_on=fail_on)
    earlier, later = named_run(old), named_run(new)
    changes, result = diff_result(earlier, later, fail_on, fail_if_worse)
    if report and not isinstance(new, Run) and changes != later.run.changes:
        folder = Path(new)
        with held_run(folder) as stored:
            # Another command may have replaced the run since it was read.
            if stored.assessments == later.run.assessments:
                write_report = write_report_files if (folder / PAGE).exists() else None
                put_run(replace(stored, changes=changes), folder, stored, write_report)
    return result
