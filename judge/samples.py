"""Several opinions on one text: merge their errors, and weigh their scores."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from judge.documents import Span, overlap
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.options import Aggregate

_SAME_TYPE_BONUS = 0.1
"""Decides between errors that overlap about equally."""
_OUTLIER_DEVIATIONS = 2


def match_errors(errors: Sequence[MqmError], others: Sequence[MqmError]) -> dict[int, int]:
    """Pair the errors of two opinions, the most alike first: an index of `errors` to one of `others`."""
    candidates = [
        (-likeness, mine, theirs)
        for mine, error in enumerate(errors)
        for theirs, other in enumerate(others)
        if (likeness := _likeness(error, other))
    ]
    partners: dict[int, int] = {}
    taken = set()
    for _, mine, theirs in sorted(candidates):
        if mine not in partners and theirs not in taken:
            partners[mine] = theirs
            taken.add(theirs)
    return partners


def _likeness(one: MqmError, other: MqmError) -> float:
    """Above 0 for what can be the same error: overlapping spans, or the same type where there is no span."""
    same_type = one.type.lower() == other.type.lower()
    if one.place and other.place:
        return _span_likeness(one.place, other.place, same_type)
    if one.place or other.place:
        return 0.0
    if one.source_place and other.source_place:
        return _span_likeness(one.source_place, other.source_place, same_type)
    if not same_type:
        return 0.0
    return 1.0 if one.explanation == other.explanation else 0.5


def _span_likeness(one: Span, other: Span, same_type: bool) -> float:
    shared = overlap(one, other)
    if not shared:
        return 0.0
    extent = max(one[1], other[1]) - min(one[0], other[0])
    return shared / extent + (_SAME_TYPE_BONUS if same_type else 0.0)


def merge_errors(opinions: Sequence[Sequence[MqmError]]) -> tuple[MqmError, ...]:
    """Each error once, at the lower median of its severities, with the share of opinions that found it."""
    clusters: list[list[MqmError]] = []
    for errors in opinions:
        partners = match_errors(errors, [cluster[0] for cluster in clusters])
        for position, error in enumerate(errors):
            if position in partners:
                clusters[partners[position]].append(error)
            else:
                clusters.append([error])
    merged = []
    for cluster in clusters:
        mildest_first = sorted(cluster, key=lambda error: SEVERITIES.index(error.severity))
        median = mildest_first[(len(cluster) - 1) // 2]
        merged.append(replace(median, share=len(cluster) / len(opinions)))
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
    mean = statistics.fmean(penalties)
    furthest = _OUTLIER_DEVIATIONS * statistics.pstdev(penalties) + 1e-9
    kept = [index for index, penalty in enumerate(penalties) if abs(penalty - mean) <= furthest]
    weights = [0.0] * len(penalties)
    for rank, index in enumerate(sorted(kept, key=penalties.__getitem__), 1):
        weights[index] = 1 / rank
    return [weight / sum(weights) for weight in weights]
