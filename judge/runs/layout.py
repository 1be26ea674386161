"""The files of a run folder, and which of those that are there judge wrote."""

import re
from collections.abc import Iterable
from pathlib import Path

from judge.problems import InputError
from judge.runs import authorship
from judge.runs.audit_records import AUDIT_FILE
from judge.runs.authorship import Recogniser, beginning_with, is_ours
from judge.runs.changes import CHANGES_FILE
from judge.runs.decisions import REVIEW_FILE
from judge.runs.storage import read_description

VERDICT_FILES = ("documents.jsonl", "windows.jsonl")
RUN_FILES = (*VERDICT_FILES, REVIEW_FILE, AUDIT_FILE, CHANGES_FILE, "scores.csv", "run.json")
"""A run's own files. The others are made from them."""
PAGE = "report.html"
APPENDIX = "appendix.tex"
MAX_PLOT_PARTS = 7
"""How many pages a judge's plot of error types can fill."""
EARLIER = "earlier"

_TABLES = (
    "summary",
    "mqm_scores",
    "severity_counts",
    "system_tests",
    "mode_tests",
    "domains",
    "locales",
    "scorecard",
    "coverage",
    "cost",
)
_REVIEW_TABLES = ("review", "audit", "audit_tests", "audit_judge")
_COMPARISON_TABLES = ("rankings", "agreement", "severity_confusion")

_is_description = beginning_with(r'\{\s*"format": ?\d+,\s*"signature": ?"')
_is_verdicts = beginning_with(r'\{"judge": ?".*", ?"document": ?".*", ?"window": ?\d')
_is_changes = beginning_with(r'\{"since":".*","errors":\[')
_is_scores = beginning_with("judge,system,mode,direction,doc,windows,")
_is_page = beginning_with(r"(?s)<!doctype html>.{0,1000}" + re.escape("content=\"default-src 'none'; img-src data:"))


def holds_run(folder: Path) -> bool:
    """Whole or damaged."""
    return is_ours(folder / "run.json", _is_description) or is_ours(folder / "windows.jsonl", _is_verdicts)


def run_files(folder: Path) -> dict[Path, Recogniser]:
    """In a run folder these names are the run's even if damaged, as a damaged run is kept when it is replaced."""
    is_run_folder = holds_run(folder)
    files: dict[Path, Recogniser] = {folder / name: lambda _: is_run_folder for name in RUN_FILES}
    files[folder / "scores.csv"] = _is_scores
    files[folder / CHANGES_FILE] = _is_changes
    # A review is read before it is written, wherever it came from, and is refused then if it is none.
    files[folder / REVIEW_FILE] = lambda _: True
    return files


def error_plot_name(judge: str, part: int) -> str:
    return f"error_types_{judge}" if part == 1 else f"error_types_{judge}_part{part}"


def report_files(folder: Path, judges: Iterable[str], reviewed: bool = True) -> dict[Path, Recogniser]:
    """All that a report on these judges can have."""
    names = list(judges)
    tables = [*_TABLES, *_REVIEW_TABLES] if reviewed else [*_TABLES]
    plots = ["ranking", *(error_plot_name(judge, part) for judge in names for part in range(1, MAX_PLOT_PARTS + 1))]
    if len(names) > 1:
        tables += _COMPARISON_TABLES
        plots.append("scatter")
    return {
        folder / PAGE: _is_page,
        folder / APPENDIX: authorship.is_latex,
        **authorship.table_files(folder / "tables", tables),
        **authorship.plot_files(folder / "plots", plots),
    }


def written_files(folder: Path) -> list[Path]:
    """The run's files and those of its report that are in the folder, without any of a user's."""
    try:
        judges = list(read_description(folder).judges)
    except InputError:
        judges = []
    files = run_files(folder) | report_files(folder, judges)
    return [path for path, recognise in files.items() if is_ours(path, recognise)]


def next_earlier(folder: Path) -> Path:
    """Where the folder's run is kept if it is replaced now."""
    numbers = [int(path.name) for path in (folder / EARLIER).glob("*") if path.name.isdecimal()]
    return folder / EARLIER / str(max(numbers, default=0) + 1)
