import math

import pandas as pd
import pytest
from hypothesis import given, strategies as st

from judge.results.scores import SCORE_NAMES, DocumentScore, MqmScores, paired_tests, system_scores


def scored(system, penalties, direction="ende", mode="default", spread=math.nan):
    documents = []
    for doc, penalty in enumerate(penalties):
        scores = MqmScores(**dict.fromkeys(SCORE_NAMES, penalty) | {"mqm_sd": spread})
        documents.append(
            DocumentScore(judge="j", system=system, mode=mode, direction=direction, doc=str(doc), scores=scores)
        )
    return documents


def overall(documents):
    return {each.system: each for each in system_scores(documents) if each.direction == "all"}


ONE_UNJUDGED = scored("a", [1, 3, 50]) + scored("b", [2, 4, math.nan])


def test_a_document_that_one_system_lacks_counts_for_no_system():
    assert {system: score.means.mqm for system, score in overall(ONE_UNJUDGED).items()} == {"a": 2, "b": 3}


def test_a_system_that_skipped_a_direction_has_no_overall_score():
    documents = scored("a", [1]) + scored("a", [5], "ennl") + scored("b", [0])
    assert list(overall(documents)) == ["a"]


def test_a_paired_test_uses_the_documents_that_both_systems_have():
    documents = scored("a", [1, 3]) + scored("a", [50], "ennl") + scored("b", [0, 0])
    (test,) = paired_tests(documents, "system")
    assert test.difference == 2


def test_the_spread_of_a_mean_of_four_documents_is_half_of_each_ones():
    assert overall(scored("a", [1, 2, 3, 4], spread=6))["a"].means.mqm_sd == pytest.approx(3)


@given(st.lists(st.lists(st.integers(0, 30) | st.just(math.nan), min_size=4, max_size=4), min_size=1, max_size=3))
def test_means_equal_those_of_pandas_over_the_complete_documents(penalties):
    documents = [each for system, row in enumerate(penalties) for each in scored(str(system), row)]
    expected = pd.DataFrame(penalties).dropna(axis="columns").mean(axis="columns").dropna()
    assert [score.means.mqm for score in overall(documents).values()] == pytest.approx(expected.tolist())
