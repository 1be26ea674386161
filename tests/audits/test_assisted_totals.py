from itertools import combinations

import numpy as np
import pytest

from judge.audits.assisted_totals import difference_p, sampled_total, total_bounds


def estimate(values, predictors, order, size, surprise=0.0):
    order = list(order)
    weights = 1 / (1 + np.abs(predictors[order, 0]))
    return sampled_total(values[order][:size], predictors[order], weights, order, surprise)


def skewed(generator, count):
    """Penalties as raters give them, and a judge that knows half of it."""
    difficulty = generator.gamma(1, 1, count)
    return 5.0 * generator.poisson(difficulty), generator.poisson(2 * difficulty)[:, None].astype(float)


@pytest.mark.parametrize("size", [1, 2, 5])
def test_the_mean_over_all_possible_samples_is_the_total_however_bad_the_predictors(size):
    values = np.array([0, 0, 1, 0, 25, 5, 0, 2, 11.0])
    predictors = np.array([[90, 3, 0, 7, 0, 1, 40, 2, 5], [1, 1, 2, 3, 5, 8, 13, 21, 34.0]]).T
    samples = combinations(range(9), size)
    totals = [estimate(values, predictors, dict.fromkeys([*sample, *range(9)]), size).total for sample in samples]
    assert np.mean(totals) == pytest.approx(44)


def test_a_sample_of_everything_gives_the_total_with_no_width():
    whole = estimate(np.array([1.0, 0, 7]), np.array([[9.0], [2], [0]]), range(3), 3, surprise=5)
    assert (whole.total, *total_bounds([whole]), whole.more_to_halve) == (8, 8, 8, 0)


def test_a_sample_without_any_error_leaves_the_room_of_the_rule_of_three():
    clean = estimate(np.zeros(100_000), np.zeros((100_000, 1)), range(100_000), 100, surprise=5)
    assert total_bounds([clean])[1] / 100_000 == pytest.approx(5 * 3 / 100, rel=0.1)


def test_intervals_of_skewed_scores_cover_as_they_say_alone_and_added_up():
    generator = np.random.default_rng(0)
    values, predictors = skewed(generator, 600)
    parts = [estimate(values, predictors, generator.permutation(600), 100) for _ in range(1000)]
    alone = [total_bounds([part]) for part in parts]
    added = [total_bounds(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    assert 0.93 < np.mean([low <= values.sum() <= high for low, high in alone]) < 0.975
    assert 0.93 < np.mean([low <= 2 * values.sum() <= high for low, high in added]) < 0.975


@pytest.mark.parametrize("other_size", [60, 100])
def test_two_systems_with_one_score_differ_in_about_one_audit_of_twenty(other_size):
    generator = np.random.default_rng(1)
    shared, predictors = skewed(generator, 400)
    own = generator.poisson(3, 400)
    first, second = shared + own, shared + generator.permutation(own)
    p_values = []
    for _ in range(600):
        order = generator.permutation(400)
        totals = [estimate(first, predictors, order, 60)], [estimate(second, predictors, order, other_size)]
        p_values.append(difference_p(*totals, (1, 1)))
    assert 0.025 < np.mean(np.array(p_values) < 0.05) < 0.075


def test_the_further_items_that_it_names_halve_the_interval():
    generator = np.random.default_rng(2)
    values, predictors = generator.normal(size=2000), generator.normal(size=(2000, 1))
    before = estimate(values, predictors, range(2000), 300)
    after = estimate(values, predictors, range(2000), 300 + before.more_to_halve)
    assert np.ptp(total_bounds([after])) / np.ptp(total_bounds([before])) == pytest.approx(0.5, abs=0.04)
