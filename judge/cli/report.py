from dataclasses import asdict
from pathlib import Path

from judge.cli.options import Scoring


def report(
    runs: list[Path], /, *, out: Path | None = None, seed: int | None = None, scoring: Scoring = Scoring()
) -> int:
    """Remake scores, tables, plots and the report from run folders, without the network.

    Args:
        runs: Run folders: other judges, other systems, or the shards of one run.
        out: Where to write. Default: the run's own folder, or runs/joined for several.
        seed: For resampling.
    """
    from judge.cli.outcome import conclude, warn_of_old_exports
    from judge.cli.terminal import say
    from judge.report.folder import write_report
    from judge.runs.joining import open_runs

    run = open_runs(runs).rescored(**asdict(scoring), seed=seed)
    out = out or (runs[0] if len(runs) == 1 else Path("runs/joined"))
    results = write_report(run, out, verdicts=[folder.resolve() for folder in runs] != [out.resolve()])
    status = conclude(run, results)
    warn_of_old_exports(out)
    say(f"Wrote {out / 'report.html'}, with scores, tables and plots in {out}.")
    return status
