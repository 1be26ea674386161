import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.stats import rankings, systems
from tests.samples import CLEAN, error, reply, report


def test_pareto_ranks_peel_off_one_frontier_after_another():
    points = pd.DataFrame({"quality": [3, 1, 2, 1, 3], "terms": [1, 3, 1, 1, 1]})
    assert rankings.pareto_ranks(points).tolist() == [1, 1, 2, 3, 1]


def test_gold_first_counts_tenths_and_lets_a_system_skip_directions():
    # 20 systems: the best two of a direction get gold.
    scores = pd.DataFrame({"a": range(20, 0, -1), "b": [*range(1, 20), None], "c": range(20, 0, -1)}, dtype=float)
    found = rankings.gold_first(scores)
    assert found["medals"][0][:2] == found["medals"][1][:2] == (2, 0)
    assert found["rank"][1] < found["rank"][0] < found["rank"][18] < found["rank"][2]


def test_the_mean_of_two_ranks_follows_the_rocs_mt_table():
    # Rows of its table 1, whose overall ranks are 14, 15, 15, 18, 18 and 23.
    overall = rankings.mean_rank(pd.Series([10, 18, 32, 15, 21, 28]), pd.Series([33, 26, 12, 30, 24, 18]))
    assert overall.tolist() == [1, 2, 2, 4, 4, 6]


def test_a_change_gives_scores_and_places():
    found = rankings.change(pd.Series({"a": 5.0, "b": 4, "c": 9}), pd.Series({"a": 5.5, "b": 7}))
    assert found[["change", "places"]].to_dict("index") == {
        "b": {"change": 3, "places": 1},
        "a": {"change": 0.5, "places": -1},
    }


def test_systems_are_compared_only_on_documents_complete_for_all(provider):
    documents = [report(3, doc, system="a") for doc in range(3)]
    documents += [replace(each, system="b", translation=each.translation + " Ende.") for each in documents]
    provider.answer = lambda call: (
        "?" if "Ende" in call.prompt and "2100" in call.prompt else reply(error()) if "2100" in call.prompt else CLEAN
    )
    scores = judge.evaluate(documents, "gpt-4o").scores
    assert systems.summary(scores)[["documents", "mqm"]].drop_duplicates().to_numpy().tolist() == [[2, 0]]
    assert systems.left_out(scores) == {"gpt-4o": (1, 3)}


def test_compare_says_how_two_judges_differ_and_where_they_agree(provider, cli):
    def answer(call):
        number = int(call.tag("target_segment").split()[1]) // 1000
        harsh = [error("Wasser", "major")] + [error("nachts", "major")] * bool(number)
        return reply(*(harsh if call.body["model"] == "gpt-4o" else [error("Wasser", "minor")] * (1 + bool(number))))

    provider.answer = answer
    for model in ("gpt-4o", "gpt-5"):
        judge.evaluate([report(3, doc) for doc in range(2)], model, out=model, report=False)
    (pair,) = json.loads(cli("compare", "gpt-4o", "gpt-5", "--json", "--out", "both").out)
    assert (pair["ratio"], pair["document_kendall"], pair["span_overlap"]) == pytest.approx((5, 1, 2 / 3))
    assert (pair["confusion"]["major"], pair["confusion"]["not marked"]["minor"]) == (
        {"minor": 2, "major": 0, "critical": 0, "not marked": 1},
        1,
    )
    assert (pair["windows"][0]["penalty"], pair["windows"][0]["other_penalty"]) == (10, 2)
    assert (
        pd.read_csv("both/consensus_errors.csv")[["span", "severity"]].to_numpy().tolist() == [["Wasser", "minor"]] * 2
    )
    assert Path("both/scatter.pdf").is_file()
    assert "only one judge" in cli("compare", "gpt-5").err
