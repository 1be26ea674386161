"""Several opinions on one text: merge their errors, and weigh their scores."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from judge.documents import overlap
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.settings import Aggregate


def _likeness(one: MqmError, other: MqmError) -> float:
    """Above 0 for what can be the same error: overlapping spans, or the same type where there is no span."""
    for mine, theirs in ((one.place, other.place), (one.source_place, other.source_place)):
        if mine and theirs:
            shared = overlap(mine, theirs) / max(1, max(mine[1], theirs[1]) - min(mine[0], theirs[0]))
            return shared and shared + 0.1 * (one.type == other.type)
        if one.place or other.place:
            return 0.0
    return 0.5 * (one.type == other.type) * (1 + (one.explanation == other.explanation))


def match_errors(errors: Sequence[MqmError], others: Sequence[MqmError]) -> dict[int, int]:
    """Pair the errors of two opinions, the most alike first: an index of `errors` to one of `others`."""
    pairs = sorted(
        (-likeness, position, index)
        for position, error in enumerate(errors)
        for index, other in enumerate(others)
        if (likeness := _likeness(error, other))
    )
    twins: dict[int, int] = {}
    for _, position, index in pairs:
        if position not in twins and index not in twins.values():
            twins[position] = index
    return twins


def merge_errors(opinions: Sequence[Sequence[MqmError]]) -> tuple[MqmError, ...]:
    """Each error once, at the median of its severities, with the share of opinions that found it."""
    clusters: list[list[MqmError]] = []
    for errors in opinions:
        twins = match_errors(errors, [cluster[0] for cluster in clusters])
        for position, error in enumerate(errors):
            if position in twins:
                clusters[twins[position]].append(error)
            else:
                clusters.append([error])
    merged = []
    for cluster in clusters:
        ordered = sorted(cluster, key=lambda error: SEVERITIES.index(error.severity))
        merged.append(replace(ordered[(len(ordered) - 1) // 2], share=len(cluster) / len(opinions)))
    return tuple(merged)


def combine(samples: Sequence[Judged]) -> Judged:
    if len(samples) == 1:
        return samples[0]
    scores = [sample.quality_score for sample in samples if sample.quality_score is not None]
    quality = round(statistics.fmean(scores)) if scores else None
    return Judged(merge_errors([sample.errors for sample in samples]), quality, samples[0].reply, tuple(samples))


def sample_weights(penalties: Sequence[float], aggregate: Aggregate) -> list[float]:
    """Weights that sum to 1.

    `rrwa` is GEMBA-MQM V2's: drop what is over two standard deviations from the mean, rank the rest from the
    lowest penalty, and weigh rank r by 1/r.
    """
    if aggregate == "mean" or len(penalties) == 1:
        return [1 / len(penalties)] * len(penalties)
    mean, deviation = statistics.fmean(penalties), statistics.pstdev(penalties)
    kept = [index for index, penalty in enumerate(penalties) if abs(penalty - mean) <= 2 * deviation + 1e-9]
    weights = [0.0] * len(penalties)
    for rank, index in enumerate(sorted(kept, key=penalties.__getitem__), 1):
        weights[index] = 1 / rank
    return [weight / sum(weights) for weight in weights]
