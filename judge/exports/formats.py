"""`judge export`: the formats, and where their files go."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from judge import outputs, staging
from judge.exports import FORMATS, ExportFormat
from judge.joins.consensus import Votes, with_consensus
from judge.joins.joint_run import open_runs
from judge.problems import InputError
from judge.runs import store
from judge.runs.arguments import Runs, first_folder
from judge.settings import PathName

log = logging.getLogger(__name__)

_COMMAND = "export"


def export(
    runs: Runs,
    *,
    format: str | Sequence[str] | None = None,
    out: PathName | None = None,
    weights: str | None = None,
    consensus: Votes = False,
) -> list[Path]:
    """Write runs, or their folders, in the formats of `judge export`, such as `xlsx` or `sarif`. Returns the files.

    `out` is a file or a folder, by default `exports/` in the first run's folder. With no `format`, a file gets what
    its suffix names and a folder gets all but `notes`.
    """
    if out is None:
        if (run_folder := first_folder(runs)) is None:
            raise InputError("A run that is not given as its folder needs out= to be exported.")
        out = run_folder / "exports"
    targets = _targets(Path(out), [format] if isinstance(format, str) else list(format or ()))
    stored = open_runs(runs)
    run = with_consensus(stored, consensus).rescored(weights=weights)
    if not run.complete:
        log.warning(
            "The run is incomplete. What was not judged is marked so, or left out where a format cannot say it."
        )
    for note in run.sample_notes:
        log.warning("%s Of the exports, only the workbook says so.", note)

    folder = _manifest_folder(next(iter(targets)).parent)
    if Path(out) in targets and not (folder / store.WINDOWS).is_file():
        with outputs.adding(folder, _COMMAND) as stage:
            import_module(f"judge.exports.{targets[Path(out)].module}").write(run, stage / Path(out).name)
            return [folder / name for name in staging.files_below(stage)]
    # A file that is named is one that the user means to keep.
    folder_id = None if Path(out) in targets else stored.folder_id
    with outputs.changing(folder, _COMMAND, folder_id, stored.state) as change:
        for path, export_format in targets.items():
            staged = change.stage / path.relative_to(folder)
            staged.parent.mkdir(parents=True, exist_ok=True)
            import_module(f"judge.exports.{export_format.module}").write(run, staged)
        written = [folder / name for name in staging.files_below(change.stage)]
        of_this_run = {name: each for name, each in change.outputs.items() if folder_id and each.folder_id == folder_id}
        change.remove(name for name, each in of_this_run.items() if each.run != stored.state)
    return written


def check_export_folder(run_folder: Path, formats: Iterable[str]) -> None:
    """Raises `InputError` if a person's file is in the way of one of these exports."""
    names = [f"exports/{FORMATS[name].default_name}" for name in formats if FORMATS[name].suffixes]
    outputs.check(run_folder, _COMMAND, names)


def _targets(out: Path, formats: list[str]) -> Mapping[Path, ExportFormat]:
    for name in formats:
        if name not in FORMATS:
            raise InputError(f"--format {name}: use one of {', '.join(FORMATS)}.")
    for name, export_format in FORMATS.items():
        if out.suffix.lower() in export_format.suffixes and not out.is_dir():
            if formats not in ([], [name]):
                raise InputError(f"{out} cannot hold {' and '.join(formats)}. Give a folder, or a file of that kind.")
            return {out: export_format}
    formats = formats or [name for name in FORMATS if name != "notes"]
    return {out / FORMATS[name].default_name: FORMATS[name] for name in formats}


def _manifest_folder(folder: Path) -> Path:
    """A run folder lists the exports below it, so that it can remove them when the run changes."""
    below = [each for each in (folder, *folder.parents) if ".." not in folder.relative_to(each).parts]
    return next((each for each in below if (each / store.WINDOWS).is_file()), folder)
