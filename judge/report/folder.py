"""Write the tables, plots and page that are made from a run."""

from pathlib import Path
from typing import TYPE_CHECKING

from judge.report.table import Table
from judge.runs.layout import PAGE
from judge.runs.run import Run

if TYPE_CHECKING:
    from judge.report.results import Results


def write_report_files(run: Run, folder: Path) -> None:
    """Write `tables/`, `plots/` and `report.html`. `layout.report_files` must know each of their names."""
    # Here and below: a run without a report should not wait for these, and least for matplotlib.
    from judge.report.html import write_page
    from judge.report.results import Results

    results = Results(run)
    overview = _write_tables(results, folder / "tables")
    images = _write_plots(results, folder / "plots")
    write_page(results, overview, images, folder / PAGE)


def _write_tables(results: "Results", folder: Path) -> list[Table]:
    """Returns those that the page shows."""
    from judge.report import account_tables, mqm_tables
    from judge.report.domain_table import domain_table

    run = results.run
    overview = [mqm_tables.summary_table(results), account_tables.scorecard_table(run)]
    if by_domain := domain_table(results):
        overview.append(by_domain)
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
