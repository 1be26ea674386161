"""Review files of several people, and of earlier deliveries."""

from itertools import permutations

import pytest

import judge
from tests.reviews.deliveries import actions, as_segments, decided, pairs_with_faults, review_file, spotter
from tests.samples import sentence_pairs

MONDAY, TUESDAY = "2026-03-02T09:00:00+01:00", "2026-03-03T09:00:00Z"


@pytest.fixture
def run():
    return judge.evaluate([as_segments(pairs_with_faults(4, 0, 2))], spotter)


def timed(run, position, action, at):
    return {"error": run.errors["id"][position], "action": action, "at": at}


def missed(run, word, id="add.1"):
    start = run.documents[0].translation.index(word)
    return {"error": id, "action": "add", "severity": "minor", "start": start, "end": start + len(word), "span": word}


def test_two_reviewers_files_both_count(run):
    assert actions(decided(decided(run, (0, "accept")), (1, "reject"))) == ["accept", "reject"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_decision_holds_whichever_file_comes_first(run, order, caplog):
    first, second = [timed(run, 0, "reject", MONDAY), timed(run, 0, "accept", TUESDAY)][::order]
    assert actions(decided(decided(run, first), second)) == ["accept", None]
    assert ("reject is now accept" if order == 1 else "is stale in 1 decision") in caplog.text


def test_an_old_file_without_times_does_not_revert_a_newer_one(run, caplog):
    old = review_file(run, (0, "reject"), (1, "reject"), name="old.json")
    newer = decided(judge.review(run, old), (0, "accept"))
    assert actions(judge.review(newer, old)) == ["accept", "reject"]
    assert "old.json is stale" in caplog.text


def test_a_file_that_is_saved_again_decides_again(run):
    assert actions(decided(decided(decided(run, (0, "reject")), (0, "accept")), (0, "reject"))) == ["reject", None]


def test_a_stale_file_does_not_bring_back_what_was_withdrawn(run, no_figures):
    run.save("run")
    old = review_file(run, timed(run, 0, "reject", MONDAY), name="old.json")
    judge.review("run", old)
    judge.review("run", review_file(run, timed(run, 0, "withdraw", TUESDAY)))
    assert actions(judge.review("run", old)) == [None, None]


def test_a_withdrawal_outlives_a_redelivery(run):
    old = review_file(run, timed(run, 0, "reject", MONDAY), name="old.json")
    withdrawn = decided(judge.review(run, old), timed(run, 0, "withdraw", TUESDAY))
    later = judge.evaluate([as_segments(pairs_with_faults(5, 0, 2))], spotter, since=withdrawn)
    assert actions(judge.review(later, old)) == [None, None]


def test_the_same_file_twice_says_nothing_and_changes_nothing(run, caplog):
    file = review_file(run, (0, "reject"), missed(run, "101"))
    once = judge.review(run, file)
    assert judge.review(once, file).review == once.review
    assert not caplog.text


def test_two_missed_errors_under_one_id_both_count(run):
    assert actions(decided(decided(run, missed(run, "101")), missed(run, "103"))).count("add") == 2


def test_one_missed_error_that_two_people_mark_counts_once(run):
    assert actions(decided(decided(run, missed(run, "101", "hers")), missed(run, "101", "his"))).count("add") == 1


def test_a_file_from_before_a_redelivery_counts_where_the_text_is_unchanged(run, caplog):
    file = review_file(run, (0, "reject"), (1, "reject"))
    pairs = pairs_with_faults(4, 0, 2)
    pairs[0] = (pairs[0][0], pairs[0][1].replace("nachts", "abends"))
    later = judge.evaluate([as_segments([*sentence_pairs(1, 900), *pairs], doc="renamed")], spotter)
    assert actions(judge.review(later, file)) == [None, "reject"]
    assert "1 decision has lapsed" in caplog.text


def test_a_missed_error_that_quotes_its_passage_finds_it_in_a_redelivery(run):
    file = review_file(run, decided(run, missed(run, "101")).decisions[0].model_dump(mode="json"))
    later = judge.evaluate([as_segments([*sentence_pairs(1, 900), *pairs_with_faults(4)])], spotter)
    (added,) = judge.review(later, file).decisions
    assert (later.documents[0].translation[added.start : added.end], added.segment) == ("101", "3")


def test_the_review_of_another_text_is_refused(run):
    other = judge.evaluate([as_segments(pairs_with_faults(4, 1))], spotter)
    with pytest.raises(judge.InputError, match="another run's review"):
        judge.review(other, review_file(run, (0, "reject")))


def test_a_time_without_a_zone_is_refused(run):
    with pytest.raises(judge.InputError, match="timezone"):
        decided(run, timed(run, 0, "reject", "2026-03-02T09:00:00"))


WEDNESDAY = "2026-03-04T09:00:00Z"


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("how", [{"reviewer": "B"}, {"undoes": [TUESDAY]}])
def test_a_withdrawal_takes_back_its_own_decision_and_not_the_one_that_it_overruled(run, order, how):
    entries = [
        timed(run, 0, "reject", MONDAY) | {"reviewer": "A"},
        timed(run, 0, "accept", TUESDAY) | {"reviewer": "B"},
        timed(run, 0, "withdraw", WEDNESDAY) | how,
    ]
    for position in order:
        run = decided(run, entries[position])
    assert actions(run) == ["reject", None]
    assert len(run.review.log) == 3


def test_an_error_that_two_people_add_has_both_explanations_and_goes_under_either_id(run):
    for id, at in (("hers", MONDAY), ("his", TUESDAY)):
        run = decided(run, missed(run, "101", id) | {"explanation": id, "at": at})
    assert [each.explanation for each in run.decisions_on(run.assessments[0]).values()] == ["hers / his"]
    for id in ("hers", "his"):
        assert "add" not in actions(decided(run, {"error": id, "action": "withdraw", "at": WEDNESDAY}))
