"""`judge compare`."""

from pathlib import Path

from judge import outputs
from judge.joins.joint_run import open_runs
from judge.results import comparison
from judge.results.comparing import comparison_tables, write_comparison
from judge.runs.arguments import Runs
from judge.settings import PathName
from judge.tables.result_frame import ResultFrame, result_frame


def compare(runs: Runs, *, out: PathName | None = None, weights: str | None = None, windows: int = 10) -> ResultFrame:
    """Set two or more judges side by side: a row for each pair. `runs` are runs or their folders.

    `windows` is how many of the windows on which a pair differs most are listed. With `out`, the tables, the scatter
    plot and the consensus errors are written there.
    """
    compared = comparison.compare(open_runs(runs).rescored(weights=weights), windows)
    if out is not None:
        with outputs.replacing(Path(out), "compare") as stage:
            write_comparison(compared, stage)
    return result_frame(compared.pairs, comparison_tables(compared))
