from pathlib import Path

from judge.cli.options import Json
from judge.cli.status import DONE


def compare(
    runs: list[Path], /, *, out: Path | None = None, weights: str | None = None, windows: int = 10, json: Json = False
) -> int:
    """Set two or more judges side by side, with their consensus.

    Args:
        runs: A run folder with several judges, or several folders.
        out: Where to write the tables and the plot. Default: compare/ in the first run folder.
        weights: A scheme's name, or MINOR,MAJOR,CRITICAL. Default: the run's.
        windows: How many of the windows on which the judges differ most to list.
    """
    from judge.cli.terminal import out_json, say, show
    from judge.report.comparing import comparison_tables, write_comparison
    from judge.runs.joining import open_runs
    from judge.stats import comparison

    result = comparison.compare(open_runs(runs).rescored(weights=weights), windows)
    write_comparison(result, out := out or runs[0] / "compare")
    if json:
        out_json(result.pairs)
    for table in () if json else comparison_tables(result):
        show(table)
    say(f"Wrote the tables, the scatter plot and the consensus errors to {out}.")
    return DONE
