import asyncio
import json
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.evaluation.blocking import wait_for
from judge.mqm import MqmError, Weights
from judge.runs.decisions import identified
from judge.runs.joining import open_runs
from judge.runs.samples import sample_weights
from judge.runs.scorecard import length
from tests.samples import CLEAN, error, errors_of, prose, read_rows, reply, report, report_files, segmented, write


def test_three_major_errors_and_a_critical_one_score_25(provider):
    provider.answer = lambda call: reply(
        error("Pumpe"), error("Wasser"), error("elsewhere"), error("nachts", "critical")
    )
    (row,) = judge.evaluate([report(3)], "gpt-4o").scores.to_dict("records")
    assert (row["major"], row["critical"], row["mqm"], row["mqm_verified"], row["mqm_gaps"]) == (3, 1, 25, 20, 0)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("paper", [1, 1, 5, 10]), ("wmt", [0.1, 1, 5, 5]), ("council", [1, 1, 5, 25]), ("0,2,3.5", [0, 0, 2, 3.5])],
)
def test_named_weights_are_the_published_ones(name, expected):
    kinds = [("punctuation", "minor"), ("grammar", "minor"), ("grammar", "major"), ("grammar", "critical")]
    errors = [
        MqmError(span="", category="fluency", type=type, severity=severity, explanation="") for type, severity in kinds
    ]
    assert list(map(Weights.parse(name).of, errors)) == expected


