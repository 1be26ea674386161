"""Read and write a run's own files."""

import codecs
import json
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from judge import escaping, staging
from judge.assessments import Assessment, Judgement
from judge.documents import Document, Link
from judge.migrations import runs as migrations
from judge.problems import InputError, validation_cause
from judge.runs import rows
from judge.runs.audit_records import Audit
from judge.runs.changes import Changes
from judge.runs.contents import RunContents
from judge.runs.records import JudgeRecord, RunSettings, account_as_json, account_from_json
from judge.runs.review_log import Review
from judge.signature import Signature

DESCRIPTION = "run.json"
DOCUMENTS = "documents.jsonl"
WINDOWS = "windows.jsonl"
REVIEW = "review.json"
AUDIT = "audit_sample.json"
CHANGES = "changes.json"
SCORES = "scores.csv"
TERM_SCORES = "term_scores.csv"
TERM_COUNTS = "term_counts.json"

Contents = TypeVar("Contents", bound=RunContents)
Record = TypeVar("Record")
_PathOf = Callable[[str], Path]
_REVIEW = TypeAdapter(Review)
_AUDIT = TypeAdapter(Audit)
_CHANGES = TypeAdapter(Changes)
_TERM_COUNTS = TypeAdapter(dict[str, list[int]])
_RUN_AGAIN = "Run the job again; what the cache holds is not paid for twice."
_RESTORE = "Restore it, or move it away and give judge review the downloaded files again."


def check_is_run(folder: Path) -> None:
    with staging.reading(folder) as path_of:
        if not path_of(DESCRIPTION).is_file():
            raise InputError(f"{folder}: not a run folder, as it has no run.json. Give the --out of judge run.")


def read_run(kind: type[Contents], folder: Path) -> Contents:
    check_is_run(folder)
    with staging.reading(folder) as path_of, _refusing_damage(path_of(DESCRIPTION), _RUN_AGAIN):
        content = _parsed(path_of(DESCRIPTION).read_bytes())
        if content["format"] > migrations.FORMAT:
            raise InputError(f"{folder}: format {content['format']} is a newer judge's. Upgrade to open it.")
        content = migrations.description(content)
        assessments = _read_assessments(path_of, content["format"], content.get("windows"))
        records = {name: JudgeRecord.from_json(record) for name, record in content["judges"].items()}
        judges = dict.fromkeys(each.judge for each in assessments)
        return kind(
            assessments=assessments,
            judge_records={name: records.get(name) or JudgeRecord(Signature(judge=name)) for name in judges},
            settings_record=RunSettings.model_validate(content["settings"]),
            earlier_spending={name: account_from_json(each) for name, each in content["earlier_spending"].items()},
            date=content["date"],
            folder_id=content["folder_id"],
            review=_read_record(_REVIEW, path_of(REVIEW), assessments, _RESTORE) or Review(),
            audit=_read_record(_AUDIT, path_of(AUDIT), assessments, _RESTORE),
            changes=_read_record(_CHANGES, path_of(CHANGES), (), "Delete it, and run judge diff again."),
            term_counts=ChainMap({}, _read_record(_TERM_COUNTS, path_of(TERM_COUNTS), (), "Delete it.") or {}),
        )


def read_remains(kind: type[Contents], folder: Path) -> Contents:
    """Of a folder with no run that opens: a run without verdicts, which has what people decided and checked."""
    with staging.reading(folder) as path_of:
        review = _read_record(_REVIEW, path_of(REVIEW), (), _RESTORE)
        audit = _read_record(_AUDIT, path_of(AUDIT), (), _RESTORE)
    return kind(assessments=(), judge_records={}, review=review or Review(), audit=audit)


