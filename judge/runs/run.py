"""A run: every judge's verdicts on every document, and the folder that keeps them."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from filelock import FileLock
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from judge.documents import Document
from judge.mqm import Failed, Severity, Weights
from judge.problems import InputError
from judge.readers.files import read_text
from judge.runs import rows
from judge.runs.decisions import Decision, Decisions, Review, index
from judge.runs.records import Assessment, Judgement
from judge.runs.scoring import SCORES, Scoring
from judge.runs.writing import csv_text, json_line, write_files, writing
from judge.settings import Aggregate, Settings

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
Record = TypeVar("Record")


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Stable: `open`, `save`, `rescored`, `scores`, `errors`, `documents`, `complete` and `signature`."""

    assessments: tuple[Assessment, ...]
    judges: Mapping[str, dict[str, Any]]
    """For each judge: its `method`, which names all that decides its verdicts, and its usage and cost."""
    scoring: Scoring
    settings: Mapping[str, Any] = field(default_factory=dict)
    decisions: tuple[Decision, ...] = ()

    def __repr__(self) -> str:
        return f"<Run of {', '.join(self.judges)}: {len(self.documents)} documents, {self.unjudged} windows unjudged>"

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        return tuple({assessment.document.id: assessment.document for assessment in self.assessments}.values())

    @cached_property
    def unjudged(self) -> int:
        return sum(len(assessment.judgements) - assessment.judged for assessment in self.assessments)

    @property
    def missing_shards(self) -> list[str]:
        """Of a run that was joined from some of its shards."""
        return list(self.settings.get("missing_shards", ()))

    @property
    def complete(self) -> bool:
        return not self.unjudged and not self.missing_shards

    @property
    def signature(self) -> str:
        """One line that names all that decides the scores."""
        methods = [
            dict(part.split(":", 1) for part in info["method"].split("|") if ":" in part)
            for info in self.judges.values()
        ]
        parts = []
        for key in dict.fromkeys(key for method in methods for key in method):
            values = [method[key] for method in methods if key in method]
            parts.append(f"{key}:{'+'.join(values if len(set(values)) > 1 else values[:1])}")
        parts.append(f"weights:{self.scoring.weights}")
        if any(method.get("repeats", "1") != "1" for method in methods):
            parts.append(f"aggregate:{self.scoring.aggregate}")
        if shard := self.settings.get("shard"):
            parts.append(f"shard:{shard}")
        return "|".join(parts)

    @cached_property
    def _decisions(self) -> Decisions:
        return index(self.decisions)

    def decisions_on(self, assessment: Assessment) -> Mapping[str, Decision]:
        return self._decisions.get((assessment.judge, assessment.document.id), {})

    @cached_property
    def score_rows(self) -> list[dict[str, Any]]:
        return [
            self.scoring.row(each, self.decisions_on(each) if self.decisions else None) for each in self.assessments
        ]

    @property
    def scores(self) -> "pd.DataFrame":
        """One row for each judge and document. The scores are NaN unless every window was judged."""
        import pandas as pd

        return pd.DataFrame(self.score_rows).astype(dict.fromkeys(SCORES, float))

    @property
    def errors(self) -> "pd.DataFrame":
        """One row for each error, those of incomplete documents too."""
        import pandas as pd

        places = ["judge", "system", "mode", "direction", "doc", "window", "gap"]
        values = [
            (
                each.judge,
                d.system,
                d.mode,
                d.direction,
                d.doc,
                j.window.index,
                j.window.gap,
                *rows.error_row(e).values(),
            )
            for each in self.assessments
            for d in [each.document]
            for j in each.judgements
            for e in j.errors
        ]
        offsets = dict.fromkeys(("start", "end", "source_start", "source_end"), "Int64")
        return pd.DataFrame(values, columns=[*places, *rows.ERROR_FIELDS]).astype(offsets)

    def failures(self) -> Iterator[tuple[str, Failed]]:
        for assessment in self.assessments:
            for judgement in assessment.judgements:
                if isinstance(judgement.verdict, Failed):
                    yield assessment.judge, judgement.verdict

    def rescored(
        self,
        *,
        weights: str | None = None,
        aggregate: Aggregate | None = None,
        fail_above: float | None = None,
        fail_on: Severity | None = None,
        seed: int | None = None,
    ) -> Self:
        """The same verdicts under other weights, another gate or another seed. What is not given stays."""
        given = {"weights": weights, "aggregate": aggregate, "fail_above": fail_above, "fail_on": fail_on, "seed": seed}
        Settings.of(**given)
        scoring = Scoring(
            Weights.parse(weights) if weights else self.scoring.weights, aggregate or self.scoring.aggregate
        )
        changed = {name: value for name, value in given.items() if value is not None}
        return replace(self, scoring=scoring, settings={**self.settings, **changed})

    def save(self, folder: str | os.PathLike[str], verdicts: bool = True) -> None:
        """Write the run's own files. With `verdicts` off, those that are in the folder are left as they are."""
        folder = Path(folder)
        costs = [info.get("cost") for info in self.judges.values()]
        description = {
            "format": FORMAT,
            "signature": self.signature,
            "settings": {**self.settings, "weights": str(self.scoring.weights), "aggregate": self.scoring.aggregate},
            "judges": self.judges,
            "usage": {name: info.get("usage") for name, info in self.judges.items()},
            "cost": None if None in costs else sum(filter(None, costs)),
            "documents": len(self.documents),
            "windows": sum(len(assessment.judgements) for assessment in self.assessments),
            "unjudged": self.unjudged,
        }
        files: dict[str, Any] = {}
        if verdicts:
            files["documents.jsonl"] = (json_line(rows.document_row(document)) for document in self.documents)
            files["windows.jsonl"] = (
                json_line(rows.window_row(each.judge, each.document, judgement))
                for each in self.assessments
                for judgement in each.judgements
            )
        if self.decisions or (folder / "review.json").exists():
            files["review.json"] = [Review(format=1, decisions=list(self.decisions)).model_dump_json(indent=1).encode()]
        files["scores.csv"] = [
            csv_text([list(self.score_rows[0]), *(list(r.values()) for r in self.score_rows)]).encode()
        ]
        files["run.json"] = [to_json(description, indent=2), b"\n"]
        with writing(folder), FileLock(folder / ".lock"):
            write_files({folder / name: chunks for name, chunks in files.items()})

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        """Read a run folder. Raises `InputError` if it is none, or is damaged."""
        folder = Path(folder)
        description = _description(folder / "run.json")
        documents = dict(_read_rows(folder / "documents.jsonl", lambda row: (row["id"], rows.document_of(row))))
        found: dict[tuple[str, str], list[Judgement]] = {}
        for judge, document, judgement in _read_rows(
            folder / "windows.jsonl", lambda row: (row["judge"], documents[row["document"]], rows.judgement_of(row))
        ):
            found.setdefault((judge, document.id), []).append(judgement)
        # Lost rows would make the translations look better.
        count = sum(map(len, found.values()))
        if not count or count != description.get("windows", count):
            expected = description.get("windows", "some")
            raise InputError(
                f"{folder}: windows.jsonl has {count} rows, and should have {expected}. Run the job again."
            )
        by_id = {document.id: document for document in documents.values()}
        assessments = tuple(
            Assessment(judge, by_id[id], tuple(sorted(judgements, key=lambda each: each.window.index)))
            for (judge, id), judgements in found.items()
        )
        known, settings = description.get("judges", {}), description.get("settings", {})
        judges = {judge: {"method": f"judge:{judge}", **known.get(judge, {})} for judge, _ in found}
        scoring = Scoring(Weights.parse(settings.get("weights", "paper")), settings.get("aggregate", "mean"))
        return cls(assessments, judges, scoring, settings, stored_decisions(folder))


