"""A run in the formats that other tools read, one module a format."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """A file with one of the `suffixes` is taken to mean this format. A format with none is written as a folder."""

    default_name: str
    module: str
    """It has `write(run, path)`."""
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "xlsx": ExportFormat("scorecard.xlsx", "workbook", (".xlsx",)),
    "csv": ExportFormat("errors.csv", "listing", (".csv",)),
    "tsv": ExportFormat("mqm.tsv", "mqm_tsv", (".tsv",)),
    "mtme": ExportFormat("mt-metrics-eval", "mtme"),
    "xliff": ExportFormat("issues.xlf", "its", (".xlf", ".xliff")),
    "pearmut": ExportFormat("pearmut.json", "pearmut", (".json",)),
    "sarif": ExportFormat("errors.sarif", "sarif", (".sarif",)),
    "junit": ExportFormat("junit.xml", "junit", (".xml",)),
    "notes": ExportFormat("notes", "hand_back"),
}
