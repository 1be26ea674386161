"""`judge review`."""

from pathlib import Path

from judge.report.folder import held_run, write_report_files
from judge.reviews.review_intake import apply_review
from judge.runs.folder import put_run
from judge.runs.joining import RunOrFolder, check_is_one
from judge.runs.run import Run
from judge.settings import PathName


def review(run: RunOrFolder, file: PathName) -> Run:
    """The run with the decisions in `file`, as the report page saves them. The verdicts stay untouched.

    Given a run's folder, the decisions are stored there and its report is made again.
    """
    check_is_one(run)
    if isinstance(run, Run):
        return apply_review(run, Path(file))
    with held_run(Path(run)) as stored:
        return put_run(apply_review(stored, Path(file)), Path(run), stored, write_report_files)
