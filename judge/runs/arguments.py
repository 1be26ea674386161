"""Runs as callers give them: a `Run` or its folder, alone or in a list."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.problems import InputError
from judge.runs.run import Run

RunOrFolder = Run | str | os.PathLike[str]
Runs = RunOrFolder | Sequence[RunOrFolder]


def listed(runs: Runs) -> list[RunOrFolder]:
    """Raises `InputError` for what is neither a run nor a folder."""
    given = [runs] if isinstance(runs, str) or not isinstance(runs, Iterable) else list(runs)
    for each in given:
        if not isinstance(each, Run | str | os.PathLike):
            raise InputError(f"Give a judge.Run, as judge.evaluate returns, or its folder, not {type(each).__name__}.")
    return given


@dataclass(frozen=True, slots=True)
class NamedRun:
    """`name` is that of the run's folder, for messages and signatures."""

    name: str
    run: Run


def check_is_one(run: RunOrFolder) -> None:
    if listed(run) != [run]:
        raise InputError("This is of one run. Give a judge.Run or its folder, not a list.")


def named_run(run: RunOrFolder) -> NamedRun:
    check_is_one(run)
    if isinstance(run, Run):
        return NamedRun(f"the run of {run.date}" if run.date else "the other run", run)
    return NamedRun(Path(run).resolve().name, Run.open(run))


def first_folder(runs: Runs) -> Path | None:
    """The first run's folder, if it is given as one."""
    first = next(iter(listed(runs)), None)
    return None if first is None or isinstance(first, Run) else Path(first)
