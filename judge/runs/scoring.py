"""From verdicts to the scores of documents and segments."""

import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from judge.assessments import Assessment, Judgement
from judge.mqm import SEVERITIES, Judged, MqmError, Weights
from judge.options import Aggregate
from judge.runs.decisions import Decision, reviewed_errors
from judge.runs.quality import quality
from judge.samples import sample_weights
from judge.segments import segments_of

_SUMS = (*SEVERITIES, "mqm", "mqm_gaps", "mqm_verified")
SCORES = (*_SUMS, "mqm_sd", "mqm_reviewed", "quality")
NAMES = ("judge", "system", "mode", "direction", "doc")
_DIGITS = 6


@dataclass(frozen=True, slots=True)
class Scoring:
    weights: Weights
    aggregate: Aggregate = "mean"

    def counted(self, judgement: Judgement) -> Iterator[tuple[MqmError, float]]:
        """Each error with how much it counts: 1, or with repeats its sample's weight."""
        verdict = judgement.verdict
        if not isinstance(verdict, Judged):
            return
        if not verdict.samples:
            yield from ((error, 1) for error in verdict.errors)
            return
        shares = sample_weights([self.penalty(sample) for sample in verdict.samples], self.aggregate)
        for sample, share in zip(verdict.samples, shares, strict=True):
            yield from ((error, share) for error in sample.errors)

    def penalty(self, verdict: Judged) -> float:
        return sum(map(self.weights.of, verdict.errors))

    def standing(self, assessment: Assessment, decisions: Mapping[str, Decision]) -> list[tuple[MqmError, float]]:
        """The errors that count once a person's decisions, if there are any, have been applied."""
        if not decisions:
            return [pair for judgement in assessment.judgements for pair in self.counted(judgement)]
        errors = reviewed_errors(assessment, decisions)
        decided = {each.window for each in errors if each.action not in (None, "add")}
        # A person decides on the merged errors. Where she has not, repeats still count sample by sample.
        sampled = [each for each in assessment.judgements if _has_samples(each) and each.window.index not in decided]
        by_sample = {each.window.index for each in sampled}
        standing = [pair for judgement in sampled for pair in self.counted(judgement)]
        for each in errors:
            if each.action == "add" or (each.action != "reject" and each.window not in by_sample):
                standing.append((each.error, each.error.share))
        return standing

    def row(self, assessment: Assessment, decisions: Mapping[str, Decision] | None) -> dict[str, Any]:
        """A row of `scores.csv`. `decisions` is None for a run that has no review."""
        row = names_of(assessment) | {"windows": len(assessment.judgements), "judged": assessment.judged}
        if not assessment.complete:
            return row | dict.fromkeys(SCORES)
        sums = dict.fromkeys(_SUMS, 0.0)
        for judgement in assessment.judgements:
            for error, share in self.counted(judgement):
                penalty = self.weights.of(error) * share
                sums[error.severity] += share
                sums["mqm"] += penalty
                sums["mqm_gaps"] += penalty if judgement.window.gap else 0
                sums["mqm_verified"] += penalty if error.doubt is None else 0
        scores = {**sums, "mqm_sd": self._spread(assessment), "mqm_reviewed": None, "quality": quality(assessment)}
        if decisions is not None:
            scores["mqm_reviewed"] = sum(
                self.weights.of(error) * share for error, share in self.standing(assessment, decisions)
            )
        return row | {name: None if value is None else round(value, _DIGITS) for name, value in scores.items()}

    def _spread(self, assessment: Assessment) -> float | None:
        """The standard deviation of the document's score over its samples."""
        by_window = [each.verdict.samples for each in assessment.judgements if isinstance(each.verdict, Judged)]
        scores = [sum(map(self.penalty, sample)) for sample in zip(*by_window, strict=False)]
        return statistics.stdev(scores) if len(scores) > 1 else None


def _has_samples(judgement: Judgement) -> bool:
    return isinstance(judgement.verdict, Judged) and bool(judgement.verdict.samples)


def names_of(assessment: Assessment) -> dict[str, Any]:
    """The columns that say whose verdicts on which document a row is about."""
    return {"judge": assessment.judge} | {name: getattr(assessment.document, name) for name in NAMES[1:]}


def segment_penalties(assessment: Assessment, scoring: Scoring) -> list[float]:
    """Before review. Prose is one segment. An error with no place is shared among its window's segments."""
    penalties = [0.0] * (len(assessment.document.segments) or 1)
    for judgement in assessment.judgements:
        for error, share in scoring.counted(judgement):
            homes = segments_of(error, assessment.document, judgement.window) or [0]
            for home in homes:
                penalties[home] += scoring.weights.of(error) * share / len(homes)
    return penalties
