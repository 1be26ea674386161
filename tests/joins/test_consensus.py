import json
from dataclasses import replace
from pathlib import Path

import pytest

import judge
from tests.agreement.rated import rated_file
from tests.reviews.deliveries import as_segments
from tests.samples import CLEAN, write

pytestmark = pytest.mark.usefixtures("no_plots")
DOCUMENT = as_segments([("The red door is shut.", "Die blaue Tür ist offen."), ("Thanks.", "Danke.")])


def marking(name, *marks):
    def marks_them(document, window):
        shown = document.translation[slice(*window.target)]
        return [
            judge.MqmError(span=span, severity=severity, explanation=name) for span, severity in marks if span in shown
        ]

    marks_them.__name__ = name
    return marks_them


FOUR = [
    marking("a", ("Die blaue Tür", "critical"), ("Danke", "critical")),
    marking("b", ("blaue Tür ist", "minor"), ("offen", "major")),
    marking("c", ("offen", "major")),
    marking("d", ("offen", "minor")),
]


def agreed(run):
    return run.errors.query("judge == 'consensus'")[["span", "severity"]].values.tolist()


def test_the_consensus_is_the_text_that_two_of_four_mark_at_their_median_severity():
    assert agreed(judge.evaluate([DOCUMENT], FOUR, consensus=True)) == [["blaue Tür", "minor"], ["offen", "major"]]


def test_more_votes_can_be_asked_for_and_the_signature_says_so():
    run = judge.evaluate([DOCUMENT], FOUR, consensus=3)
    assert agreed(run) == [["offen", "major"]]
    assert "consensus(votes=3,of=a+b+c+d)" in run.signature


def test_an_omission_that_two_judges_report_stands():
    def omission(name):
        return lambda document, window: [judge.MqmError(span="", type="omission", severity="major", explanation=name)]

    assert agreed(judge.evaluate([DOCUMENT], [omission("a"), omission("b"), FOUR[2]], consensus=True)) == [
        ["", "major"]
    ]


def test_only_the_consensus_passes_or_fails(cli, no_plots):
    judge.evaluate([DOCUMENT], FOUR, out="run", report=False)
    assert cli("report", "run", "--fail-on", "critical").status == 4
    assert cli("report", "run", "--consensus").status == 0
    assert cli("report", "run", "--fail-on", "major").status == 4
    assert not Path("run/earlier").exists()


def test_a_window_that_one_judge_failed_on_has_no_consensus():
    def failing(document, window):
        raise OSError("no answer")

    run = judge.evaluate([DOCUMENT], [*FOUR[:2], failing], consensus=True, fail_on="critical")
    assert run.scores.query("judge == 'consensus'")["mqm"].isna().all() and run.gate.status == "incomplete"


def test_a_decision_on_the_consensus_outlives_other_votes(no_plots):
    run = judge.evaluate([DOCUMENT], FOUR, consensus=True, out="run", report=False)
    decision = {"judge": "consensus", "document": DOCUMENT.id, "error": run.errors["id"].iloc[-1], "action": "reject"}
    judge.review("run", write("review.json", json.dumps({"format": 1, "decisions": [decision]})))
    assert judge.write_report("run", consensus=3).scores["mqm_reviewed"].iloc[-1] == 0


def test_the_consensus_of_separate_runs_is_exported():
    runs = [judge.evaluate([DOCUMENT], each) for each in FOUR]
    (exported,) = judge.export(runs, out="errors.csv", consensus=True)
    assert exported.read_text().count("consensus") == 2


@pytest.mark.parametrize(
    ("judges", "votes", "cause"), [(1, True, "at least two"), (3, 4, "from 1 to 3"), (3, 0, "from 1")]
)
def test_a_consensus_that_cannot_be_is_refused(judges, votes, cause):
    with pytest.raises(judge.InputError, match=cause):
        judge.evaluate([DOCUMENT], FOUR[:judges], consensus=votes)


@pytest.mark.parametrize(
    "marks",
    [
        pytest.param([("Die blaue Tür ist offen", "minor"), ("blaue", "critical")], id="nested"),
        pytest.param([("bl", "minor"), ("aue", "critical")], id="touching, as in Chinese"),
        pytest.param([("Die blaue Tür", "minor"), ("Tür ist", "critical")], id="overlapping"),
        pytest.param([("blaue", "critical"), ("blaue", "minor")], id="on one span"),
    ],
)
def test_errors_that_all_judges_found_stay_apart(marks):
    def finding(order):
        types = {"minor": "grammar", "critical": "mistranslation"}
        errors = [judge.MqmError(span=span, severity=severity, type=types[severity]) for span, severity in order]
        return lambda document, window: errors

    judges = [finding(marks), finding(marks[::-1])]
    run = judge.evaluate([DOCUMENT], judges, consensus=True, fail_on="critical")
    assert sorted(map(tuple, agreed(run))) == sorted(marks)
    assert not run.gate.passed


@pytest.mark.parametrize("other_judge", [FOUR[0], marking("e", ("Danke", "critical"))])
def test_a_joined_run_that_has_no_consensus_still_meets_the_gate(other_judge, cli, no_plots):
    judge.evaluate([DOCUMENT], FOUR, consensus=True, out="agreed", report=False)
    judge.evaluate([replace(DOCUMENT, system="other")], other_judge, out="alone", report=False)
    assert cli("report", "agreed", "alone", "--fail-on", "critical", "--out", "joined").status == 4


def test_each_joined_consensus_costs_its_own_judges(provider):
    provider.answer = lambda call: CLEAN
    documents = judge.read(rated_file(segments=3))
    runs = [judge.evaluate(documents, ["gpt-4o", "gpt-4o-mini"], consensus=True, window=size) for size in (1, 3)]
    costs = judge.meta(runs, human="rated_ende.tsv")["cost"].tolist()
    assert costs[0] > costs[3] > 0
    assert (costs[2], costs[5]) == pytest.approx((costs[0] + costs[1], costs[3] + costs[4]))


def test_an_earlier_consensus_has_no_vote_in_a_new_one():
    runs = [judge.evaluate([DOCUMENT], pair, consensus=True) for pair in (FOUR[:2], FOUR[2:])]
    (exported,) = judge.export(runs, out="errors.csv", consensus=3)
    assert exported.read_text().count("consensus") == 1
