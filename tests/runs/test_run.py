import json
from pathlib import Path

import pandas as pd
import pytest

import judge
from judge.joins.joint_run import open_runs
from judge.runs.decisions import unreviewed_errors
from judge.runs.scorecard import length, unit_of
from judge.samples import sample_weights
from tests.samples import CLEAN, error, errors_of, prose, read_rows, reply, report, report_files, segmented, write


def test_three_major_errors_and_a_critical_one_score_25(provider):
    provider.answer = lambda call: reply(
        error("Pumpe"), error("Wasser"), error("elsewhere"), error("nachts", "critical")
    )
    (row,) = judge.evaluate([report(3)], "gpt-4o").scores.to_dict("records")
    assert row.items() >= {"major": 3, "critical": 1, "mqm": 25, "mqm_verified": 20, "mqm_gaps": 0}.items()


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
        ("run.json", lambda text: text.replace('"format": 2', '"format": 3'), "newer judge"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(name, change, message):
    judge.evaluate([report()], out="run", report=False)
    write(f"run/{name}", change(Path("run", name).read_text()))
    with pytest.raises(judge.InputError, match=message):
        judge.Run.open("run")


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


@pytest.mark.parametrize("language", ["zh", "cmn", "lzh", "wuu", "hak", "yue", "zh-Latn", "ja", "ja-Latn", "ko-Hani"])
def test_chinese_characters_are_counted_under_any_tag(language):
    assert length("貨幣穩定，15年。", language) == 7


@pytest.mark.parametrize("language", ["bo", "dz", "th", "lo", "km", "my", "shn", "ii"])
def test_a_script_without_spaces_is_counted_in_characters(language):
    assert unit_of(language) == "characters"


@pytest.mark.parametrize("language", ["ko", "vi", "jv", "hi", "ar", "udm", "bo-Latn"])
def test_a_script_with_spaces_is_counted_in_words(language):
    assert unit_of(language) == "words"


def test_length_is_words_or_for_chinese_characters():
    assert length("# Two words - 3.5", "en") == 3
    assert length("貨幣穩定，15年。", "zh-Hant") == 7


def test_the_gate_exits_with_4_and_report_can_change_it_and_the_weights(no_plots, provider, cli):
    provider.answer = lambda call: reply(error("Pumpe", "critical"))
    # Three sentences of 34 words in all, and 10 points.
    result = cli("run", *report_files(1, 3), "--judge", "gpt-4o", "--out", "run", "--fail-above", "294")
    assert result.status == 4
    assert "294.1" in result.out
    assert cli("report", "run", "--weights", "1,5,9").status == 0
    assert cli("report", "run", "--fail-on", "major").status == 4
    assert pd.read_csv("run/scores.csv")["mqm"].tolist() == [9]


def two_segments(**settings):
    return judge.evaluate([segmented(("It is 12.", "Es ist 13."), ("Good.", "Gut."))], **settings)


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({}, "no gate"),
        ({"fail_on": "critical"}, "pass"),
        ({"fail_on": "minor"}, "fail"),
        ({"fail_above": 1}, "fail"),
        ({"fail_above": 9999, "dry_run": True}, "incomplete"),
    ],
)
def test_the_run_has_the_gates_result(settings, status):
    gate = two_segments(**settings).gate
    assert gate.status == status
    assert gate.passed == bool(gate) == (status in ("pass", "no gate"))


def test_a_failed_gate_says_why():
    assert [each.reason for each in two_segments(fail_on="minor").gate.failures] == ["1 major"]


def test_each_segment_has_its_own_score():
    assert two_segments().segment_scores.set_index("segment")["mqm"].to_dict() == {"1": 5, "2": 0}


def test_a_segment_whose_window_failed_has_no_score(provider):
    provider.answer = lambda call: "Sorry." if "Gut" in call.tag("target_segment") else CLEAN
    assert two_segments(judges="gpt-4o", window=1).segment_scores["mqm"].isna().tolist() == [False, True]


def test_the_judges_are_the_plain_dictionaries_of_run_json():
    run = two_segments(out="run", report=False)
    assert json.loads(json.dumps(run.judges)) == json.loads(Path("run/run.json").read_text())["judges"]
    assert type(run.judges["rules"]) is dict


def test_the_settings_are_a_plain_dictionary():
    two_segments(out="run", report=False, window=2)
    assert json.loads(json.dumps(judge.Run.open("run").settings | {"mine": 1}))["window"] == 2


def test_rescoring_shows_in_the_settings():
    settings = two_segments(fail_on="major").rescored(weights="council", aggregate="rrwa").settings
    assert settings.items() >= {"weights": "council", "aggregate": "rrwa", "fail_on": "major"}.items()


def test_a_review_adds_a_score_and_a_precision_and_leaves_the_verdicts(no_plots, provider, cli):
    provider.answer = lambda call: reply(error("Pumpe"), error("Wasser"), error("nachts"), error("fördert", "minor"))
    (assessment,) = judge.evaluate([report(3)], "gpt-4o", out="run", report=False).assessments
    ids, before = [each.id for each in unreviewed_errors(assessment)], Path("run/windows.jsonl").read_bytes()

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


@pytest.mark.parametrize(("flags", "status"), [([], 0), (["--fail-on", "major"], 3)])
def test_a_gate_does_not_pass_where_a_row_was_skipped(cli, flags, status):
    write("a.jsonl", '{"source": "Good.", "target": "Gut."}\n{"source": "Bad.", "target": \n')
    languages = ["--source-lang", "en", "--target-lang", "de"]
    assert cli("run", "a.jsonl", *languages, "--skip-bad-rows", "--no-report", *flags).status == status
