import pandas as pd
import pytest

from judge.stats import rankings


def test_pareto_ranks_peel_off_one_frontier_after_another():
    points = pd.DataFrame({"quality": [3, 1, 2, 1, 3], "terms": [1, 3, 1, 1, 1]})
    assert rankings.pareto_ranks(points).tolist() == [1, 1, 2, 3, 1]


@pytest.fixture
def standings():
    """Twenty systems. The first are best in two directions and worst in one, which the last system skips."""
    scores = pd.DataFrame({"a": range(20, 0, -1), "b": [*range(1, 20), None], "c": range(20, 0, -1)}, dtype=float)
    return rankings.gold_first(scores)


def test_the_best_tenth_of_a_direction_gets_gold(standings):
    golds = [medals[0] for medals in standings["medals"]]
    assert golds[:3] == [2, 2, 0]


def test_one_gold_ranks_above_any_number_of_silvers(standings):
    assert standings["rank"][18] < standings["rank"][2]


def test_lesser_medals_break_a_tie_in_golds(standings):
    assert standings["rank"][1] < standings["rank"][0]


def test_the_mean_of_two_ranks_follows_the_rocs_mt_table():
    # Rows of its table 1, whose overall ranks are 14, 15, 15, 18, 18 and 23.
    overall = rankings.mean_rank(pd.Series([10, 18, 32, 15, 21, 28]), pd.Series([33, 26, 12, 30, 24, 18]))
    assert overall.tolist() == [1, 2, 2, 4, 4, 6]


@pytest.fixture
def changes():
    return rankings.changes(pd.Series({"a": 5.0, "b": 4, "c": 9}), pd.Series({"a": 5.5, "b": 7}))


def test_a_change_is_given_for_the_systems_that_have_both_conditions(changes):
    assert changes["gain"].to_dict() == {"a": 0.5, "b": 3}


def test_a_system_that_overtakes_another_gains_a_place(changes):
    assert changes["places_gained"].to_dict() == {"a": -1, "b": 1}
