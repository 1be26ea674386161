"""Documents' scores as records, and which of them systems can be compared on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from judge.mqm import BEST_QUALITY, Measure
from judge.runs.run import Run
from judge.stats.grouping import grouped
from judge.stats.resampling import Array


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmScores:
    """The scores of `scores.csv`, for one document or as a system's means. NaN where there is none."""

    minor: float
    major: float
    critical: float
    mqm: float
    mqm_gaps: float
    mqm_verified: float
    mqm_sd: float
    mqm_reviewed: float
    quality: float


SCORE_NAMES = tuple(field.name for field in fields(MqmScores))


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentScore:
    """One judge's scores for one system's translation of one source."""

    judge: str
    system: str
    mode: str
    direction: str
    doc: str
    scores: MqmScores
    measure: Measure = "mqm"

    @property
    def result(self) -> float:
        return self.scores.quality if self.measure == "quality" else self.scores.mqm

    @property
    def penalty(self) -> float:
        """The result, turned so that lower is better and 0 is perfect."""
        return BEST_QUALITY - self.result if self.measure == "quality" else self.result

    @property
    def complete(self) -> bool:
        return not math.isnan(self.result)

    @property
    def task(self) -> tuple[str, str, str, str]:
        """Equal for the scores that differ only in their system."""
        return self.judge, self.mode, self.direction, self.doc


def document_scores(run: Run) -> list[DocumentScore]:
    """In the order of the run's assessments."""
    documents = []
    for row in run.score_rows:
        scores = {name: math.nan if row[name] is None else row[name] for name in SCORE_NAMES}
        document = DocumentScore(
            judge=row["judge"],
            system=row["system"],
            mode=row["mode"],
            direction=row["direction"],
            doc=row["doc"],
            scores=MqmScores(**scores),
            measure=run.measure(row["judge"]),
        )
        documents.append(document)
    return documents


def comparable(documents: Sequence[DocumentScore]) -> list[DocumentScore]:
    """Those that are complete for every system that entered their mode and direction."""
    shared_tasks = set()
    for entered in grouped(documents, lambda each: (each.judge, each.mode, each.direction)).values():
        systems = {each.system for each in entered}
        for task, translations in grouped(entered, lambda each: each.task).items():
            if {each.system for each in translations if each.complete} == systems:
                shared_tasks.add(task)
    return [each for each in documents if each.task in shared_tasks]


@dataclass(frozen=True, slots=True)
class LeftOut:
    """How many of a judge's documents are not comparable. Each source counts once in each mode."""

    judge: str
    count: int
    total: int


def left_out(documents: Sequence[DocumentScore]) -> list[LeftOut]:
    shared_tasks = {each.task for each in comparable(documents)}
    counts = []
    for judge, judged in grouped(documents, lambda each: each.judge).items():
        tasks = {each.task for each in judged}
        counts.append(LeftOut(judge, len(tasks - shared_tasks), len(tasks)))
    return counts


def result_matrix(rows: Sequence[Sequence[DocumentScore]], sources: Sequence[DocumentScore]) -> Array:
    """Returns (rows, sources): the result, or NaN where a row lacks a source.

    There is a column for each direction and doc of `sources`, in the order in which they first come.
    """
    columns = list(grouped(sources, lambda each: (each.direction, each.doc)))
    matrix = np.empty((len(rows), len(columns)))
    for index, row in enumerate(rows):
        by_source = {(each.direction, each.doc): each.result for each in row}
        matrix[index] = [by_source.get(column, math.nan) for column in columns]
    return matrix
