from pathlib import Path

import judge as library
from judge.cli.options import ConsensusFlags, Format
from judge.cli.status import DONE, INCOMPLETE


def export(
    runs: list[Path],
    /,
    *,
    format: list[Format] | None = None,
    out: Path | None = None,
    weights: str | None = None,
    agreed: ConsensusFlags = ConsensusFlags(),
) -> int:
    """Write a run as a workbook, CSV, WMT's formats, XLIFF, Pearmut, SARIF, JUnit, or notes in its own files.

    Args:
        runs: Run folders.
        format: Repeatable. Default: what the suffix of --out names, else all but notes.
        out: A file or a folder. Default: exports/ in the first run folder.
        weights: A scheme's name, or MINOR,MAJOR,CRITICAL. Default: the run's.
    """
    from judge.cli import terminal

    run = library.open_runs(runs)
    for path in library.export(
        run, format=format, out=out or runs[0] / "exports", weights=weights, consensus=agreed.votes_needed
    ):
        terminal.out(str(path))
    return DONE if run.complete else INCOMPLETE
