"""`judge report`."""

from functools import partial
from pathlib import Path

from judge.judges.config import read_config
from judge.mqm import Severity
from judge.problems import InputError
from judge.report.folder import write_report_files
from judge.report.saving import save_with_review
from judge.runs.consensus import Votes, with_consensus
from judge.runs.joining import Runs, first_folder, listed, open_runs
from judge.runs.replacing import holding, holding_run
from judge.runs.run import Run
from judge.settings import Aggregate, PathName


def write_report(
    run: Runs,
    out: PathName | None = None,
    *,
    verdicts: bool = True,
    weights: str | None = None,
    aggregate: Aggregate | None = None,
    fail_above: float | None = None,
    fail_on: Severity | None = None,
    seed: int | None = None,
    config: PathName | None = None,
    consensus: Votes = False,
) -> Run:
    """Write a run's own files, `tables/`, `plots/`, `appendix.tex` and `report.html`, offline. Returns the run.

    `run` is a run or its folder, or several to join. `out` is by default a single run's own folder, and keeps its
    review. With `verdicts` off, those that are in `out` are left as they are. `config` is a file with display names,
    by default `judge.toml`. `consensus` adds the judges' consensus as one more judge: True, or the number of votes
    that an error needs. The other keywords are `Run.rescored`'s.
    """
    own_folder = first_folder(run) if len(listed(run)) == 1 else None
    target = Path(out) if out is not None else own_folder
    if target is None:
        raise InputError("Only a single run folder is reported in place. Give out=.")
    names = read_config(None if config is None else Path(config)).names
    rescored = partial(
        Run.rescored, weights=weights, aggregate=aggregate, fail_above=fail_above, fail_on=fail_on, seed=seed
    )
    if own_folder is not None and own_folder.resolve() == target.resolve():
        with holding_run(target, Run.open) as (held, stored):
            run = rescored(stored).with_names(names)
            if consensus is not False:
                return held.replace(with_consensus(run, consensus), write_report_files)
            return held.update(run, write_report_files)
    joined = with_consensus(rescored(open_runs(run)).with_names(names), consensus)
    with holding(target, Run.open) as held:
        return save_with_review(joined, held, write_report_files, verdicts)
