"""The scores before review, and all that the page needs to work out those after it."""

import math
from collections.abc import Iterable
from functools import partial

from judge.assessments import Assessment, Judgement
from judge.mqm import OTHER, SEVERITIES
from judge.report.page_records import PageCard, PageKind, PagePlace, PageRanking, PageScore, Tally
from judge.results.results import Results
from judge.results.scores import SystemScore
from judge.runs.run import Run
from judge.runs.scorecard import card_key
from judge.runs.scoring import Scoring
from judge.tables.labels import mode_name


class Tallies:
    """Counts errors by kind, and lists the kinds that it has met."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring
        self._places: dict[PageKind, int] = {}

    @property
    def kinds(self) -> list[PageKind]:
        return list(self._places)

    def of(self, judgements: Iterable[Judgement]) -> Tally:
        counts: dict[int, float] = {}
        for judgement in judgements:
            for error, share in self._scoring.counted(judgement):
                kind = PageKind(error.category, error.type, error.severity, error.waived)
                place = self._places.setdefault(kind, len(self._places))
                counts[place] = counts.get(place, 0) + share
        return list(counts.items())


def page_cards(run: Run) -> list[PageCard]:
    return [
        PageCard(card.judge, card.system, card.mode, card.pair, card.unit, card.length, card.unjudged)
        for card in run.scorecards
    ]


def page_scores(results: Results, tallies: Tallies) -> dict[tuple[str, str], PageScore]:
    """By judge and document."""
    run = results.run
    card_places = {(card.judge, card.system, card.mode, card.pair): n for n, card in enumerate(run.scorecards)}
    scores = {}
    for assessment, document in zip(run.assessments, results.documents, strict=True):
        scores[assessment.judge, assessment.document.id] = PageScore(
            card=card_places[card_key(assessment)],
            mqm=_known(document.scores.mqm),
            unjudged=assessment.unjudged,
            errors=_error_count(assessment),
            tally=tallies.of(assessment.judgements),
            compared=document.task in results.compared_tasks,
        )
    return scores


def points_by_type(run: Run, kinds: Iterable[PageKind]) -> list[tuple[str, list[float]]]:
    """For each type that an error has or can be given: its points at each severity."""
    types = [kind.type for kind in kinds]
    types += [type for _, offered in offered_types(run) for type in offered]
    types += [decision.type for decision in run.decisions]
    weights = run.scoring.weights
    return [(type, [weights.points(severity, type) for severity in SEVERITIES]) for type in dict.fromkeys(types)]


def offered_types(run: Run) -> list[tuple[str, tuple[str, ...]]]:
    """A reviewer can add an error to any category, even to one that came with no types."""
    return [(category, types or (OTHER,)) for category, types in run.typology.types.items()]


def page_rankings(results: Results) -> list[PageRanking]:
    """Each judge's in each mode, with the systems that it was given."""
    entered = {(each.judge, each.mode, each.system) for each in results.documents}
    rankings = []
    for mode in results.modes:
        for judge in results.judges:
            systems = [system for system in results.systems if (judge, mode, system) in entered]
            systems.sort(key=partial(results.mqm_or_worst, judge, mode))
            places = [_place(system, results.score(judge, mode, system)) for system in systems]
            if places:
                rankings.append(PageRanking(judge, mode, mode_name(mode), places, results.run.measure(judge)))
    return rankings


def _place(system: str, score: SystemScore | None) -> PagePlace:
    if score is None:
        return PagePlace(system)
    means = score.means
    return PagePlace(
        system=system,
        rank=score.rank,
        documents=score.documents,
        mqm=means.mqm,
        low=_known(score.low),
        high=_known(score.high),
        minor=means.minor,
        major=means.major,
        critical=means.critical,
        gaps=means.mqm_gaps,
        verified=means.mqm_verified,
        spread=_known(means.mqm_sd),
        quality=_known(means.quality),
    )


def _error_count(assessment: Assessment) -> int:
    return sum(len(judgement.errors) for judgement in assessment.judgements)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
