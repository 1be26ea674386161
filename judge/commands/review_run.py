"""`judge review`."""

from pathlib import Path

from judge.report.folder import write_report
from judge.runs.joining import RunOrFolder
from judge.runs.review import apply_review
from judge.runs.run import Run
from judge.settings import PathName


def review(run: RunOrFolder, file: PathName) -> Run:
    """The run with the decisions in `file`, as the report page saves them. The verdicts stay untouched.

    Given a run's folder, the decisions are stored there and its report is made again.
    """
    if isinstance(run, Run):
        return apply_review(run, Path(file))
    reviewed = apply_review(Run.open(run), Path(file))
    write_report(reviewed, run, verdicts=False)
    return reviewed
