"""`judge meta`."""

from pathlib import Path

from judge.commands.result_frame import ResultFrame, result_frame
from judge.readers.any_ratings import read_ratings
from judge.report.trust_tables import meta_table
from judge.runs.joining import Runs, open_runs
from judge.settings import PathName
from judge.stats.human_agreement import agreement_rows


def meta(runs: Runs, *, human: PathName, weights: str = "wmt", seed: int = 0) -> ResultFrame:
    """Measure how well runs agree with the human MQM ratings in `human`: a row for each judge and baseline.

    `weights` are for the judges' errors. The default is the scheme of the human scores.
    """
    run = open_runs(runs).rescored(weights=weights, seed=seed)
    rows = agreement_rows(run, read_ratings(Path(human)), seed)
    table = meta_table(rows, run.scoring.weights).with_notes(run.sample_notes)
    return result_frame(rows, [table], complete=run.complete)