def _read_assessments(path_of: _PathOf, format: int, expected_windows: int | None) -> tuple[Assessment, ...]:
    documents: dict[str, Document] = {}
    sentences: dict[str | tuple[str, str], tuple[Link, ...]] = {}
    for place, line in _lines(path_of(DOCUMENTS)):
        with _refusing_damage(place, _RUN_AGAIN):
            row = migrations.document(_parsed(line), format)
            documents[row["id"]] = rows.document_of(row)
            sentences[row["id"]] = rows.sentences_of(row["sentences"])

    judgements: dict[tuple[str, str], list[Judgement]] = {}
    for place, line in _lines(path_of(WINDOWS)):
        with _refusing_damage(place, _RUN_AGAIN):
            window = rows.WINDOW_ROW.validate_python(migrations.window(_parsed(line), format))
            if window.document not in documents:
                raise ValueError(f"{DOCUMENTS} has no {window.document}")
            judgements.setdefault((window.judge, window.document), []).append(window.judgement())
            if window.sentences is not None:
                sentences[window.judge, window.document] = rows.sentences_of(window.sentences)

    # Lost rows would make the translations look better.
    count = sum(map(len, judgements.values()))
    if not count or expected_windows not in (None, count):
        raise InputError(
            f"{path_of(WINDOWS)} has {count} rows, and should have {expected_windows or 'some'}. {_RUN_AGAIN}"
        )
    assessments = []
    for (judge, id), found in judgements.items():
        found.sort(key=lambda each: each.window.index)
        assessments.append(Assessment(judge, documents[id], tuple(found), sentences.get((judge, id), sentences[id])))
    return tuple(migrations.with_sentences(assessments, format))


def _lines(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each with its place, for a message."""
    with _refusing_damage(path, _RUN_AGAIN), path.open("rb") as file:
        yield from ((f"{path}, line {number}", line) for number, line in enumerate(file, 1) if line.strip())


def _read_record(
    kind: TypeAdapter[Record], path: Path, assessments: Sequence[Assessment], way_out: str
) -> Record | None:
    if not path.is_file():
        return None
    with _refusing_damage(path, way_out):
        content = _parsed(path.read_bytes())
        if assessments:
            migrations.rename_errors(content, assessments)
        return kind.validate_python(content)


def _parsed(content: bytes) -> Any:
    return from_json(content.removeprefix(codecs.BOM_UTF8))


@contextmanager
def _refusing_damage(place: Path | str, way_out: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        cause = validation_cause(error) if isinstance(error, ValidationError) else error
        raise InputError(f"{place}: damaged ({cause}). {way_out}") from None


def write_run(run: RunContents, folder: Path) -> None:
    _write_lines(folder / DOCUMENTS, rows.document_rows(run.assessments))
    _write_lines(folder / WINDOWS, rows.window_rows(run.assessments))
    for name, record in {DESCRIPTION: _description(run), REVIEW: run.review, AUDIT: run.audit}.items():
        if record:
            (folder / name).write_bytes(to_json(record, indent=1) + b"\n")
    if run.changes:
        (folder / CHANGES).write_bytes(to_json(run.changes) + b"\n")
    table = [list(run.score_rows[0]), *(list(row.values()) for row in run.score_rows)]
    (folder / SCORES).write_bytes(escaping.csv_text(table).encode())
    if run.has_terms and any(each.judged for each in run.assessments):
        (folder / TERM_SCORES).write_bytes(escaping.csv_text(run.term_table).encode())
        (folder / TERM_COUNTS).write_bytes(to_json(run.term_counts.maps[0]) + b"\n")


def _write_lines(path: Path, lines: Iterable[object]) -> None:
    """Readable UTF-8, except for the characters at which `str.splitlines` would break a line."""
    escapes = [(character.encode(), json.dumps(character).strip('"').encode()) for character in "\x85\u2028\u2029"]
    with path.open("wb") as file:
        for line in map(to_json, lines):
            for character, escape in escapes:
                line = line.replace(character, escape)
            file.write(line + b"\n")


def _description(run: RunContents) -> dict[str, Any]:
    return {
        "format": migrations.FORMAT,
        "signature": run.signature,
        "date": run.date,
        "folder_id": run.folder_id,
        "settings": run.settings | {"weights": str(run.scoring.weights)},
        "judges": run.judges,
        "usage": {name: record["usage"] for name, record in run.judges.items()},
        "cost": run.cost,
        "total_cost": run.total_cost,
        "earlier_spending": {name: account_as_json(account) for name, account in run.earlier_spending.items()},
        "documents": len(run.documents),
        "windows": sum(len(assessment.judgements) for assessment in run.assessments),
        "unjudged": run.unjudged,
    }
