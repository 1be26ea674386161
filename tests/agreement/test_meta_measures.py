import statistics
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tests.agreement.rated import evaluation_of, measure_of

PEOPLE, JUDGED = np.random.default_rng(0).poisson(3, (2, 3, 10)).astype(float)


def test_a_tie_matches_only_a_tie():
    people, judged = np.array([[1.0], [2], [2]]), np.array([[1.0], [5], [9]])
    assert measure_of(people, judged, "pairwise_accuracy").value == pytest.approx(2 / 3)


def test_soft_pairwise_accuracy_agrees_with_scipys_p_values():
    def p(scores, pair):
        return stats.permutation_test(
            scores[list(pair)],
            lambda a, b, axis: np.mean(a - b, axis=axis),
            permutation_type="samples",
            alternative="less",
        ).pvalue

    expected = 1 - statistics.fmean(abs(p(PEOPLE, pair) - p(JUDGED, pair)) for pair in combinations(range(3), 2))
    assert measure_of(PEOPLE, JUDGED, "soft_pairwise_accuracy").value == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("name", "level"), [("segment_pearson", np.ravel), ("system_pearson", lambda each: each.mean(axis=1))]
)
def test_the_correlations_are_scipys(name, level):
    assert measure_of(PEOPLE, JUDGED, name).value == pytest.approx(
        stats.pearsonr(level(PEOPLE), level(JUDGED)).statistic
    )


def test_the_interval_of_a_correlation_is_fishers_for_normal_scores():
    generator = np.random.default_rng(1)
    people = generator.normal(size=(2, 400))
    judged = people + generator.normal(size=people.shape)
    ours, fishers = measure_of(people, judged, "segment_pearson"), stats.pearsonr(people.ravel(), judged.ravel())
    assert (ours.low, ours.high) == pytest.approx(tuple(fishers.confidence_interval()), abs=0.012)


def test_where_people_rated_other_systems_on_each_segment_every_rating_counts():
    people = np.array([[1, 2, np.nan], [2, np.nan, 1], [np.nan, 1, 2]])
    judged = np.array([[1.0, 2, 9], [2, 9, 2], [9, 1, 1]])
    assert measure_of(people, judged, "acc_eq").value == pytest.approx(2 / 3)


def simulated(seed):
    """Skewed scores that grow with a segment's length, as people's do."""
    generator = np.random.default_rng(seed)
    lengths = generator.integers(20, 300, size=60) + generator.integers(10, size=(5, 60))
    truth = lengths / 100 * np.linspace(0.5, 1.5, 5)[:, None] * generator.gamma(1, size=lengths.shape)
    return generator, lengths, truth, generator.poisson(truth).astype(float)


def test_random_judges_seldom_beat_the_baselines_and_equal_judges_seldom_differ():
    beats = differ = 0
    for seed in range(25):
        generator, lengths, truth, people = simulated(seed)
        guesser, one, other = generator.poisson([lengths / 30, truth, truth])
        evaluation = evaluation_of(people, lengths, seed, one=one, other=other, guesser=guesser)
        beats += evaluation.standings[2].beats_baselines
        differ += evaluation.tests[0].p < 0.05
    # At a true rate of 5%, more than 4 of 25 happens less than once in a hundred.
    assert beats <= 4 and differ <= 4


def test_a_good_judge_beats_the_baselines_and_ranks_above_a_random_one():
    generator, lengths, _, people = simulated(0)
    guesser, good = generator.poisson(lengths / 30), people + generator.poisson(0.3, people.shape)
    standings = evaluation_of(people, lengths, guesser=guesser, good=good).standings[:2]
    assert [(each.rank, each.beats_baselines) for each in standings] == [(2, False), (1, True)]
