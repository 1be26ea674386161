import json
import statistics
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle_agreement import oracle_run
from scipy import stats

import judge
from judge.readers.ratings import read_ratings
from judge.stats.agreement import SpanScore, acc_eq, kendall, pairwise_accuracy, pearson, soft_pairwise_accuracy
from judge.stats.meta import agreement_rows
from tests.samples import write


def test_span_f1_follows_the_worked_example():
    spans = SpanScore()
    spans.add([((0, 4), "major")], [((2, 6), "minor")])
    assert (spans.precision, spans.recall, spans.f1) == (0.25, 0.25, 0.25)


def test_a_tie_matches_only_a_tie():
    assert pairwise_accuracy(np.array([[1.0], [2], [2]]), np.array([[1.0], [5], [9]])) == pytest.approx(2 / 3)


def test_soft_pairwise_accuracy_agrees_with_scipys_p_values():
    people, ours = np.random.default_rng(0).poisson(3, (2, 3, 10)).astype(float)

    def p(scores, pair):
        return stats.permutation_test(
            scores[list(pair)],
            lambda a, b, axis: np.mean(a - b, axis=axis),
            permutation_type="samples",
            alternative="less",
        ).pvalue

    expected = 1 - statistics.fmean(abs(p(people, pair) - p(ours, pair)) for pair in combinations(range(3), 2))
    assert soft_pairwise_accuracy(people, ours) == pytest.approx(expected, abs=0.03)


@given(st.integers(0, 10**6))
def test_acc_eq_is_the_best_over_every_epsilon(seed):
    people, ours = np.random.default_rng(seed).integers(0, [[[3]], [[7]]], (2, 4, 5)).astype(float)
    pairs = [
        (people[a, s] - people[b, s], ours[a, s] - ours[b, s]) for s in range(5) for a, b in combinations(range(4), 2)
    ]
    best = max(
        np.mean([np.sign(truth) == (0 if abs(guess) <= e else np.sign(guess)) for truth, guess in pairs])
        for e in range(8)
    )
    assert acc_eq(people, ours)[0] == pytest.approx(best)


def test_correlations_follow_worked_examples():
    assert kendall([1, 2, 3, 4], [1, 3, 2, 4])[0] == pytest.approx(4 / 6)
    assert pearson([1, 2, 3, 4], [1, 3, 2, 4]) == pytest.approx(0.8)
    assert kendall([1, 1], [1, 2]) is pearson([1, 1], [1, 2]) is None


def test_meta_reads_ratings_and_leaves_the_reference_out(cli):
    rows = ["system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity"]
    for system, target, grade in (
        ("good", "12", "No-error\tNo-error"),
        ("bad", "<v>21</v>", "Accuracy/Mistranslation\tMajor"),
        ("ref", "13", "No-error\tNo-error"),
    ):
        rows.append(f"{system}\ttalk\t1\tr1\tIt has 12 legs.\tEs hat {target} Beine.\t{grade}")
    ratings = write("mqm_ende.tsv", "\n".join(rows))
    judge.evaluate(judge.read(ratings), out="run", report=False)
    rules, constant = json.loads(cli("meta", "run", "--human", ratings, "--json").out)
    assert [
        rules[name] for name in ("systems", "pairwise_accuracy", "soft_pairwise_accuracy", "acc_eq", "span_f1")
    ] == [2, 1, 1, 1, 1]
    assert (constant["pairwise_accuracy"], constant["span_f1"]) == (0, 0)


def test_an_oracle_gets_the_human_spans_and_ranking_through_the_whole_pipeline(data, provider):
    path = data / "mqm/mqm_ted_ende.tsv"
    oracle, constant = agreement_rows(oracle_run(path, provider, Path("cache")), read_ratings(path))
    assert oracle["span_f1"] >= 0.95 and oracle["pairwise_accuracy"] == 1, oracle
    assert constant["acc_eq"] == pytest.approx(0.480, abs=0.0005)


def test_one_rater_against_another_has_the_published_span_f1(data):
    path = next(data.glob("mqm/*.tar.gz"))
    raters = agreement_rows(judge.evaluate(judge.read(path)), read_ratings(path))[-1]
    assert (raters["judge"], raters["span_f1"]) == ("rater against rater", pytest.approx(0.28, abs=0.015))
