"""Bring a run's judges and other metrics together on one set of ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.agreement.opinions import Contestant, judges_of, outsider
from judge.agreement.showings import BASELINES, RATERS
from judge.agreement.variant_names import variant_names
from judge.problems import InputError
from judge.readers.ratings.any_ratings import PairFilter
from judge.readers.ratings.rated_segments import RatedSegment, SegmentRatings
from judge.runs.run import Run
from judge.runs.verdict_costs import verdict_cost

_SYSTEMS_NAMED = 3


@dataclass(frozen=True, slots=True)
class Contest:
    """`ratings` have all that any contestant knows of their segments. Only a run's judges have `costs`."""

    ratings: list[RatedSegment]
    contestants: list[Contestant]
    costs: dict[str, float | None]


def contest(ratings: SegmentRatings, run: Run | None, metrics: Sequence[SegmentRatings], wanted: PairFilter) -> Contest:
    contestants: list[Contestant] = []
    costs = {}
    if run:
        names = variant_names({name: record.signature for name, record in run.judge_records.items()})
        for judge in judges_of(run, ratings):
            name = _free_name(names[judge.name], contestants)
            costs[name] = verdict_cost(run, judge.name)
            contestants.append(replace(judge, name=name))
    rated = _described(ratings.segments, contestants)
    for metric in metrics:
        contestants.append(replace(_outsider(metric, rated), name=_free_name(metric.name, contestants)))
    # A file that names no languages has only now been given them.
    chosen = [each if wanted(each.pair) else _unrated(each) for each in _described(rated, contestants)]
    return Contest(chosen, contestants, costs)


def _free_name(name: str, contestants: Sequence[Contestant]) -> str:
    taken = {*BASELINES, RATERS, *(each.name for each in contestants)}
    candidates = (name, *(f"{name} #{number}" for number in range(2, len(taken) + 2)))
    return next(each for each in candidates if each not in taken)


def _outsider(metric: SegmentRatings, rated: Sequence[RatedSegment]) -> Contestant:
    contestant = outsider(metric, rated)
    if not contestant.opinions:
        raise InputError(
            f"{metric.name} scores no segment of the ratings. "
            f"Its systems start with {_first_systems(metric.segments)}, and theirs with {_first_systems(rated)}. "
            "Check the systems' names, the segment ids and the languages."
        )
    return contestant


def _first_systems(segments: Sequence[RatedSegment]) -> str:
    return ", ".join(sorted({each.system for each in segments})[:_SYSTEMS_NAMED]) or "none"


def _unrated(segment: RatedSegment) -> RatedSegment:
    return replace(segment, penalty=None, raters={})


def _described(ratings: Sequence[RatedSegment], contestants: Sequence[Contestant]) -> list[RatedSegment]:
    """The ratings, each with the document, texts and languages that a contestant knows and its own file does not."""
    found = list(ratings)
    for contestant in contestants:
        for index, known in contestant.segments.items():
            own = found[index]
            texts = known if not (own.source or own.target) else own
            found[index] = replace(
                own, doc=own.doc or known.doc, source=texts.source, target=texts.target, pair=own.pair or known.pair
            )
    return found
