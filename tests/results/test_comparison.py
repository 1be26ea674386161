import json
import random
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.results.comparison import comparison_of
from tests.samples import error, reply, report


@pytest.fixture
def run(provider):
    """Both judges mark `Wasser` in two documents. In the second, one also marks `nachts` and the other `Wasser` again."""

    def answer(call):
        in_second_document = "1100" in call.tag("target_segment")
        if call.body["model"] == "gpt-4o":
            errors = [error("Wasser", "major"), error("nachts", "major")]
        else:
            errors = [error("Wasser", "minor"), error("Wasser", "minor")]
        return reply(*errors) if in_second_document else reply(errors[0])

    provider.answer = answer
    return judge.evaluate([report(3, doc) for doc in range(2)], ["gpt-4o", "gpt-5"], out="run", report=False)


@pytest.fixture
def pair(run):
    (only,) = judge.compare(run).json_rows
    return only


def test_the_ratio_says_how_much_harsher_the_first_judge_is(pair):
    assert pair["ratio"] == pytest.approx(5)


def test_judges_that_order_the_documents_alike_have_a_tau_of_one(pair):
    assert pair["document_kendall"] == pytest.approx(1)


def test_the_span_overlap_is_the_f1_of_marked_characters(pair):
    assert pair["span_overlap"] == pytest.approx(2 / 3)


def test_the_confusion_counts_what_the_other_judge_made_of_each_error(pair):
    assert pair["confusion"]["major"] == {"minor": 2, "major": 0, "critical": 0, "not marked": 1}


def test_the_confusion_counts_what_only_the_other_judge_marked(pair):
    assert pair["confusion"]["not marked"]["minor"] == 1


def test_the_window_on_which_the_judges_differ_most_comes_first(pair):
    assert [window["penalty"] - window["other_penalty"] for window in pair["windows"]] == [8, 4]


def test_compare_prints_the_released_keys(no_plots, run, cli):
    (printed,) = json.loads(cli("compare", "run", "--json").out)
    released = "judge other documents mean other_mean ratio document_kendall document_pearson system_kendall system_pearson span_overlap confusion windows"
    assert list(printed) == [*released.split(), "length_free_pearson", "result", "other_result"]


def test_the_consensus_has_what_both_found_at_the_milder_severity(run, cli):
    cli("compare", "run", "--out", "both")
    errors = pd.read_csv("both/consensus_errors.csv")
    assert errors[["span", "severity"]].to_dict("records") == [{"span": "Wasser", "severity": "minor"}] * 2


def test_compare_writes_a_scatter_plot(run, cli):
    cli("compare", "run", "--out", "both")
    assert Path("both/scatter.pdf").is_file()


def test_one_judge_cannot_be_compared():
    with pytest.raises(judge.InputError, match="only one judge"):
        comparison_of(judge.evaluate([report(3)]))


def compared_on_many_lengths(*judges):
    """Twelve sources in four systems. The last runs on, by a length of its own each time."""
    documents = [
        replace(report(length, doc), system=str(system), translation=report(length + extra, doc).translation)
        for doc, length in enumerate(range(1, 25, 2))
        for system, extra in enumerate((0, 0, 0, 2 * (doc % 4)))
    ]
    return judge.compare(judge.evaluate(documents, list(judges), window=1))


def random_judge(seed):
    def guesser(document, window):
        count = random.Random(f"{seed} {document.id} {window.index}").randrange(3)
        return [judge.MqmError(span="", severity="major", explanation=str(number)) for number in range(count)]

    return guesser


def test_random_judges_agree_by_length_alone():
    pairs = compared_on_many_lengths(*map(random_judge, range(6)))
    assert pairs["document_pearson"].min() > 0.6
    assert abs(pairs["length_free_pearson"].mean()) < 0.1


def test_judges_that_see_the_same_errors_agree_beyond_length():
    (pair,) = compared_on_many_lengths(random_judge(0), random_judge(0)).json_rows
    assert pair["length_free_pearson"] == pytest.approx(1)


def test_judges_that_count_windows_have_no_agreement_beyond_length():
    def counting():
        return lambda document, window: [judge.MqmError(span="", severity="major")]

    (pair,) = compared_on_many_lengths(counting(), counting()).json_rows
    assert (pair["document_pearson"], pair["length_free_pearson"]) == (pytest.approx(1), None)
