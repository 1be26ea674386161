from pathlib import Path

from judge.cli.options import Json
from judge.cli.status import DONE, INCOMPLETE


def meta(runs: list[Path], /, *, human: Path, weights: str = "wmt", seed: int = 0, json: Json = False) -> int:
    """Measure how well a run agrees with human MQM ratings.

    Args:
        runs: Run folders made from the ratings file.
        human: The ratings: WMT's TSV, or a .tar.gz that holds it.
        weights: For the judge's errors. The default is the scheme of the human scores.
        seed: For the sign flips.
    """
    from judge.cli.terminal import out_json, show
    from judge.readers.ratings import read_ratings
    from judge.report.trust_tables import meta_table
    from judge.runs.joining import open_runs
    from judge.stats.human_agreement import agreement_rows

    run = open_runs(runs).rescored(weights=weights, seed=seed)
    rows = agreement_rows(run, read_ratings(human), seed)
    if json:
        out_json(rows)
    else:
        show(meta_table(rows, run.scoring.weights))
    return DONE if run.complete else INCOMPLETE
