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
_TABLE_SUFFIXES = ("tex", "md", "csv")
_TABLE_COMMANDS = ("compare", "meta", "probe", "score")
# Today's tables have neither.
_TABLE_MARKS = (b"% Written by judge", b"\\providecommand{\\resizebox}")


def run_outputs(folder: Path) -> dict[str, str]:
    """The files of a run folder by their paths in it, each with the command that wrote it. Empty for any other."""
    if not all((folder / name).is_file() for name in ("run.json", "documents.jsonl", "windows.jsonl")):
        return {}
    tables = [f"tables/{name}.{suffix}" for name in _RUN_TABLES for suffix in _TABLE_SUFFIXES]
    exports = _found(folder, (f"exports/{name}" for name in _EXPORTS))
    return dict.fromkeys(_found(folder, [*_RUN_FILES, *tables]), "run") | dict.fromkeys(exports, "export")


def earlier_outputs(folder: Path, command: str, names: Iterable[str]) -> list[str]:
    """Which of the unlisted files that a command is about to write it has written before: all, if a table shows so."""
    there = [name for name in names if (folder / name).is_file()]
    tables = [folder / name for name in there if name.endswith(".tex")]
    return there if command in _TABLE_COMMANDS and any(map(_is_marked, tables)) else []


def _is_marked(table: Path) -> bool:
    content = table.read_bytes()
    return any(mark in content for mark in _TABLE_MARKS)


def _found(folder: Path, patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        yield from (path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file())
