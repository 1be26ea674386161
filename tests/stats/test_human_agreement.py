import json
from pathlib import Path

import pytest
from oracle_agreement import oracle_run

import judge
from judge.readers.any_ratings import read_ratings
from judge.stats.human_agreement import agreement_rows, human_agreement
from tests.samples import write

RATINGS = """system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity
good\ttalk\t1\tr1\tIt has 12 legs.\tEs hat 12 Beine.\tNo-error\tNo-error
bad\ttalk\t1\tr1\tIt has 12 legs.\tEs hat <v>21</v> Beine.\tAccuracy/Mistranslation\tMajor
ref\ttalk\t1\tr1\tIt has 12 legs.\tEs hat 13 Beine.\tNo-error\tNo-error
"""


@pytest.fixture
def ratings():
    return write("mqm_ende.tsv", RATINGS)


@pytest.fixture
def rows(ratings):
    run = judge.evaluate(judge.read(ratings))
    return {row["judge"]: row for row in agreement_rows(run, read_ratings(ratings))}


def test_the_human_reference_is_no_system(rows):
    assert rows["rules"]["systems"] == 2


@pytest.mark.parametrize("measure", ["pairwise_accuracy", "soft_pairwise_accuracy", "acc_eq", "span_f1"])
def test_a_judge_that_marks_what_people_marked_agrees_fully(rows, measure):
    assert rows["rules"][measure] == 1


@pytest.mark.parametrize("measure", ["pairwise_accuracy", "span_f1"])
def test_the_constant_judge_finds_nothing(rows, measure):
    assert rows["constant"][measure] == 0


def test_meta_prints_the_released_keys(cli, ratings):
    judge.evaluate(judge.read(ratings), out="run", report=False)
    rules, _ = json.loads(cli("meta", "run", "--human", ratings, "--json").out)
    released = "judge systems segments pairwise_accuracy soft_pairwise_accuracy acc_eq epsilon span_precision span_recall span_f1"
    assert list(rules) == released.split()


def test_an_oracle_gets_the_human_spans_and_ranking_through_the_whole_pipeline(data, provider):
    path = data / "mqm/mqm_ted_ende.tsv"
    oracle, _ = human_agreement(oracle_run(path, provider, Path("cache")), read_ratings(path))
    assert oracle.span_f1 >= 0.95
    assert oracle.pairwise_accuracy == 1


def with_the_rules(path):
    run = judge.evaluate(judge.read(path))
    return {each.judge: each for each in human_agreement(run, read_ratings(path))}


def test_a_constant_judge_has_the_known_acc_eq_on_the_ted_ratings(data):
    agreements = with_the_rules(data / "mqm/mqm_ted_ende.tsv")
    assert agreements["constant"].acc_eq == pytest.approx(0.480, abs=0.0005)


def test_one_rater_against_another_has_the_published_span_f1(data):
    agreements = with_the_rules(next(data.glob("mqm/*.tar.gz")))
    assert agreements["rater against rater"].span_f1 == pytest.approx(0.28, abs=0.015)


def test_ratings_are_read_from_a_path_given_as_a_string(ratings):
    assert judge.read_ratings(str(ratings)) == judge.read_ratings(ratings)