def test_the_folder_has_the_fixed_fields_and_opens_whole(provider):
    documents = [
        prose("One\u2028😀 two.", "Eins\u2028😀 zwei.", terms={"two": "zwei"}),
        segmented(("a b", "c d"), ("e", ""), doc="1"),
    ]
    run = judge.evaluate(documents, ["gpt-4o", "rules"], out="run", report=False, repeats=2)
    assert {"format", "signature", "settings", "usage", "cost"} <= json.loads(Path("run/run.json").read_text()).keys()
    assert {"id", "system", "mode", "direction", "doc", "source", "translation"} <= read_rows("run/documents.jsonl")[
        0
    ].keys()
    assert {
        "judge",
        "document",
        "window",
        "target",
        "source",
        "terms",
        "status",
        "errors",
        "quality_score",
        "reply",
    } <= read_rows("run/windows.jsonl")[0].keys()
    assert (
        list(pd.read_csv("run/scores.csv"))[:13]
        == "judge system mode direction doc windows judged minor major critical mqm mqm_gaps mqm_verified".split()
    )
    opened = judge.Run.open("run")
    assert [each.judgements for each in opened.assessments] == [each.judgements for each in run.assessments]
    assert opened.signature == run.signature and opened.scores.equals(run.scores) and opened.errors.equals(run.errors)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("windows.jsonl", lambda text: text.split("\n", 1)[1], "has 2 rows, and should have 3"),
        ("windows.jsonl", lambda text: text[:-20], "line 3: damaged"),
        ("run.json", lambda text: text.replace('"format": 1', '"format": 2'), "newer judge"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(name, change, message):
    judge.evaluate([report()], out="run", report=False)
    write(f"run/{name}", change(Path("run", name).read_text()))
    with pytest.raises(judge.InputError, match=message):
        judge.Run.open("run")


def test_a_run_that_cannot_ask_keeps_the_folders_verdicts(provider):
    first = judge.evaluate([report()], "gpt-4o", out="run", report=False)
    assert judge.evaluate([report()], "gpt-4o", out="run", report=False, offline=True, cache="empty").scores.equals(
        first.scores
    )


def test_evaluate_works_inside_a_running_loop(provider):
    async def notebook():
        return judge.evaluate([report()], "gpt-4o"), await judge.evaluate_async([report()], "gpt-4o")

    one, other = asyncio.run(notebook())
    assert one.complete and one.scores.equals(other.scores)


def test_several_processes_give_the_same_run(monkeypatch):
    monkeypatch.setattr("judge.evaluation.parallel._WORTH_IT", 0)
    monkeypatch.setattr("judge.evaluation.parallel._CHUNK", 0)
    documents = [
        prose(f"It has {n} pumps.", "Es hat 77 Räder.", terms={"pump": "Pumpe"}, doc=str(n)) for n in (30, 10, 20)
    ]
    assert judge.evaluate(documents, workers=2).errors.equals(judge.evaluate(documents).errors)


def test_shards_join_into_the_whole_run_and_a_missing_one_shows(provider):
    documents = [report(6, doc, system=system) for doc in range(5) for system in "ab"]
    for index in range(3):
        judge.evaluate(documents, "gpt-4o", shard=f"{index}/3", out=str(index), report=False)
    whole, joined = judge.evaluate(documents, "gpt-4o"), open_runs([Path(name) for name in "012"])
    assert sorted(map(str, joined.score_rows)) == sorted(map(str, whole.score_rows))
    assert joined.complete and joined.signature == whole.signature
    assert open_runs([Path("1"), Path("2")]).missing_shards == ["3/3"]


def test_one_judge_under_two_methods_is_kept_apart():
    for window in (1, 3):
        judge.evaluate([report()], window=window, out=f"w{window}", report=False)
    assert list(open_runs([Path("w1"), Path("w3")]).judges) == ["rules", "rules @ w3"]


def test_repeats_give_the_spread_and_each_errors_share(provider):
    samples = [reply(error("Pumpe 100"), error("Wasser", "minor")), reply(error("100")), CLEAN]
    provider.answer = lambda call: samples[call.tries]
    run = judge.evaluate([report(3)], "gpt-4o", repeats=3, concurrency=1)
    assert provider.calls[0].body["temperature"] > 0
    assert [(each.span, round(each.share, 2)) for each in errors_of(run)] == [("Pumpe 100", 0.67), ("Wasser", 0.33)]
    assert run.scores.loc[0, ["mqm", "mqm_sd"]].tolist() == pytest.approx([11 / 3, pd.Series([6, 5, 0]).std()])
    assert run.rescored(aggregate="rrwa").scores.loc[0, "mqm"] == pytest.approx(
        (0 + 5 / 2 + 6 / 3) / (1 + 1 / 2 + 1 / 3)
    )


def test_rrwa_drops_what_is_two_deviations_out():
    assert sample_weights([5] * 9 + [50], "rrwa")[-1] == 0
    assert sum(sample_weights([5] * 9 + [50], "rrwa")) == pytest.approx(1)


def test_length_is_words_or_for_chinese_characters():
    assert length("# Two words - 3.5", "en") == 3
    assert length("貨幣穩定，15年。", "zh-Hant") == 7


def test_the_gate_exits_with_4_and_report_can_change_it_and_the_weights(provider, cli):
    provider.answer = lambda call: reply(error("Pumpe", "critical"))
    # Three sentences of 34 words in all, and 10 points.
    result = cli("run", *report_files(1, 3), "--judge", "gpt-4o", "--out", "run", "--fail-above", "294")
    assert (result.status, "294.1" in result.out) == (4, True)
    assert cli("report", "run", "--weights", "1,5,9").status == 0
    assert cli("report", "run", "--fail-on", "major").status == 4
    assert pd.read_csv("run/scores.csv")["mqm"].tolist() == [9]


def test_a_review_adds_a_score_and_a_precision_and_leaves_the_verdicts(provider, cli):
    provider.answer = lambda call: reply(error("Pumpe"), error("Wasser"), error("nachts"), error("fördert", "minor"))
    (assessment,) = judge.evaluate([report(3)], "gpt-4o", out="run", report=False).assessments
    ids, before = [id for id, _, _ in identified(assessment)], Path("run/windows.jsonl").read_bytes()

    def review(*decisions):
        about = {"judge": "gpt-4o", "document": assessment.document.id}
        return cli(
            "review",
            "run",
            write("review.json", json.dumps({"format": 1, "decisions": [about | each for each in decisions]})),
        )

    added = {"error": "add.1", "action": "add", "severity": "minor", "start": 6, "end": 9, "span": "100"}
    assert review(added | {"span": "999"}).status == review({"error": "0.0.ffffff", "action": "accept"}).status == 2
    result = review(
        {"error": ids[0], "action": "accept"},
        {"error": ids[1], "action": "reject"},
        {"error": ids[2], "action": "regrade", "severity": "critical"},
        added,
    )
    assert result.status == 0 and "0.67" in result.out
    assert judge.Run.open("run").scores.loc[0, ["mqm", "mqm_reviewed"]].tolist() == [16, 5 + 10 + 1 + 1]
    assert Path("run/windows.jsonl").read_bytes() == before
    assert judge.evaluate([report(3)], "gpt-4o", out="run", report=False).scores.loc[0, "mqm_reviewed"] == 17


def test_a_blocking_call_never_takes_the_repr_of_its_result():
    taken = []

    class Large:
        def __repr__(self):
            taken.append(self)
            return "large"

    async def work():
        return Large()

    assert isinstance(wait_for(work()), Large) and not taken


def test_a_folders_verdicts_of_another_method_are_not_kept(provider):
    judge.evaluate([report()], "gpt-4o", out="run", report=False)
    brief = write("brief.md", "Address the reader as du.")
    run = judge.evaluate([report()], "gpt-4o", out="run", report=False, offline=True, instructions=brief)
    assert run.scores["judged"].tolist() == [0]
