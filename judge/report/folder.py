"""Write the tables, plots, appendix and page that are made from a run."""

from pathlib import Path

from judge.runs.run import Run


def write_report_files(run: Run, folder: Path) -> None:
    """Write `tables/`, `plots/`, `appendix.tex` and `report.html`. `layout.report_files` must know each name."""
    # Imported here: a run without a report should not wait for matplotlib.
    from judge.report.contents import write_contents

    write_contents(run, folder)
