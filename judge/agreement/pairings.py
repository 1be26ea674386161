"""Set each scorer, each baseline and the raters themselves against the people's ratings."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from judge.agreement.grids import RatingGrid
from judge.agreement.measures import Penalties
from judge.agreement.scorers import CONSTANT, LENGTH, RANDOM, Scorer, marked_spans
from judge.mqm import MQM_TYPOLOGY
from judge.stats.resampling import DECIMALS, Array
from judge.stats.spans import MarkedSpan, SpanCounts, mpp_pairs, span_counts

Variants = list[list[Penalties]]
"""A row's penalties on all grids. A scorer has one. `random` and the raters have several, and are their mean."""

# One random draw's system ranking is mostly luck. Spans are so many that fewer draws do, and they take longer.
_DRAWS = 20
_DRAWS_OF_SPANS = 2


def of_scorer(scorer: Scorer, grids: Sequence[RatingGrid]) -> Variants:
    def on(grid: RatingGrid) -> Penalties:
        penalties = grid.matrix(lambda index: scorer.opinions[index].penalty)
        spans = _against_people(grid, lambda index: scorer.opinions[index].spans)
        return Penalties(grid, grid.people, penalties, spans)

    return [list(map(on, grids))]


@dataclass(slots=True)
class CategoryAgreement:
    """The credits are MPP's: sums of the share of each span that its partner covers."""

    people_spans: int = 0
    judge_spans: int = 0
    recall_credit: float = 0.0
    precision_credit: float = 0.0
    labelled_credit: float = 0.0

    def shares(self) -> dict[str, float | None]:
        return {
            "recall": self.recall_credit / self.people_spans if self.people_spans else None,
            "precision": self.precision_credit / self.judge_spans if self.judge_spans else None,
            "labelled": self.labelled_credit / self.recall_credit if self.recall_credit else None,
        }


def by_category(scorer: Scorer, grids: Sequence[RatingGrid]) -> dict[str, CategoryAgreement]:
    """Those of our categories that either side uses. Empty if either has no spans."""
    found: dict[str, CategoryAgreement] = defaultdict(CategoryAgreement)
    rated = [(grid.ratings[index], scorer.opinions[index].spans) for grid in grids for _, index in grid.rated]
    pairs = [
        (marked_spans(errors), its) for rating, its in rated if its is not None for errors in rating.raters.values()
    ]
    for people, judge in pairs:
        for mark in people:
            found[mark.category].people_spans += 1
        for mark in judge:
            found[mark.category].judge_spans += 1
        for pair in mpp_pairs([each.span for each in people], [each.span for each in judge]):
            theirs, own = people[pair.people].category, judge[pair.judge].category
            found[theirs].recall_credit += pair.recall
            found[own].precision_credit += pair.precision
            found[theirs].labelled_credit += pair.recall if theirs == own else 0
    return {category: found[category] for category in MQM_TYPOLOGY.categories if category in found}


def of_baselines(grids: Sequence[RatingGrid], seed: int) -> dict[str, Variants]:
    """`length` needs the translations, which a file of scores does not have."""
    constant = [
        Penalties(grid, grid.people, grid.matrix(lambda _: 0), _against_people(grid, lambda _: ())) for grid in grids
    ]
    draws_by_grid = [_random(grid, seed + number) for number, grid in enumerate(grids)]
    baselines = {CONSTANT: [constant], RANDOM: list(map(list, zip(*draws_by_grid, strict=True)))}
    if all(any(grid.ratings[index].target for _, index in grid.rated) for grid in grids):
        baselines[LENGTH] = [list(map(_length, grids))]
    return baselines


def of_raters(grids: Sequence[RatingGrid]) -> Variants:
    """Raters change from document to document, so "the first rater" is each segment's first by name."""
    count = min(len(grid.ratings[index].raters) for grid in grids for _, index in grid.rated)
    pairs = list(combinations(range(count), 2))
    spans = [_counted(grid, partial(_between_raters, grid, pairs)) for grid in grids]
    return [
        [
            Penalties(grid, _of_rater(grid, one), _of_rater(grid, other), counts)
            for grid, counts in zip(grids, spans, strict=True)
        ]
        for one, other in pairs
    ]


def _of_rater(grid: RatingGrid, position: int) -> Array:
    def penalty(index: int) -> float:
        rating = grid.ratings[index]
        return round(rating.penalty_of(sorted(rating.raters)[position]), DECIMALS) if rating.is_rated else np.nan

    return grid.matrix(penalty)


def _between_raters(grid: RatingGrid, pairs: Sequence[tuple[int, int]], index: int) -> list[SpanCounts]:
    rating = grid.ratings[index]
    spans = [marked_spans(rating.raters[rater]) for rater in sorted(rating.raters)]
    return [span_counts(spans[one], spans[other]) for one, other in pairs]


def _against_people(grid: RatingGrid, spans_of: Callable[[int], Sequence[MarkedSpan] | None]) -> Array | None:
    def counts(index: int) -> list[SpanCounts]:
        spans = spans_of(index)
        raters = grid.ratings[index].raters.values()
        return [] if spans is None else [span_counts(marked_spans(errors), spans) for errors in raters]

    return _counted(grid, counts)


def _counted(grid: RatingGrid, counts_of: Callable[[int], Sequence[SpanCounts]]) -> Array | None:
    """Summed over each segment's systems and raters. None if there is nothing to count."""
    found = [(column, counts) for column, index in grid.rated for counts in counts_of(index)]
    if not found:
        return None
    totals = np.zeros((grid.cells.shape[1], len(SpanCounts._fields)))
    np.add.at(totals, [column for column, _ in found], [counts for _, counts in found])
    return totals.T


def _peoples_marks(grid: RatingGrid) -> list[list[MarkedSpan]]:
    return [marked_spans(errors) for _, index in grid.rated for errors in grid.ratings[index].raters.values()]


def _length(grid: RatingGrid) -> Penalties:
    """It marks every character, at the severity that people give the most characters."""
    characters: Counter[str] = Counter()
    for mark in (mark for marks in _peoples_marks(grid) for mark in marks):
        characters["minor" if mark.severity == "minor" else "major"] += mark.span[1] - mark.span[0]
    severity = max(("major", "minor"), key=characters.__getitem__)

    def everything(index: int) -> list[MarkedSpan]:
        target = grid.ratings[index].target
        return [MarkedSpan((0, len(target)), severity)] if target else []

    lengths = grid.matrix(lambda index: len(grid.ratings[index].target))
    return Penalties(grid, grid.people, lengths, _against_people(grid, everything))


def _random(grid: RatingGrid, seed: int) -> list[Penalties]:
    """Scores that are all different, as those do best in acc_eq. Spans are those of another rating, placed anywhere."""
    chance = random.Random(seed)
    marks = _peoples_marks(grid)

    def scattered(index: int) -> list[MarkedSpan] | None:
        room = len(grid.ratings[index].target)
        if not marks or not room:
            return None
        spans = []
        for mark in chance.choice(marks):
            length = min(room, mark.span[1] - mark.span[0])
            start = chance.randint(0, room - length)
            spans.append(MarkedSpan((start, start + length), mark.severity))
        return spans

    spans = [_against_people(grid, scattered) for _ in range(_DRAWS_OF_SPANS)]
    scores = np.random.default_rng(seed).random((_DRAWS, *grid.cells.shape)) + grid.matrix(lambda _: 0)
    return [Penalties(grid, grid.people, each, spans[draw % len(spans)]) for draw, each in enumerate(scores)]
