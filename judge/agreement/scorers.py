"""The judges and other metrics that are measured, with their names and what they say of each rated segment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from judge.assessments import Assessment
from judge.grouping import grouped
from judge.methods.error_labels import raters_label
from judge.mqm import MQM_TYPOLOGY
from judge.problems import InputError
from judge.readers.ratings.any_ratings import PairFilter
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, SegmentRatings
from judge.readers.ratings.rating_matches import matches, segments_of_document
from judge.runs.quality import segment_shortfalls
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.signature import Signature
from judge.stats.spans import MarkedSpan

CONSTANT, RANDOM, LENGTH = BASELINES = ("constant", "random", "length")
RATERS = "rater against rater"

_SYSTEMS_NAMED = 3

# What a signature leaves out where the setting is the usual one.
_USUAL = {"method": "fsp", "cuts": "sentences", "suggestions": "no", "typology": "mqm"}


@dataclass(frozen=True, slots=True)
class Opinion:
    """The spans count from the start of the segment. A metric that gives only scores has None."""

    penalty: float
    spans: Sequence[MarkedSpan] | None


@dataclass(frozen=True, slots=True)
class Scorer:
    """Both are by the index of a rating. `segments` has all that it was given, `opinions` those that it judged."""

    name: str
    segments: dict[int, RatedSegment]
    opinions: dict[int, Opinion]
    cost: float | None = None
    examples: str | None = None
    """Those that the judge was shown, as its signature names them."""


def scorers_of(
    ratings: SegmentRatings, run: Run | None, metrics: Sequence[SegmentRatings], wanted: PairFilter
) -> tuple[list[Scorer], list[RatedSegment]]:
    """The run's judges and the metrics, and the ratings with all that any of these knows of their segments."""
    scorers: list[Scorer] = []
    if run:
        names = _variant_names({name: record.signature for name, record in run.judge_records.items()})
        for judge in run.judges:
            scorers.append(_judge(_free_name(names[judge], scorers), run, judge, ratings))
    rated = _described(ratings.segments, scorers)
    for metric in metrics:
        scorers.append(_metric(_free_name(metric.name, scorers), metric, rated))
    # A file that names no languages has only now been given them.
    described = _described(rated, scorers)
    return scorers, [each if wanted(each.pair) else replace(each, penalty=None, raters={}) for each in described]


def _judge(name: str, run: Run, judge: str, ratings: SegmentRatings) -> Scorer:
    """A document that has an unjudged window gives no opinion."""
    assessments = [each for each in run.assessments if each.judge == judge and each.document.segments]
    segments = [segment for each in assessments for segment in segments_of_document(each.document)]
    opinions = [opinion for each in assessments for opinion in _opinions(each, run)]
    found = matches(segments, ratings)
    given = {rated: segments[own] for own, rated in found.items()}
    judged = {rated: opinion for own, rated in found.items() if (opinion := opinions[own])}
    return Scorer(name, given, judged, run.verdict_cost(judge), _examples_of(run, judge))


def _examples_of(run: Run, judge: str) -> str | None:
    """A consensus has had those of its members."""
    records = run.judge_records
    named = (records[name].signature.examples for name in (judge, *records[judge].members) if name in records)
    return "+".join(dict.fromkeys(filter(None, named))) or None


def _metric(name: str, metric: SegmentRatings, ratings: Sequence[RatedSegment]) -> Scorer:
    given = {rated: metric.segments[own] for rated, own in matches(ratings, metric).items()}
    opinions = {rated: _outside_opinion(segment) for rated, segment in given.items() if segment.is_rated}
    if not opinions:
        raise InputError(
            f"{metric.name} scores no segment of the ratings. "
            f"Its systems start with {_first_systems(metric.segments)}, and theirs with {_first_systems(ratings)}. "
            "Check the systems' names, the segment ids and the languages."
        )
    return Scorer(name, given, opinions)


def marked_spans(errors: Iterable[HumanError]) -> list[MarkedSpan]:
    """The metrics task leaves omissions out of the spans."""
    marking = [error for error in errors if "omission" not in error.category.lower()]
    return [MarkedSpan(error.span, error.severity, _our_category(error.category)) for error in marking if error.span]


