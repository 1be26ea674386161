"""A run folder with its report: the tables, plots, appendix and page, which change together with the run."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from judge import escaping, staging
from judge.accounts import added_up
from judge.engine.spending_log import SpendingLog
from judge.joins.consensus import Votes, with_consensus
from judge.joins.joint_run import open_runs
from judge.judges.config import read_config
from judge.mqm import Severity
from judge.options import Aggregate
from judge.problems import InputError
from judge.reviews.fates import with_review_of
from judge.runs import store
from judge.runs.arguments import Runs, first_folder, listed
from judge.runs.folder import check_folder, put_run, stored_run
from judge.runs.run import Run
from judge.settings import PathName
from judge.tables.table import table_files

log = logging.getLogger(__name__)

PAGE = "report.html"
_TABLES = "summary mqm_scores severity_counts system_tests mode_tests domains locales scorecard coverage cost".split()
_TABLES += ["glossary_effect", "worst_terms", "doubtful_entries"]
_REVIEW_TABLES = ["review", "audit", "audit_tests", "audit_judge"]
_COMPARISON_TABLES = ["rankings", "agreement", "severity_confusion"]
_PLOTS = ["ranking", "glossary_effect", "worst_terms"]


def write_report(
    run: Runs,
    out: PathName | None = None,
    *,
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
    review. `config` is a file with display names, by default `judge.toml`. `consensus` adds the judges' consensus as
    one more judge: True, or the number of votes that an error needs. The other keywords are `Run.rescored`'s.
    """
    own_folder = first_folder(run) if len(listed(run)) == 1 else None
    folder = Path(out) if out is not None else own_folder
    if folder is None:
        raise InputError("Only a single run folder is reported in place. Give out=.")
    names = read_config(None if config is None else Path(config)).names

    def as_asked(given: Run) -> Run:
        rescored = given.rescored(
            weights=weights, aggregate=aggregate, fail_above=fail_above, fail_on=fail_on, seed=seed
        )
        return with_consensus(rescored.with_names(names), consensus)

    if own_folder is not None and own_folder.resolve() == folder.resolve():
        with held_run(folder) as stored:
            return put_run(as_asked(stored), folder, stored, write_report_files)
    joined = as_asked(open_runs(run))
    with staging.locked(folder):
        earlier = stored_run(Run, folder)
        return put_run(with_review_of(joined, earlier), folder, earlier, write_report_files)


@contextmanager
def held_run(folder: Path) -> Iterator[Run]:
    """The run of a folder that no other command can change meanwhile."""
    store.check_is_run(folder)
    with staging.locked(folder):
        yield Run.open(folder)


def check_destination(folder: Path, judges: Iterable[str], report: bool) -> None:
    """Raise now what would stop a run of these judges from being saved after it is paid for."""
    remains = store.read_remains(Run, folder)
    names = list(judges)
    tables = _TABLES + _REVIEW_TABLES * bool(remains.review or remains.audit) + _COMPARISON_TABLES * (len(names) > 1)
    plots = [*_PLOTS, *(escaping.file_name(f"error_types_{judge}") for judge in names), *["scatter"] * (len(names) > 1)]
    files = [PAGE, "appendix.tex", *(f"tables/{name}" for name in table_files(tables))]
    files += [f"plots/{name}.{suffix}" for name in plots for suffix in ("png", "pdf")]
    check_folder(folder, files if report else ())


def save_new_run(run: Run, folder: Path, spending_log: SpendingLog, dry_run: bool, report: bool) -> Run:
    """Returns the run as it was saved: with the folder's review, and what earlier commands spent."""
    with staging.locked(folder):
        earlier = stored_run(Run, folder)
        if dry_run and any(assessment.judged for assessment in earlier.assessments):
            log.warning("%s holds judged windows, so the dry run leaves it as it is.", folder)
            return run
        stored = added_up(earlier.earlier_spending, earlier.accounts)
        run = replace(run, earlier_spending=spending_log.settle(run.accounts, stored))
        write_report = write_report_files if report and not dry_run else None
        run = put_run(with_review_of(run, earlier), folder, earlier, write_report)
        spending_log.remove_if_alone()
        return run


def write_report_files(run: Run, folder: Path) -> None:
    # Imported here: a run without a report should not wait for matplotlib.
    from judge.report.contents import write_contents

    write_contents(run, folder, folder / PAGE)
