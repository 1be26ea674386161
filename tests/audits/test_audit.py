import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from tests.audits.audits import checked, checks_file, faulty_delivery, judged, minor_in_each, notes, stored_sample
from tests.reviews.deliveries import SHAPES, as_segments, pairs_with_faults, review_file, spotter

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def with_report():
    pass


@pytest.fixture(autouse=True)
def no_report(monkeypatch, request):
    """Making it is most of a command's time. Only the tests that ask for `with_report` get it."""
    if "with_report" not in request.fixturenames:
        monkeypatch.setattr("judge.report.contents.write_contents", lambda *arguments: None)


def drawn(**options):
    judge.audit("run", **options)
    return stored_sample()


def indexes(sample, system="mt"):
    return [each["index"] for each in sample if each["document"].startswith(f"{system}/")]


def test_a_larger_sample_extends_a_smaller_one_and_systems_share_their_sources():
    judged(faulty_delivery(length=30), faulty_delivery("other", length=30, faults=(2,)))
    small, large, reseeded = drawn(windows=5, seed=3), drawn(windows=9), drawn(seed=4)
    assert indexes(large)[:5] == indexes(small) == indexes(small, "other")
    assert len(indexes(reseeded)) == 9 and indexes(reseeded) != indexes(large)


def test_a_full_audit_gives_her_score_exactly_on_the_scale_of_the_runs_mean():
    judged(faulty_delivery(), faulty_delivery(doc="help", length=4, faults=()))
    (row,) = checked(drawn()).json_rows
    # She finds 16 minor errors in two documents, and the judge three major ones.
    assert (row["estimate"], row["low"], row["high"], row["per_segment"]) == pytest.approx((8, 8, 8, 1))
    assert (row["judge_score"], row["bias"], row["more_windows"]) == pytest.approx((7.5, -0.5, 0))


def test_precision_and_recall_pair_errors_by_their_place():
    run = judged()
    start = run.documents[0].translation.split("\n")[1].index("FALSCH")
    hers = {1: [{"severity": "minor", "target": [start + 1, start + 3]}], 2: minor_in_each(None)}
    (row,) = checked(drawn(), lambda window: hers.get(window["index"], [])).json_rows
    assert (row["precision"], row["recall"]) == pytest.approx((1 / 3, 1 / 2))


def test_neither_decisions_nor_checks_outside_the_sample_enter_the_estimate():
    run = judged()
    everything, sample = drawn(), drawn(windows=6)
    before = checked(sample).json_rows
    judge.review("run", review_file(run, (0, "reject"), (1, "reject"), (2, "reject")))
    after = checked(everything[6:], lambda window: [{"severity": "critical"}]).json_rows
    assert before[0]["estimate"] == pytest.approx(12)
    assert after == before


def test_an_audit_that_stops_early_has_an_estimate_and_says_what_is_missing():
    judged()
    frame = checked(drawn()[:7])
    assert frame["low"][0] < frame["estimate"][0] < frame["high"][0]
    assert "5 windows of the sample still to check" in notes(frame)


def test_a_skipped_window_withholds_the_estimate_until_it_is_checked():
    judged()
    sample = drawn()
    frame = checked(sample[:6] + sample[7:])
    assert frame["estimate"].isna().all() and "number 7 of its sample" in notes(frame)
    assert checked(sample[6:7])["estimate"][0] == pytest.approx(12)


def test_checks_of_another_seed_are_reused_and_are_no_sign_of_skipping():
    judged(faulty_delivery(length=20))
    checked(drawn(windows=10, seed=1), seed=1)
    frame = checked(drawn(windows=20, seed=2)[:5], seed=2)
    assert frame["checked"][0] >= 10 and frame["estimate"][0] == pytest.approx(20)
    assert "other seeds were checked too (1)" in notes(frame)


def test_an_unjudged_window_is_drawn_and_does_not_make_the_judge_look_lenient():
    def failing(document, window):
        if window.index % 2:
            raise ValueError("no answer")
        return [judge.MqmError(span="", severity="minor")]

    judged(faulty_delivery(faults=()), judges=failing)
    (row,) = checked(drawn()).json_rows
    assert (row["estimate"], row["judge_score"], row["bias"]) == (pytest.approx(12), None, pytest.approx(0))


def test_a_gap_is_drawn_like_any_window():
    pairs = pairs_with_faults(12)
    document = SHAPES[1]([*pairs[:4], *((source, "") for source, _ in pairs[4:8]), *pairs[8:]])
    (assessment,) = judged(document).assessments
    gaps = {each.window.index for each in assessment.judgements if each.window.gap}
    assert gaps and gaps <= set(indexes(drawn()))


def test_of_several_judges_one_is_used_and_another_can_take_its_place():
    def lenient(document, window):
        return []

    judged(judges=["rules", spotter, lenient])
    first = checked(drawn()).json_rows[0]
    second = judge.audit("run", judge="lenient").json_rows[0]
    assert (first["judge"], first["estimate"], first["judge_score"]) == ("spotter", pytest.approx(12), 15)
    assert (second["estimate"], second["judge_score"]) == (pytest.approx(12), 0)


