from pathlib import Path

import judge as library
from judge.cli.options import ConsensusFlags, ScoringFlags, keywords_of


def report(
    runs: list[Path],
    /,
    *,
    out: Path | None = None,
    seed: int | None = None,
    config: Path | None = None,
    scoring: ScoringFlags = ScoringFlags(),
    agreed: ConsensusFlags = ConsensusFlags(),
) -> int:
    """Remake scores, tables, plots, the appendix and the report from run folders, without the network.

    Args:
        runs: Run folders: other judges, other systems, or the shards of one run.
        out: Where to write. Default: the run's own folder, or runs/joined for several.
        seed: For resampling.
        config: The file of display names. Default: judge.toml.
    """
    from judge.cli.outcome import conclude
    from judge.cli.terminal import say

    out = out or (runs[0] if len(runs) == 1 else Path("runs/joined"))
    keywords = keywords_of(scoring, seed=seed, config=config, consensus=agreed.votes_needed)
    status = conclude(library.write_report(runs, out, **keywords))
    say(f"Wrote {out / 'report.html'}, with scores, tables, plots and appendix.tex in {out}.")
    return status
