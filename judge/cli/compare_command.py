from pathlib import Path

import judge as library
from judge.cli.options import Json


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
    from judge.cli.outcome import show_result
    from judge.cli.terminal import say

    out = out or runs[0] / "compare"
    status = show_result(library.compare(runs, out=out, weights=weights, windows=windows), json)
    say(f"Wrote the tables, the scatter plot and the consensus errors to {out}.")
    return status
