"""`judge review`."""

from pathlib import Path

from judge.problems import InputError
from judge.report.folder import write_report_files
from judge.reviews.taking import apply_review
from judge.runs.joining import RunOrFolder, listed
from judge.runs.replacing import holding_run
from judge.runs.run import Run
from judge.settings import PathName


def review(run: RunOrFolder, file: PathName) -> Run:
    """The run with the decisions in `file`, as the report page saves them. The verdicts stay untouched.

    Given a run's folder, the decisions are stored there and its report is made again.
    """
    if listed(run) != [run]:
        raise InputError("A review is of one run. Give a judge.Run or its folder, not a list.")
    if isinstance(run, Run):
        return apply_review(run, Path(file))
    with holding_run(Path(run), Run.open) as (held, stored):
        return held.update(apply_review(stored, Path(file)), write_report_files)
