"""One row for each error, as CSV or in the workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge import escaping
from judge.exports.reviewed_passages import PassageError, has_docs_in_several_directions, reviewed_documents
from judge.runs.run import Run

_COLUMNS = (
    "judge system mode doc segment source translation span category type severity penalty explanation doubt share "
    "review start end direction id suggestion"
).split()
_OF_THE_ERROR = ("span", "category", "type", "severity", "explanation", "doubt", "share", "suggestion")


def columns_of(run: Run) -> list[str]:
    """`direction` is there only where it tells documents apart."""
    return [name for name in _COLUMNS if name != "direction" or has_docs_in_several_directions(run)]


def listed_errors(run: Run) -> Iterator[tuple[dict[str, Any], PassageError | None]]:
    """Each row's cells, and its error. An unjudged passage has a row too, so that the list cannot pass for complete."""
    for reviewed in reviewed_documents(run):
        names = {name: getattr(reviewed.document, name) for name in ("system", "mode", "direction", "doc")}
        for passage in reviewed.passages:
            row = names | {"judge": reviewed.judge, "source": passage.source, "translation": passage.target}
            if passage.why_unjudged:
                yield row | {"segment": passage.id, "type": "NOT JUDGED", "explanation": passage.why_unjudged}, None
            for placed in passage.errors:
                error = placed.error
                cells = row | {name: getattr(error, name) for name in _OF_THE_ERROR}
                cells |= {"segment": error.segment or passage.id, "review": placed.action, "id": placed.id}
                cells["penalty"] = 0.0 if placed.action == "reject" else run.scoring.weights.of(error) * error.share
                cells["start"], cells["end"] = placed.target or (None, None)
                yield cells, placed


def write(run: Run, path: Path) -> None:
    columns = columns_of(run)
    rows = [list(map(cells.get, columns)) for cells, _ in listed_errors(run)]
    # Without a byte order mark, Excel reads UTF-8 as the system's code page.
    path.write_bytes(escaping.csv_text([columns, *rows]).encode("utf-8-sig"))
