"""An XLSX workbook: the scorecard to sign, and the errors with their spans coloured."""

import io
from pathlib import Path

from judge.exports.error_sheet import add_error_sheet
from judge.exports.scorecard_sheet import add_scorecard_sheet
from judge.runs.run import Run


def write_workbook(run: Run, path: Path) -> None:
    # Imported here, as every run loads this package and few write a workbook.
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        add_scorecard_sheet(book, run)
        add_error_sheet(book, run)
    path.write_bytes(content.getvalue())
