"""A run in the formats that other tools read."""

import logging
from collections.abc import Callable
from pathlib import Path

from judge.problems import InputError
from judge.runs.export import its, listing, pearmut, wmt, workbook
from judge.runs.run import Run

log = logging.getLogger(__name__)

FORMATS: dict[str, tuple[str, Callable[[Run, Path], list[Path]]]] = {
    "xlsx": ("scorecard.xlsx", workbook.write_workbook),
    "csv": ("errors.csv", listing.write_csv),
    "tsv": ("mqm.tsv", wmt.write_tsv),
    "mtme": ("mt-metrics-eval", wmt.write_scores),
    "xliff": ("issues.xlf", its.write_xliff),
    "pearmut": ("pearmut.json", pearmut.write_campaign),
}
_BY_SUFFIX = {Path(name).suffix: format for format, (name, _) in FORMATS.items() if "." in name} | {".xliff": "xliff"}


def export(run: Run, out: Path, formats: list[str] | None = None) -> list[Path]:
    """`out` is a folder, or a file whose suffix can name the format. With no format named, a folder gets them all."""
    implied = None if out.is_dir() else _BY_SUFFIX.get(out.suffix.lower())
    chosen = formats or ([implied] if implied else list(FORMATS))
    if unknown := [format for format in chosen if format not in FORMATS]:
        raise InputError(f"--format {unknown[0]}: use one of {', '.join(FORMATS)}.")
    if implied and chosen != [implied]:
        raise InputError(f"{out} cannot hold {' and '.join(chosen)}. Give a folder, or a file of that kind.")
    if not run.complete:
        log.warning(
            "The run is incomplete. What was not judged is marked so, or left out where a format cannot say it."
        )
    return [path for each in chosen for path in FORMATS[each][1](run, out if implied else out / FORMATS[each][0])]
