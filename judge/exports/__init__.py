"""A run in the formats that other tools read."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from judge.exports import hand_back, its, junit, listing, mqm_tsv, mtme, pearmut, recognising, sarif, workbook
from judge.problems import InputError
from judge.runs.authorship import Recogniser, refuse_to_overwrite
from judge.runs.run import Run
from judge.runs.staging import naming
from judge.runs.writing import writing

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """`write` returns the files that it wrote. A file with one of the `suffixes` is taken to mean this format."""

    default_name: str
    write: Callable[[Run, Path], list[Path]]
    recognise: Recogniser
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "xlsx": ExportFormat("scorecard.xlsx", workbook.write_workbook, recognising.is_workbook, (".xlsx",)),
    "csv": ExportFormat("errors.csv", listing.write_csv, recognising.is_error_list, (".csv",)),
    "tsv": ExportFormat("mqm.tsv", mqm_tsv.write_tsv, recognising.is_ratings, (".tsv",)),
    "mtme": ExportFormat("mt-metrics-eval", mtme.write_scores, recognising.is_score_list),
    "xliff": ExportFormat("issues.xlf", its.write_xliff, recognising.is_xliff, (".xlf", ".xliff")),
    "pearmut": ExportFormat("pearmut.json", pearmut.write_campaign, recognising.is_campaign, (".json",)),
    "sarif": ExportFormat("errors.sarif", sarif.write_sarif, recognising.is_sarif, (".sarif",)),
    "junit": ExportFormat("junit.xml", junit.write_junit, recognising.is_junit, (".xml",)),
    "notes": ExportFormat("notes", hand_back.write_notes, recognising.is_untouched_copy),
}


def export(run: Run, out: Path, formats: list[str] | None = None) -> list[Path]:
    """`out` is a folder, or a file whose suffix can name the format. With no format, a folder gets all but `notes`."""
    for name in formats or ():
        if name not in FORMATS:
            raise InputError(f"--format {name}: use one of {', '.join(FORMATS)}.")
    format_of_file = _format_of_file(out)
    if format_of_file and formats and formats != [format_of_file]:
        raise InputError(f"{out} cannot hold {' and '.join(formats)}. Give a folder, or a file of that kind.")
    if not run.complete:
        log.warning(
            "The run is incomplete. What was not judged is marked so, or left out where a format cannot say it."
        )
    for note in run.sample_notes:
        log.warning("%s Of the exports, only the workbook says so.", note)
    if format_of_file:
        return _write(run, out.parent, {out.name: FORMATS[format_of_file]})
    formats = formats or [name for name in FORMATS if name != "notes"]
    return _write(run, out, {FORMATS[name].default_name: FORMATS[name] for name in formats})


def check_export_folder(folder: Path, formats: Iterable[str]) -> None:
    """Raises `InputError` if a user's file has the usual name of one of these exports."""
    files = [FORMATS[name] for name in formats if FORMATS[name].suffixes]
    refuse_to_overwrite({folder / each.default_name: each.recognise for each in files})


def _write(run: Run, folder: Path, formats: Mapping[str, ExportFormat]) -> list[Path]:
    """`formats` are by their names in the folder. Some write several files, so all are made before any is placed."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".staged-", dir=folder) as temporary, naming(stage := Path(temporary), folder):
            files = {
                folder / path.relative_to(stage): each.recognise
                for name, each in formats.items()
                for path in each.write(run, stage / name)
            }
            refuse_to_overwrite(files)
            for path in files:
                path.parent.mkdir(parents=True, exist_ok=True)
                (stage / path.relative_to(folder)).replace(path)
    return [path for path in files if not recognising.is_digest_file(path)]


def _format_of_file(path: Path) -> str | None:
    if path.is_dir():
        return None
    for name, export_format in FORMATS.items():
        if path.suffix.lower() in export_format.suffixes:
            return name
    return None
