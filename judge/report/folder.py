"""Write a run's folder with all that is made from it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from judge.report.table import SUFFIXES, Table
from judge.runs.run import Run
from judge.runs.run_files import identified, write_run
from judge.runs.writing import writing

if TYPE_CHECKING:
    from judge.report.results import Results

_PAGE = "report.html"
_TABLE_NAMES = (
    "summary",
    "mqm_scores",
    "severity_counts",
    "system_tests",
    "mode_tests",
    "scorecard",
    "review",
    "coverage",
    "cost",
)
_PLOT_PATTERNS = ("ranking.pdf", "ranking.png", "error_types_*.pdf", "error_types_*.png")


def clear_report(folder: Path) -> None:
    """Remove our own tables, plots and page, so that none outlives the scores that it showed."""
    paths = [folder / _PAGE]
    with writing(folder):
        for name in _TABLE_NAMES:
            paths += [folder / "tables" / f"{name}.{suffix}" for suffix in SUFFIXES]
        for pattern in _PLOT_PATTERNS:
            paths += (folder / "plots").glob(pattern)
        for path in paths:
            if path.exists():
                path.unlink(missing_ok=True)


def write_report(run: Run, out: str | os.PathLike[str], *, verdicts: bool = True) -> "Results":
    """Write the run's own files, `tables/`, `plots/` and `report.html`. See `Run.save` for `verdicts`.

    Returns the statistics that they show.
    """
    # Here and below: a run that only clears its report should not wait for these, and least for matplotlib.
    from judge.report.html import write_page
    from judge.report.results import Results

    folder = Path(out)
    clear_report(folder)
    run = identified(run, folder)
    write_run(run, folder, verdicts)
    results = Results(run)
    overview = _write_tables(results, folder / "tables")
    images = _write_plots(results, folder / "plots")
    write_page(run, overview, images, folder / _PAGE)
    return results


def _write_tables(results: "Results", folder: Path) -> list[Table]:
    """Returns those that the page shows."""
    from judge.report import account_tables, mqm_tables

    run = results.run
    overview = [mqm_tables.summary_table(results), account_tables.scorecard_table(run)]
    if run.decisions:
        overview.append(account_tables.review_table(run))
    overview.append(account_tables.coverage_table(run))
    overview.append(account_tables.cost_table(run.accounts).with_notes(run.sample_notes))
    for_papers = [mqm_tables.weighted_table(results), mqm_tables.severity_table(results)]
    for_papers += mqm_tables.paired_tables(results)
    for table in overview + for_papers:
        table.write(folder)
    return overview


def _write_plots(results: "Results", folder: Path) -> dict[str, bytes]:
    """Returns each plot's PNG, by its caption."""
    from judge.report import figures
    from judge.report.error_type_plot import error_type_plot
    from judge.report.ranking_plot import ranking_plot

    images = {}
    notes = results.run.sample_notes
    with figures.style():
        if ranking := ranking_plot(results):
            images["Mean MQM score of each system"] = figures.save(ranking, folder, "ranking", notes)
        for judge in results.judges:
            if plot := error_type_plot(results, judge):
                image = figures.save(plot, folder, f"error_types_{judge}", notes)
                images[f"Errors by type and severity, {judge}"] = image
    return images
