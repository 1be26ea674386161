from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st

from judge.stats.agreement import acc_eq, kendall, pearson


def accuracy_at(epsilon, people, judged):
    right = []
    for one, other in combinations(range(len(people)), 2):
        for truth, guess in zip(people[one] - people[other], judged[one] - judged[other], strict=True):
            right.append(np.sign(truth) == (0 if abs(guess) <= epsilon else np.sign(guess)))
    return np.mean(right)


@given(st.integers(0, 10**6))
def test_acc_eq_is_the_best_over_every_epsilon(seed):
    generator = np.random.default_rng(seed)
    people = generator.integers(3, size=(4, 5)).astype(float)
    judged = generator.integers(7, size=(4, 5)).astype(float)
    best = max(accuracy_at(epsilon, people, judged) for epsilon in range(7))
    assert acc_eq(people, judged).by_segment.mean() == pytest.approx(best)


def test_one_swap_in_four_gives_a_tau_of_two_thirds():
    assert kendall([1, 2, 3, 4], [1, 3, 2, 4]).tau == pytest.approx(2 / 3)


def test_one_swap_in_four_gives_an_r_of_four_fifths():
    assert pearson([1, 2, 3, 4], [1, 3, 2, 4]) == pytest.approx(0.8)


@pytest.mark.parametrize("correlation", [kendall, pearson])
def test_constant_scores_have_no_correlation(correlation):
    assert correlation([1, 1], [1, 2]) is None
