"""A run's own files, as they are written."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from judge.audits.sample import audit_as_json
from judge.runs import rows
from judge.runs.audit_records import AUDIT_FILE
from judge.runs.changes import CHANGES_FILE
from judge.runs.decisions import REVIEW_FILE
from judge.runs.records import account_as_json
from judge.runs.storage import FORMAT
from judge.runs.writing import csv_text, json_line, write_files

if TYPE_CHECKING:
    from judge.runs.run import Run


def write_run(run: "Run", folder: Path, verdicts: bool, has_review: bool) -> None:
    """`has_review` is whether there is a review to replace, if only by an empty one."""
    files: dict[str, Iterable[bytes]] = {}
    if verdicts:
        files["documents.jsonl"] = map(json_line, rows.document_rows(run.assessments))
        files["windows.jsonl"] = map(json_line, rows.window_rows(run.assessments))
    if run.review or has_review:
        files[REVIEW_FILE] = [run.review.model_dump_json(indent=1).encode()]
    if run.audit:
        files[AUDIT_FILE] = [to_json(audit_as_json(run.assessments, run.audit), indent=1), b"\n"]
    if run.changes:
        files[CHANGES_FILE] = [run.changes.as_json()]
    header = list(run.score_rows[0])
    files["scores.csv"] = [csv_text([header, *(list(row.values()) for row in run.score_rows)]).encode()]
    files["run.json"] = [to_json(_described(run), indent=2), b"\n"]
    write_files({folder / name: chunks for name, chunks in files.items()})


def _described(run: "Run") -> dict[str, Any]:
    scoring = {"weights": str(run.scoring.weights), "aggregate": run.scoring.aggregate}
    return {
        "format": FORMAT,
        "signature": run.signature,
        "date": run.date,
        "folder_id": run.folder_id,
        "settings": {**run.settings, **scoring},
        "judges": run.judges,
        "usage": {name: record.get("usage") for name, record in run.judges.items()},
        "cost": run.cost,
        "total_cost": run.total_cost,
        "earlier_spending": {name: account_as_json(account) for name, account in run.earlier_spending.items()},
        "documents": len(run.documents),
        "windows": sum(len(assessment.judgements) for assessment in run.assessments),
        "unjudged": run.unjudged,
    }
