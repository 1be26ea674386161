from pathlib import Path

import judge as library
from judge.cli.options import Json
from judge.mqm import Severity


def diff(
    old: Path,
    new: Path,
    /,
    *,
    fail_on: Severity | None = None,
    fail_if_worse: bool = False,
    no_report: bool = False,
    json: Json = False,
) -> int:
    """List the errors that are fixed, new and still open since an earlier run.

    Args:
        old: The earlier run folder. Its review counts in the later run too.
        new: The later run folder. Its page gets the changes.
        fail_on: Exit with 4 on a new error of this severity or worse.
        fail_if_worse: Exit with 4 if a paired test finds the penalty higher.
        no_report: Write nothing to the later run's folder.
    """
    from judge.cli.outcome import show_result
    from judge.cli.terminal import say

    result = library.diff(old, new, fail_on=fail_on, fail_if_worse=fail_if_worse, report=not no_report)
    status = show_result(result, json)
    if not result.complete:
        say("Some windows are not judged, so this is not the whole difference. Finish the runs.")
    elif fail_on or fail_if_worse:
        say("Pass." if result.passed else f"Fail: {'; '.join(result.failures)}.")
    return status
