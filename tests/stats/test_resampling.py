import numpy as np
import pytest
from scipy import stats

from judge.stats.resampling import clusters, holm, intervals, paired_p


@pytest.mark.parametrize(
    ("draw", "truth"),
    [
        (lambda generator, shape: generator.normal(50, 10, shape), 50),
        (lambda generator, shape: generator.gamma(2, 30, shape), 60),
        (lambda generator, shape: generator.negative_binomial(1, 0.2, shape), 4),
    ],
)
@pytest.mark.parametrize("documents", [20, 55, 111])
def test_95_percent_intervals_cover_the_truth_93_to_97_times_in_100(draw, truth, documents):
    generator = np.random.default_rng(1)
    bounds = np.concatenate([intervals(draw(generator, (200, documents)).astype(float), seed) for seed in range(10)])
    assert 0.93 <= np.mean((bounds[:, 0] <= truth) & (truth <= bounds[:, 1])) <= 0.97


NORMAL_SCORES = np.random.default_rng(2).normal(50, 10, (1, 400))


def test_intervals_agree_with_scipy():
    expected = stats.bootstrap(NORMAL_SCORES, np.mean, rng=0).confidence_interval
    assert intervals(NORMAL_SCORES)[0] == pytest.approx(expected, abs=0.1)


def test_the_same_seed_gives_the_same_interval():
    assert (intervals(NORMAL_SCORES, seed=1) == intervals(NORMAL_SCORES, seed=1)).all()


def test_another_seed_gives_another_interval():
    assert (intervals(NORMAL_SCORES, seed=1) != intervals(NORMAL_SCORES, seed=2)).all()


def test_four_documents_have_no_interval():
    assert np.isnan(intervals(NORMAL_SCORES[:, :4])).all()


def test_equal_scores_have_an_interval_of_no_width():
    assert intervals(np.zeros((1, 9))).tolist() == [[0, 0]]


@pytest.mark.parametrize(("documents", "tolerance"), [(8, 1e-12), (60, 0.02)])
def test_the_paired_test_agrees_with_scipy(documents, tolerance):
    scores = np.random.default_rng(3).poisson([[20], [21]], (2, documents)).astype(float)
    expected = stats.permutation_test(
        scores, lambda a, b, axis: np.mean(a - b, axis=axis), permutation_type="samples", rng=0
    )
    assert paired_p(scores)[0, 1] == pytest.approx(expected.pvalue, abs=tolerance)


def test_each_two_systems_are_tested_on_the_documents_that_both_have():
    scores = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [2, 2, 2, np.nan]])
    assert paired_p(scores).tolist() == [[1, 2 / 16, 2 / 8], [2 / 16, 1, 2 / 8], [2 / 8, 2 / 8, 1]]


def test_holm_follows_the_textbook_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_systems_that_cannot_be_told_apart_share_a_rank():
    scores = np.random.default_rng(5).normal([[30], [10], [10.05], [20]], 1, (4, 40))
    assert clusters(scores.mean(axis=1), paired_p(scores).item) == [3, 1, 1, 2]


def test_a_system_that_is_like_both_its_neighbours_joins_their_ranks():
    chain = np.array([[1, 0.3, 0.01], [0.3, 1, 0.3], [0.01, 0.3, 1]])
    assert clusters(np.arange(3.0), chain.item) == [1, 1, 1]
