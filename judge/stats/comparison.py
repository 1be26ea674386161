"""Judges side by side, on the documents that all of them completed."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import pandas as pd

from judge.documents import Window, index_at
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.problems import InputError
from judge.runs.records import Assessment, Judgement, JudgeRecord
from judge.runs.run import Run
from judge.runs.samples import match_errors, merge_errors
from judge.signature import Signature
from judge.stats.agreement import SpanScore, kendall, pearson

CONSENSUS = "consensus"
MISSED = "not marked"
LEVELS = (*SEVERITIES, MISSED)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`run` has the shared documents, with the consensus as one more judge. `pairs` has a row for each two judges."""

    run: Run
    left_out: int
    pairs: list[dict[str, Any]]


def compare(run: Run, windows: int = 10) -> Comparison:
    """`windows` is how many of the windows on which a pair differs most are listed."""
    judges = list(run.judges)
    if len(judges) < 2:
        raise InputError(f"There is only one judge ({judges[0]}). Give a run with two, or several runs.")
    by_document: dict[str, dict[str, Assessment]] = {}
    for each in run.assessments:
        if each.complete:
            by_document.setdefault(each.document.id, {})[each.judge] = each
    shared = [[found[judge] for judge in judges] for found in by_document.values() if len(found) == len(judges)]
    if not shared:
        raise InputError("No document is complete for every judge. Finish the runs, or give runs of the same input.")
    # Judges can have other windows, so every judge's errors are sorted into the first one's.
    sorted_in = [[_by_window(each, group[0]) for each in group] for group in shared]
    consensus = [_consensus(group[0], errors) for group, errors in zip(shared, sorted_in, strict=True)]
    assessments = [group[index] for index in range(len(judges)) for group in shared] + consensus
    joint = replace(
        run,
        assessments=tuple(assessments),
        judges={**run.judges, CONSENSUS: JudgeRecord(Signature(judge=CONSENSUS))},
        decisions=(),
    )
    scores = joint.scores
    pairs = []
    for one, other in combinations(range(len(judges)), 2):
        row = _score_agreement(scores, judges[one], judges[other])
        opinions = [(group[0], errors[one], errors[other]) for group, errors in zip(shared, sorted_in, strict=True)]
        pairs.append(row | _error_agreement(opinions, run, windows))
    return Comparison(joint, len(run.documents) - len(shared), pairs)


def _by_window(assessment: Assessment, layout: Assessment) -> list[list[MqmError]]:
    windows = [judgement.window for judgement in layout.judgements]
    if [(w.source, w.target) for w in windows] == [(j.window.source, j.window.target) for j in assessment.judgements]:
        return [list(judgement.errors) for judgement in assessment.judgements]
    errors: list[list[MqmError]] = [[] for _ in windows]
    for judgement in assessment.judgements:
        for error in judgement.errors:
            side, span = ("target", error.place) if error.place else ("source", error.source_place)
            start = (span or judgement.window.source)[0]
            errors[index_at(windows, side, start)].append(error)
    return errors


def _consensus(layout: Assessment, errors: Sequence[list[list[MqmError]]]) -> Assessment:
    """The errors that more than half of the judges found, at the median of their severities."""
    judgements = [
        Judgement(
            judgement.window, Judged(tuple(e for e in merge_errors(list(map(_usual, opinions))) if e.share > 0.5))
        )
        for judgement, *opinions in zip(layout.judgements, *errors, strict=True)
    ]
    return Assessment(CONSENSUS, layout.document, tuple(judgements))


def _usual(errors: Sequence[MqmError]) -> list[MqmError]:
    """Those that at least half of a judge's samples found."""
    return [error for error in errors if error.share >= 0.5]


def _score_agreement(scores: pd.DataFrame, one: str, other: str) -> dict[str, Any]:
    documents = scores.pivot(index=["system", "mode", "direction", "doc"], columns="judge", values="mqm")
    means = documents.mean()
    row: dict[str, Any] = {"judge": one, "other": other, "documents": len(documents)}
    row |= {"mean": float(means[one]), "other_mean": float(means[other])}
    row["ratio"] = float(means[one] / means[other]) if means[other] else None
    for level, table in (("document", documents), ("system", documents.groupby(["system", "mode"]).mean())):
        values = table[one].tolist(), table[other].tolist()
        tau = kendall(*values)
        row |= {f"{level}_kendall": tau and tau[0], f"{level}_pearson": pearson(*values)}
    return row


def _error_agreement(
    opinions: Sequence[tuple[Assessment, list[list[MqmError]], list[list[MqmError]]]], run: Run, count: int
) -> dict[str, Any]:
    spans = SpanScore()
    confusion: Counter[tuple[str, str]] = Counter()
    differences: list[tuple[float, Assessment, Window, tuple[list[MqmError], list[MqmError]]]] = []

    def penalty(errors: Sequence[MqmError]) -> float:
        return sum(run.scoring.weights.of(error) * error.share for error in errors)

    for layout, firsts, seconds in opinions:
        for judgement, first, second in zip(layout.judgements, firsts, seconds, strict=True):
            if difference := abs(penalty(first) - penalty(second)):
                differences.append((difference, layout, judgement.window, (first, second)))
            mine, theirs = _usual(first), _usual(second)
            spans.add(*([(e.place, e.severity) for e in errors if e.place] for errors in (mine, theirs)))
            twins = match_errors(mine, theirs)
            confusion.update(
                (e.severity, theirs[twins[i]].severity if i in twins else MISSED) for i, e in enumerate(mine)
            )
            confusion.update((MISSED, e.severity) for i, e in enumerate(theirs) if i not in twins.values())
    marked = spans.gold + spans.guessed
    return {
        "span_overlap": 2 * spans.both / marked if marked else None,
        "confusion": {mine: {theirs: confusion[mine, theirs] for theirs in LEVELS} for mine in LEVELS},
        "windows": [
            {
                "document": layout.document.id,
                "window": window.index,
                "text": layout.document.translation[slice(*window.target)].strip()
                or f"[gap] {layout.document.source[slice(*window.source)].strip()}",
                "penalty": penalty(errors[0]),
                "other_penalty": penalty(errors[1]),
                "errors": [f"{e.severity} {e.type}: {e.explanation}" for e in errors[0]],
                "other_errors": [f"{e.severity} {e.type}: {e.explanation}" for e in errors[1]],
            }
            for _, layout, window, errors in heapq.nlargest(count, differences, key=lambda each: each[0])
        ],
    }
