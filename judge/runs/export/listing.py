"""One row for each error, as CSV or in the workbook."""

from collections.abc import Iterator
from pathlib import Path

from judge.runs.export.passages import Marked, all_passages
from judge.runs.run import Run
from judge.runs.writing import csv_text, write_file

COLUMNS = (
    *("judge", "system", "mode", "doc", "segment", "source", "translation", "span", "category", "type", "severity"),
    *("penalty", "explanation", "doubt", "share", "review", "start", "end"),
)


def error_rows(run: Run) -> Iterator[tuple[list[object], Marked | None]]:
    """An unjudged passage has a row too, so that the list cannot pass for complete."""
    for assessment, _, passage in all_passages(run):
        document = assessment.document
        place: list[object] = [assessment.judge, document.system, document.mode, document.doc]
        if passage.unjudged:
            texts = [passage.id, passage.source, passage.target]
            yield [*place, *texts, "", "", "NOT JUDGED", "", None, passage.unjudged, "", None, "", None, None], None
        for each in passage.marked:
            error = each.error
            penalty = 0.0 if each.action == "reject" else run.scoring.weights.of(error) * error.share
            texts = [error.segment or passage.id, passage.source, passage.target, error.span]
            grading = [error.category, error.type, error.severity, penalty, error.explanation, error.doubt or ""]
            yield [*place, *texts, *grading, error.share, each.action, *(each.target or (None, None))], each


def write_csv(run: Run, path: Path) -> list[Path]:
    # Without a byte-order mark, Excel reads UTF-8 as the system's code page.
    return [write_file(path, "\ufeff" + csv_text([COLUMNS, *(row for row, _ in error_rows(run))]))]