def stored_decisions(folder: Path) -> tuple[Decision, ...]:
    return read_decisions(folder / "review.json") if (folder / "review.json").is_file() else ()


def read_decisions(path: Path) -> tuple[Decision, ...]:
    try:
        review = Review.model_validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
        raise InputError(f"{path}: not a review as the report page saves it ({cause}).") from None
    for number, decision in enumerate(review.decisions, 1):
        if decision.action in ("add", "regrade") and decision.severity is None:
            raise InputError(f"{path}, decision {number}: to {decision.action} needs a severity.")
    return tuple(review.decisions)


def _description(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path.parent}: not a run folder, as it has no run.json. Give the --out of judge run.")
    try:
        description = json.loads(read_text(path))
        newer = description["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path}: damaged. Run the job again; what the cache holds is not paid for twice.") from None
    if newer:
        raise InputError(f"{path}: format {description['format']} was written by a newer judge. Upgrade to open it.")
    return dict(description)


def _read_rows(path: Path, build: Callable[[dict[str, Any]], Record]) -> Iterator[Record]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield build(from_json(line.removeprefix(b"\xef\xbb\xbf")))
                except (ValueError, TypeError, KeyError, AttributeError) as error:
                    cause = str(error).split("\n")[0]
                    raise InputError(f"{path}, line {number}: damaged ({cause}). Run the job again.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