def test_several_directions_get_an_estimate_over_all_and_systems_are_tested():
    german = [faulty_delivery(system) for system in ("mt", "other")]
    judged(*german, *(replace(each, target_lang="nl") for each in german))
    frame = checked(
        drawn(), lambda window: minor_in_each(window) * (2 if "mt/default/ennl" in window["document"] else 1)
    )
    rows = {(row["system"], row["direction"]): row for row in frame.json_rows}
    assert rows["mt", "all"]["estimate"] == pytest.approx(18)
    assert [rows["mt", direction]["p_holm"] for direction in ("ende", "ennl")] == [{"other": 1}, {"other": 0.0001}]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_check_lapses_with_its_text_and_holds_again_when_that_comes_back(shape, caplog):
    judged(faulty_delivery(shape=shape))
    checked(drawn(), seed=1)
    frame = judge.audit(judged(faulty_delivery(shape=shape, faults=(1, 4), doc="renamed")))
    assert frame["checked"][0] == 11 and "1 check is on windows that have changed" in caplog.text
    assert "the sample now flatters the rest" in notes(frame)
    assert judge.audit(judged(faulty_delivery(shape=shape)))["estimate"][0] == pytest.approx(12)


def test_a_file_from_before_a_redelivery_counts_where_the_text_is_unchanged(caplog):
    judged()
    file = checks_file(drawn(), minor_in_each)
    judged(faulty_delivery(faults=(1, 4), doc="renamed"))
    assert judge.audit(judge.review("run", file))["checked"][0] == 11
    assert "1 check is on text that has changed" in caplog.text


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_of_two_reviewers_checks_of_a_window_the_later_holds_in_any_order(order):
    judged()
    sample = drawn()
    files = [
        checks_file(sample[:8], minor_in_each, "a.json", reviewer="A"),
        checks_file(sample[5:], name="b.json", reviewer="B"),
    ]
    for number in (*order, 0):
        frame = judge.audit(judge.review("run", files[number]))
    assert frame["estimate"][0] == pytest.approx(5)
    assert "Several people checked windows (A, B)" in notes(frame)


def test_a_check_can_be_taken_back():
    judged()
    sample = drawn()
    checked(sample)
    assert checked(sample[-1:], lambda window: None)["checked"][0] == 11


def test_joined_runs_keep_the_checks_of_each():
    for system in ("mt", "other"):
        judged(faulty_delivery(system), out=system)
        judge.audit(system)
        checked(stored_sample(system), folder=system)
    judge.write_report(["mt", "other"], "both")
    assert judge.audit("both")["estimate"].tolist() == pytest.approx([12, 12])


def test_saving_another_run_over_an_audit_keeps_it():
    judged()
    checked(drawn())
    judged(faulty_delivery(faults=()), out=None).save("run")
    assert judge.audit("run/earlier/1")["checked"][0] == 12


def test_a_folder_of_the_first_release_can_be_audited(with_report):
    (folder, *_) = sorted(path.parent for path in RELEASED.rglob("windows.jsonl"))
    shutil.copytree(folder, "run")
    rows = checked(drawn(windows=10_000)).json_rows
    assert [row["per_window"] for row in rows] == pytest.approx([1] * len(rows))
    assert judge.Run.open("run").assessments == judge.Run.open(folder).assessments


def test_review_prints_and_tabulates_the_audit(cli, with_report):
    judged(faulty_delivery(), faulty_delivery("other"))
    assert "can sway her" in cli("audit", "run", "--windows", 8).err
    result = cli("review", "run", checks_file(stored_sample(), minor_in_each))
    assert all(words in result.out for words in ("12.00 [", "p (Holm)", "Bias", "Recall", "More to halve", "can sway"))
    assert {"audit.tex", "audit_tests.md", "audit_judge.csv"} <= {path.name for path in Path("run/tables").iterdir()}
    assert json.loads(cli("audit", "run", "--json").out)[0]["estimate"] == pytest.approx(12)


def test_a_blind_audit_tells_nothing_of_the_judge_until_it_is_finished(cli):
    judged()
    sample = drawn(blind=True)
    early = cli("review", "run", checks_file(sample[:6], blind=True)).out
    assert "Estimate" in early and not any(word in early for word in ("Bias", "FALSCH", "Scorecard", "15.0"))
    assert "did not see the judge's marks" in notes(checked(sample[6:], blind=True))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--windows", "0"], "--windows 0"),
        (["--seed=-1"], "--seed -1"),
        (["--judge", "nobody"], "the run's judges are spotter"),
        (["--human", "none.tsv"], "none.tsv"),
    ],
)
def test_a_wrong_flag_is_named(cli, flags, message):
    judged()
    result = cli("audit", "run", *flags)
    assert result.status == 2 and message in result.err


def test_checks_of_another_run_are_refused():
    judged()
    file = checks_file(drawn())
    judged(as_segments(pairs_with_faults(3), system="other"), out="other")
    with pytest.raises(judge.InputError, match="has no audit"):
        judge.review("other", file)
    judge.audit("other")
    with pytest.raises(judge.InputError, match="none of its checks fits"):
        judge.review("other", file)


def test_a_damaged_audit_is_refused_and_not_taken_for_none():
    judged()
    drawn()
    Path("run/audit_sample.json").write_text('{"format": 1, "ju')
    with pytest.raises(judge.InputError, match=r"audit_sample\.json: damaged"):
        judge.audit("run")


def test_running_the_job_again_over_damaged_verdicts_keeps_the_audit():
    judged()
    checked(drawn())
    Path("run/windows.jsonl").write_text("{")
    assert judge.audit(judged())["estimate"][0] == pytest.approx(12)


def test_checks_count_though_every_decision_beside_them_has_lapsed():
    run = judged()
    decisions = json.loads(review_file(run, (2, "accept")).read_text())["decisions"]
    file = checks_file(drawn())
    file.write_text(json.dumps(json.loads(file.read_text()) | {"decisions": decisions}))
    judged(faulty_delivery(faults=(1, 4)))
    assert judge.audit(judge.review("run", file))["checked"][0] == 11
