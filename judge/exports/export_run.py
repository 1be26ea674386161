"""`judge export`."""

from collections.abc import Sequence
from pathlib import Path

from judge.exports import export as write_exports
from judge.problems import InputError
from judge.runs.consensus import Votes, with_consensus
from judge.runs.joining import Runs, first_folder, open_runs
from judge.settings import PathName


def export(
    runs: Runs,
    *,
    format: str | Sequence[str] | None = None,
    out: PathName | None = None,
    weights: str | None = None,
    consensus: Votes = False,
) -> list[Path]:
    """Write runs, or their folders, in the formats of `judge export`, such as `xlsx` or `sarif`. Returns the files.

    `out` is a file or a folder, by default `exports/` in the first run's folder. With no `format`, a file gets what
    its suffix names and a folder gets all but `notes`.
    """
    if out is None:
        folder = first_folder(runs)
        if folder is None:
            raise InputError("A run that is not given as its folder needs out= to be exported.")
        out = folder / "exports"
    formats = [format] if isinstance(format, str) else list(format or ())
    return write_exports(with_consensus(open_runs(runs), consensus).rescored(weights=weights), Path(out), formats)
