"""Write a run's folder with all that is made from it."""

import os
from pathlib import Path

from judge.runs.run import Run
from judge.runs.scorecard import scorecards
from judge.runs.writing import writing

_TABLES = (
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


def clear_report(folder: Path) -> None:
    """Remove our own tables and plots, so that none outlives the scores that it showed."""
    patterns = [f"tables/{name}.{suffix}" for name in _TABLES for suffix in ("tex", "md", "csv")]
    patterns += [f"plots/{name}.{suffix}" for name in ("ranking", "error_types_*") for suffix in ("pdf", "png")]
    with writing(folder):
        for pattern in (*patterns, "report.html"):
            for path in folder.glob(pattern):
                path.unlink(missing_ok=True)


def write_report(run: Run, out: str | os.PathLike[str], *, verdicts: bool = True) -> None:
    """Write the run's own files, `tables/`, `plots/` and `report.html`. See `Run.save` for `verdicts`."""
    # Imported here, as a dry run needs neither pandas nor matplotlib.
    from judge.report import account_tables, figures, html, mqm_plots, mqm_tables

    folder = Path(out)
    clear_report(folder)
    run.save(folder, verdicts)
    results = mqm_tables.results_of(run)
    overview = [
        mqm_tables.summary_table(results),
        account_tables.scorecard_table(run, scorecards(run)),
        *([account_tables.review_table(run)] if run.decisions else []),
        account_tables.coverage_table(run),
        account_tables.cost_table(run.judges),
    ]
    papers = [
        mqm_tables.weighted_table(results),
        mqm_tables.severity_table(results),
        *mqm_tables.paired_tables(results),
    ]
    for table in (*overview, *papers):
        table.write(folder / "tables")
    images = {}
    with figures.style():
        if ranking := mqm_plots.ranking_plot(results):
            images["Mean MQM score of each system"] = figures.save(ranking, folder / "plots", "ranking")
        for judge in results.judges:
            if plot := mqm_plots.error_type_plot(run, results, judge):
                images[f"Errors by type and severity, {judge}"] = figures.save(
                    plot, folder / "plots", f"error_types_{judge}"
                )
    html.write_page(run, overview, images, folder / "report.html")
