import json

import pytest

import judge
from tests.reviews.deliveries import SHAPES, as_prose, as_segments, decided, faulty, pairs_with_faults, spotter
from tests.samples import sentence_pairs


def judged(pairs, shape=as_segments, out=None, **names):
    return judge.evaluate([shape(pairs, **names)], spotter, out=out, report=False)


def test_the_command_lists_what_is_fixed_new_and_open(cli):
    judged(pairs_with_faults(6, 0, 1), out="old")
    judged(pairs_with_faults(6, 1, 5), out="new")
    rows = json.loads(cli("diff", "old", "new", "--json").out)
    assert {row["segment"]: row["change"] for row in rows} == {"1": "fixed", "2": "open", "6": "new"}
    assert len(judge.Run.open("new").changes.errors) == 3
    assert all(heading in cli("diff", "old", "new").out for heading in ("New.", "Still open.", "Fixed."))


@pytest.mark.parametrize(
    ("faults", "severity", "status"), [((0,), "minor", 0), ((1,), "major", 4), ((1,), "critical", 0)]
)
def test_only_a_new_error_of_the_severity_fails(cli, faults, severity, status):
    judged(pairs_with_faults(3, 0), out="old")
    judged(pairs_with_faults(3, *faults), out="new")
    assert cli("diff", "old", "new", "--fail-on", severity).status == status


@pytest.mark.parametrize("shape", SHAPES)
def test_an_error_is_still_open_in_a_sentence_that_was_edited_and_shifted(shape):
    pairs = pairs_with_faults(4, 2)
    edited = [*sentence_pairs(1, 900), *pairs[:2], (pairs[2][0], f"Die {pairs[2][1]}"), pairs[3]]
    assert judge.diff(judged(pairs, shape), judged(edited, shape))["change"].tolist() == ["open"]


def test_an_error_is_still_open_in_a_sentence_that_the_translator_joined_with_the_next():
    pairs = pairs_with_faults(4, 1)
    joined = (f"{pairs[1][0]} {pairs[2][0]}", f"{pairs[1][1][:-1]}, und {pairs[2][1]}")
    result = judge.diff(judged(pairs, as_prose), judged([pairs[0], joined, pairs[3]], as_prose))
    assert result["change"].tolist() == ["open"]


def test_a_fixed_error_shows_the_text_then_and_now():
    (right,) = sentence_pairs(1)
    (row,) = judge.diff(judged([faulty(right)]), judged([right])).json_rows
    assert (row["translation"], row["now"]) == (faulty(right)[1], right[1])


def test_an_error_in_a_window_that_failed_is_not_fixed_and_the_diff_does_not_pass():
    def failing(document, window):
        if window.index == 0:
            raise OSError("no answer")
        return []

    failing.__name__ = "spotter"
    new = judge.evaluate([as_segments(pairs_with_faults(6, 0))], failing)
    result = judge.diff(judged(pairs_with_faults(6, 0, 4)), new)
    assert result[["change", "segment"]].values.tolist() == [["fixed", "5"]]
    assert not result.passed


def test_the_errors_of_a_missing_document_are_not_fixed(caplog):
    stays, goes = as_segments(sentence_pairs(3, 500)), as_segments(pairs_with_faults(3, 0), doc="gone")
    result = judge.diff(judge.evaluate([stays, goes], spotter), judge.evaluate([stays], spotter))
    assert result.empty and "change" in result
    assert "mt/default/ende/gone" in caplog.text


def test_a_rejected_error_fails_again_once_its_text_has_changed():
    pairs = pairs_with_faults(2, 0)
    old = decided(judged(pairs), (0, "reject"))
    assert judge.diff(old, judged(pairs), fail_on="major").passed
    assert not judge.diff(old, judged([(pairs[0][0], f"Die {pairs[0][1]}"), pairs[1]]), fail_on="major").passed


def test_a_new_error_that_was_rejected_does_not_fail():
    new = decided(judged(pairs_with_faults(2, 0)), (0, "reject"))
    assert judge.diff(judged(pairs_with_faults(2)), new, fail_on="minor").passed


def test_runs_without_a_common_judge_are_refused():
    with pytest.raises(judge.InputError, match="judge compare"):
        judge.diff(judged(sentence_pairs(2)), judge.evaluate([as_segments(sentence_pairs(2))]))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("worse", "passes"), [(4, True), (5, False)])
def test_a_checkpoint_is_worse_from_five_losses_and_no_gain(shape, worse, passes):
    # The exact one-sided p is 1/16 for four, and 1/32 for five.
    old = judged(pairs_with_faults(20), shape, system="step-1000")
    new = judged(pairs_with_faults(20, *range(worse)), shape, system="step-2000")
    assert judge.diff(old, new, fail_if_worse=True).passed == passes
    assert judge.diff(new, old, fail_if_worse=True).passed


def test_many_documents_are_tested_as_wholes():
    def checkpoint(faults_in_the_first):
        documents = [as_segments(sentence_pairs(6, 200 + 10 * number), doc=str(number)) for number in range(1, 20)]
        return judge.evaluate([as_segments(pairs_with_faults(8, *range(faults_in_the_first))), *documents], spotter)

    assert judge.diff(checkpoint(0), checkpoint(8), fail_if_worse=True).passed


@pytest.mark.parametrize(("losses", "gains", "p"), [(9, 2, "0.0327"), (8, 3, "0.1133")])
def test_errors_of_one_weight_get_the_p_value_of_the_sign_test(losses, gains, p):
    # Of the 2,048 ways to share out 11, 67 have at most two gains and 232 at most three.
    old, new = judged(pairs_with_faults(20, *range(gains))), judged(pairs_with_faults(20, *range(gains, 11)))
    result = judge.diff(old, new, fail_if_worse=True)
    assert p in result.tables[-1].markdown()
    assert result.passed == (losses == 8)


def test_an_open_error_fails_if_an_edit_made_it_severe_enough():
    pairs = pairs_with_faults(1, 0)
    old = decided(judged(pairs), (0, "accept"))
    old = decided(old, {"error": old.errors["id"][0], "action": "regrade", "severity": "minor"})
    edited = judged([(pairs[0][0], f"Die {pairs[0][1]}")])
    assert [judge.diff(old, edited, fail_on=severity).passed for severity in ("minor", "major")] == [True, False]
