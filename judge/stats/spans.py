"""How far two sets of marked spans agree, as counts that can be summed over segments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from judge.documents import Span, overlap

# As in the WMT metrics task.
_CREDIT_FOR_OTHER_SEVERITY = 0.5
# Every pairing is tried up to this many overlapping pairs in a segment. Real judges seldom have more.
_MOST_PAIRS_TO_SEARCH = 16


@dataclass(frozen=True, slots=True)
class MarkedSpan:
    span: Span
    severity: str
    category: str = ""


class SpanCounts(NamedTuple):
    """Characters for span F1, and spans for MPP F1."""

    credit: float
    people_characters: float
    judge_characters: float
    precision_credit: float
    recall_credit: float
    people_spans: float
    judge_spans: float


class Overlap(NamedTuple):
    """Two spans by their indexes, and the share of each that the other covers."""

    judge: int
    people: int
    precision: float
    recall: float


def characters(spans: Iterable[Span]) -> int:
    """Those that are marked, as the bits of a number."""
    marked = 0
    for start, end in spans:
        marked |= (1 << end) - (1 << start)
    return marked


def span_counts(people: Sequence[MarkedSpan], judge: Sequence[MarkedSpan]) -> SpanCounts:
    """Critical counts as major, and a character under two marks has the worse severity."""
    by_people, by_judge = (characters(each.span for each in marks) for marks in (people, judge))
    major_to_people = characters(mark.span for mark in people if mark.severity != "minor")
    major_to_judge = characters(mark.span for mark in judge if mark.severity != "minor")
    by_both = by_people & by_judge
    other_severity = by_both & (major_to_people ^ major_to_judge)
    credit = by_both.bit_count() - (1 - _CREDIT_FOR_OTHER_SEVERITY) * other_severity.bit_count()
    precision, recall = mpp_credits([each.span for each in people], [each.span for each in judge])
    return SpanCounts(credit, by_people.bit_count(), by_judge.bit_count(), precision, recall, len(people), len(judge))


def mpp_credits(people: Sequence[Span], judge: Sequence[Span]) -> tuple[float, float]:
    """The judge's and the people's summed shares."""
    return _credits(mpp_pairs(people, judge))


def _credits(pairs: Sequence[Overlap]) -> tuple[float, float]:
    return sum(each.precision for each in pairs), sum(each.recall for each in pairs)


def mpp_pairs(people: Sequence[Span], judge: Sequence[Span]) -> list[Overlap]:
    """The spans paired one to one for the segment's best F1."""
    overlaps = [
        Overlap(one, other, shared / (mine[1] - mine[0]), shared / (theirs[1] - theirs[0]))
        for one, mine in enumerate(judge)
        for other, theirs in enumerate(people)
        if (shared := overlap(mine, theirs))
    ]
    if not overlaps:
        return []
    if len(overlaps) > _MOST_PAIRS_TO_SEARCH:
        return _by_assignment(overlaps, len(people), len(judge))

    def f1(pairs: list[Overlap]) -> float:
        credits = _credits(pairs)
        precision, recall = credits[0] / len(judge), credits[1] / len(people)
        return precision * recall / (precision + recall) if precision else 0.0

    return max(_pairings(overlaps), key=f1)


def _pairings(overlaps: Sequence[Overlap]) -> list[list[Overlap]]:
    """Each that could be the best."""
    if not overlaps:
        return [[]]
    first, *rest = overlaps
    free = [each for each in rest if each.judge != first.judge and each.people != first.people]
    with_it = [[first, *pairs] for pairs in _pairings(free)]
    return with_it if len(free) == len(rest) else with_it + _pairings(rest)


def _by_assignment(overlaps: Sequence[Overlap], people: int, judge: int) -> list[Overlap]:
    """The pairing with the best sum of its pairs' own F1, which is nearly always the same."""
    # Imported here, as it is slow to load and seldom needed.
    from scipy.optimize import linear_sum_assignment

    by_cell = {(each.judge, each.people): each for each in overlaps}
    gains = np.zeros((judge, people))
    for cell, each in by_cell.items():
        gains[cell] = each.precision * each.recall / (each.precision + each.recall)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    return [by_cell[cell] for cell in zip(rows.tolist(), columns.tolist(), strict=True) if cell in by_cell]
