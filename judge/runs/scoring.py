"""From verdicts to a document's score."""

import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from judge.judges.grounding import segments_of
from judge.mqm import SEVERITIES, Judged, MqmError, Weights
from judge.runs.decisions import Decision, identified, with_decisions
from judge.runs.records import Assessment, Judgement
from judge.runs.samples import sample_weights
from judge.settings import Aggregate

SCORES = (*SEVERITIES, "mqm", "mqm_gaps", "mqm_verified", "mqm_sd", "mqm_reviewed")


@dataclass(frozen=True, slots=True)
class Scoring:
    weights: Weights
    aggregate: Aggregate = "mean"

    def counted(self, judgement: Judgement) -> Iterator[tuple[MqmError, float]]:
        """Each error with how much it counts: 1, or with repeats its sample's weight."""
        verdict = judgement.verdict
        if isinstance(verdict, Judged):
            samples = verdict.samples or (verdict,)
            shares = sample_weights(list(map(self.penalty, samples)), self.aggregate) if verdict.samples else [1]
            for sample, share in zip(samples, shares, strict=True):
                for error in sample.errors:
                    yield error, share

    def penalty(self, verdict: Judged) -> float:
        return sum(map(self.weights.of, verdict.errors))

    def standing(self, assessment: Assessment, decisions: Mapping[str, Decision]) -> list[tuple[MqmError, float]]:
        """The errors that count once a person's decisions, if there are any, have been applied."""
        if not decisions:
            return [pair for judgement in assessment.judgements for pair in self.counted(judgement)]
        touched = {window for id, window, _ in identified(assessment) if id in decisions}
        untouched = (each for each in assessment.judgements if each.window.index not in touched)
        return [pair for judgement in untouched for pair in self.counted(judgement)] + [
            (error, error.share)
            for error, window, action in with_decisions(assessment, decisions)
            if action != "reject" and (action == "add" or window in touched)
        ]

    def row(self, assessment: Assessment, decisions: Mapping[str, Decision] | None) -> dict[str, Any]:
        """A row of `scores.csv`. `decisions` is None for a run that has no review."""
        document = assessment.document
        row: dict[str, Any] = {
            "judge": assessment.judge,
            "system": document.system,
            "mode": document.mode,
            "direction": document.direction,
            "doc": document.doc,
            "windows": len(assessment.judgements),
            "judged": assessment.judged,
        }
        if not assessment.complete:
            return row | dict.fromkeys(SCORES)
        sums: dict[str, float | None] = {}
        totals = dict.fromkeys(SCORES[:6], 0.0)
        for judgement in assessment.judgements:
            for error, share in self.counted(judgement):
                penalty = self.weights.of(error) * share
                totals[error.severity] += share
                totals["mqm"] += penalty
                totals["mqm_gaps"] += penalty * judgement.window.gap
                totals["mqm_verified"] += penalty * (error.doubt is None)
        sums |= totals
        sums["mqm_sd"] = self._spread(assessment)
        sums["mqm_reviewed"] = None
        if decisions is not None:
            sums["mqm_reviewed"] = sum(self.weights.of(e) * share for e, share in self.standing(assessment, decisions))
        return row | {name: None if value is None else round(value, 6) for name, value in sums.items()}

    def _spread(self, assessment: Assessment) -> float | None:
        """The standard deviation of the document's score over its samples."""
        verdicts = [each.verdict for each in assessment.judgements if isinstance(each.verdict, Judged)]
        scores = [sum(map(self.penalty, sample)) for sample in zip(*(each.samples for each in verdicts), strict=False)]
        return statistics.stdev(scores) if len(scores) > 1 else None


def segment_penalties(assessment: Assessment, scoring: Scoring) -> list[float]:
    """Prose is one segment. An error with no place is shared among its window's segments."""
    penalties = [0.0] * (len(assessment.document.segments) or 1)
    for judgement in assessment.judgements:
        for error, share in scoring.counted(judgement):
            homes = segments_of(error, assessment.document, judgement.window) or [0]
            for home in homes:
                penalties[home] += scoring.weights.of(error) * share / len(homes)
    return penalties
