"""Read the files of a run folder."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import from_json

from judge.accounts import Account
from judge.assessments import Assessment, Judgement
from judge.documents import Document, Link
from judge.mqm import Weights
from judge.problems import InputError
from judge.readers.files import read_text
from judge.runs import rows
from judge.runs.records import JudgeRecord, RunSettings, account_from_json
from judge.runs.scoring import Scoring

FORMAT = 1
Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Description:
    """What is read from `run.json`. `windows` is the number of rows that `windows.jsonl` must have."""

    judges: dict[str, JudgeRecord]
    scoring: Scoring
    settings: RunSettings
    windows: int | None
    earlier_spending: dict[str, Account]
    date: str | None
    folder_id: str | None


def read_description(folder: Path) -> Description:
    path = folder / "run.json"
    if not path.is_file():
        raise InputError(f"{folder}: not a run folder, as it has no run.json. Give the --out of judge run.")
    text = read_text(path)
    try:
        content = json.loads(text)
        if content["format"] <= FORMAT:
            return _description(content)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(f"{path}: damaged. Run the job again; what the cache holds is not paid for twice.") from None
    raise InputError(f"{path}: format {content['format']} was written by a newer judge. Upgrade to open it.")


def _description(content: dict[str, Any]) -> Description:
    settings = content.get("settings", {})
    return Description(
        judges={name: JudgeRecord.from_json(name, record) for name, record in content.get("judges", {}).items()},
        scoring=Scoring(Weights.parse(settings.get("weights", "paper")), settings.get("aggregate", "mean")),
        settings=RunSettings.from_json(settings),
        windows=content.get("windows"),
        earlier_spending={name: account_from_json(each) for name, each in content.get("earlier_spending", {}).items()},
        date=content.get("date"),
        folder_id=content.get("folder_id"),
    )


def read_assessments(folder: Path, expected_windows: int | None) -> tuple[Assessment, ...]:
    sentences: dict[str, tuple[Link, ...]] = {}
    own_sentences: dict[tuple[str, str], tuple[Link, ...]] = {}

    def keyed_document(row: rows.Row) -> tuple[str, Document]:
        sentences[row["id"]] = rows.sentences_of(row)
        return row["id"], rows.document_of(row)

    documents = dict(_read_rows(folder / "documents.jsonl", keyed_document))

    def keyed_judgement(row: rows.Row) -> tuple[tuple[str, str], Judgement]:
        if row["document"] not in documents:
            raise ValueError(f"documents.jsonl has no {row['document']}")
        if "sentences" in row:
            own_sentences[row["judge"], row["document"]] = rows.sentences_of(row)
        return (row["judge"], row["document"]), rows.judgement_of(row)

    found: dict[tuple[str, str], list[Judgement]] = {}
    for key, judgement in _read_rows(folder / "windows.jsonl", keyed_judgement):
        found.setdefault(key, []).append(judgement)
    # Lost rows would make the translations look better.
    count = sum(map(len, found.values()))
    if not count or expected_windows not in (None, count):
        raise InputError(
            f"{folder}: windows.jsonl has {count} rows, and should have {expected_windows or 'some'}. "
            "Run the job again."
        )
    assessments = []
    for (judge, id), judgements in found.items():
        in_order = tuple(sorted(judgements, key=lambda each: each.window.index))
        assessments.append(Assessment(judge, documents[id], in_order, own_sentences.get((judge, id), sentences[id])))
    return tuple(assessments)


def _read_rows(path: Path, build: Callable[[rows.Row], Record]) -> Iterator[Record]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield build(from_json(line.decode("utf-8-sig")))
                except (ValueError, TypeError, KeyError, AttributeError) as error:
                    cause = str(error).split("\n")[0]
                    raise InputError(f"{path}, line {number}: damaged ({cause}). Run the job again.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
