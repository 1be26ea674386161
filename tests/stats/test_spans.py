import random
from itertools import permutations

import pytest

from judge.documents import overlap
from judge.stats.spans import MarkedSpan, mpp_credits, span_counts


def test_half_a_span_at_another_severity_earns_a_quarter():
    counts = span_counts([MarkedSpan((0, 4), "major")], [MarkedSpan((2, 6), "minor")])
    assert counts.credit / counts.people_characters == counts.credit / counts.judge_characters == 0.25


def test_a_character_under_two_marks_has_the_worse_severity():
    counts = span_counts([MarkedSpan((0, 4), "critical"), MarkedSpan((0, 4), "minor")], [MarkedSpan((0, 4), "major")])
    assert counts.credit == counts.people_characters == counts.judge_characters == 4


def test_mpp_gives_each_side_the_share_of_its_own_span():
    assert mpp_credits(people=[(0, 8)], judge=[(6, 10)]) == (0.5, 0.25)


def test_mpp_pairs_spans_for_the_best_f1_of_all_pairings():
    def f1(precision, recall):
        return precision * recall / (precision + recall) if precision else 0

    draw = random.Random(0)
    for _ in range(200):
        people, judge = ([tuple(sorted(draw.sample(range(15), 2))) for _ in range(3)] for _ in range(2))
        best = max(
            f1(
                *(
                    sum(overlap(*pair) / (pair[side][1] - pair[side][0]) for pair in zip(judge, order, strict=True))
                    for side in (0, 1)
                )
            )
            for order in permutations(people)
        )
        assert f1(*mpp_credits(people, judge)) == pytest.approx(best)


def test_mpp_pairs_many_overlapping_spans_with_their_twins():
    spans = [(start, 20 + start) for start in range(10)]
    assert mpp_credits(spans, spans[::-1]) == (10, 10)