@lru_cache(maxsize=1024)
def _our_category(label: str) -> str:
    """For a rater's label, or that of a judge with another typology."""
    return raters_label(MQM_TYPOLOGY, label).category


def _outside_opinion(segment: RatedSegment) -> Opinion:
    errors = [error for of_rater in segment.raters.values() for error in of_rater]
    return Opinion(segment.score, marked_spans(errors) if segment.has_spans else None)


def _opinions(assessment: Assessment, run: Run) -> Sequence[Opinion | None]:
    if not assessment.complete:
        return [None] * len(assessment.document.segments)
    by_quality = run.measure(assessment.judge) == "quality"
    penalties = segment_shortfalls(assessment) if by_quality else segment_penalties(assessment, run.scoring)
    return list(map(Opinion, penalties, _spans_by_segment(assessment)))


def _spans_by_segment(assessment: Assessment) -> list[list[MarkedSpan]]:
    passages = assessment.passages()
    spans: list[list[MarkedSpan]] = [[] for _ in passages.links]
    for error in (error for judgement in assessment.judgements for error in judgement.errors):
        if not error.place or not error.by_majority or error.type.lower() == "omission":
            continue
        for index in passages.under_target(error.place):
            segment_start, segment_end = passages.links[index].target
            start, end = max(error.place[0], segment_start), min(error.place[1], segment_end)
            if start < end:
                span = start - segment_start, end - segment_start
                spans[index].append(MarkedSpan(span, error.severity, _our_category(f"{error.category}/{error.type}")))
    return spans


def _free_name(name: str, scorers: Sequence[Scorer]) -> str:
    taken = {*BASELINES, RATERS, *(each.name for each in scorers)}
    candidates = (name, *(f"{name} #{number}" for number in range(2, len(taken) + 2)))
    return next(each for each in candidates if each not in taken)


def _first_systems(segments: Sequence[RatedSegment]) -> str:
    return ", ".join(sorted({each.system for each in segments})[:_SYSTEMS_NAMED]) or "none"


def _described(ratings: Sequence[RatedSegment], scorers: Sequence[Scorer]) -> list[RatedSegment]:
    """The ratings, each with the document, texts and languages that a scorer knows and its own file does not."""
    found = list(ratings)
    for scorer in scorers:
        for index, known in scorer.segments.items():
            own = found[index]
            texts = known if not (own.source or own.target) else own
            found[index] = replace(
                own, doc=own.doc or known.doc, source=texts.source, target=texts.target, pair=own.pair or known.pair
            )
    return found


def _variant_names(signatures: Mapping[str, Signature]) -> dict[str, str]:
    """From the judges' names in a joined run, where a variant is `NAME @ FOLDER`, to `NAME (SETTING:VALUE)`."""
    names: dict[str, str] = {}
    for judge, variants in grouped(signatures, lambda name: name.partition(" @ ")[0]).items():
        settings = [_settings(signatures[name]) for name in variants]
        keys = _telling_keys(settings)
        labels = [", ".join(f"{key}:{each.get(key, 'none')}" for key in keys) for each in settings]
        are_distinct = len(variants) > 1 and len(set(labels)) == len(labels)
        names |= {
            name: f"{judge} ({label})" if are_distinct else name for name, label in zip(variants, labels, strict=True)
        }
    return names


def _settings(signature: Signature) -> dict[str, str]:
    return _USUAL | signature.parts() | {"judge": signature.judge} | signature.parameter_values()


def _telling_keys(settings: Sequence[Mapping[str, str]]) -> list[str]:
    """Between methods, whose other settings follow from them, only those that differ within one method."""
    by_method = grouped(settings, lambda each: each["method"])
    keys = ["method"] if len(by_method) > 1 else []
    for variants in by_method.values():
        every_key = dict.fromkeys(key for each in variants for key in each)
        keys += [key for key in every_key if len({each.get(key) for each in variants}) > 1 and key not in keys]
    return keys
