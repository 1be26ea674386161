"""A run in the formats that other tools read."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.problems import InputError
from judge.runs.export import its, listing, mqm_tsv, mtme, pearmut, workbook
from judge.runs.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """`write` returns the files that it wrote. A file with one of the `suffixes` is taken to mean this format."""

    default_name: str
    write: Callable[[Run, Path], list[Path]]
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "xlsx": ExportFormat("scorecard.xlsx", workbook.write_workbook, (".xlsx",)),
    "csv": ExportFormat("errors.csv", listing.write_csv, (".csv",)),
    "tsv": ExportFormat("mqm.tsv", mqm_tsv.write_tsv, (".tsv",)),
    "mtme": ExportFormat("mt-metrics-eval", mtme.write_scores),
    "xliff": ExportFormat("issues.xlf", its.write_xliff, (".xlf", ".xliff")),
    "pearmut": ExportFormat("pearmut.json", pearmut.write_campaign, (".json",)),
}


def export(run: Run, out: Path, formats: list[str] | None = None) -> list[Path]:
    """`out` is a folder, or a file whose suffix can name the format. With no format named, a folder gets them all."""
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
        return FORMATS[format_of_file].write(run, out)
    written = []
    for name in formats or FORMATS:
        written += FORMATS[name].write(run, out / FORMATS[name].default_name)
    return written


def _format_of_file(path: Path) -> str | None:
    if path.is_dir():
        return None
    for name, export_format in FORMATS.items():
        if path.suffix.lower() in export_format.suffixes:
            return name
    return None
