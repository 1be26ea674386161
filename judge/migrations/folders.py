"""The files that a release wrote into a folder before folders had a manifest.

Only here are files known by their names and looks. A wrong guess loses nothing, as all are copied before they are
adopted.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

_RUN_FILES = (
    "run.json documents.jsonl windows.jsonl scores.csv review.json audit_sample.json changes.json report.html "
    "appendix.tex plots/ranking.p?? plots/scatter.p?? plots/error_types_*.p??"
).split()
_RUN_TABLES = (
    "summary mqm_scores severity_counts system_tests mode_tests domains locales scorecard coverage cost review audit "
    "audit_tests audit_judge rankings agreement severity_confusion"
).split()
_EXPORTS = (
    "scorecard.xlsx errors.csv mqm.tsv issues*.xlf pearmut.json errors.sarif junit.xml mt-metrics-eval/**/* notes/**/*"
).split()
# Of `compare`, `meta`, `probe` and `score`, whose folders are known by their tables.
_LISTS = ("consensus_errors.csv", "metrics.csv", "missed_terms.csv", "inconsistent_terms.csv")
_PLOTS = ("scatter", "trade_off", "mode_effect", "agreement_by_cost")
_TABLE_MARKS = (b"% Written by judge", b"\\providecommand{\\resizebox}")
_TABLE_SUFFIXES = ("tex", "md", "csv")


def unlisted_outputs(folder: Path, command: str) -> dict[str, str]:
    """Each file's path in the folder, with the command that wrote it. `command` is the one that writes there now."""
    if _holds_run(folder):
        tables = [f"tables/{name}.{suffix}" for name in _RUN_TABLES for suffix in _TABLE_SUFFIXES]
        exports = _found(folder, (f"exports/{name}" for name in _EXPORTS))
        return dict.fromkeys(_found(folder, [*_RUN_FILES, *tables]), "run") | dict.fromkeys(exports, "export")
    marked = [name for name in _found(folder, ["*.tex", "tables/*.tex"]) if _is_marked(folder / name)]
    if not marked or command not in ("compare", "meta", "probe", "score"):
        return {}
    tables = [name.removesuffix("tex") + suffix for name in marked for suffix in _TABLE_SUFFIXES]
    plots = [f"{parent}{name}.p??" for name in _PLOTS for parent in ("", "plots/")]
    return dict.fromkeys(_found(folder, [*tables, *_LISTS, *plots]), command)


def _holds_run(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("run.json", "documents.jsonl", "windows.jsonl"))


def _is_marked(table: Path) -> bool:
    content = table.read_bytes()
    return any(mark in content for mark in _TABLE_MARKS)


def _found(folder: Path, patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        yield from (path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file())
