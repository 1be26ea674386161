"""A review file from before a redelivery, on a string that stands several times."""

import pytest

import judge
from tests.reviews.deliveries import actions, as_segments, decided, pairs_with_faults, review_file, spotter

COPY, OTHER = pairs_with_faults(2, 0, 1)


def run_of(keys):
    """The segment `x` has a text of its own, and all others are copies."""
    return judge.evaluate([as_segments([OTHER if key == "x" else COPY for key in keys], keys=keys)], spotter)


def on_segment(run, key, action):
    (id,) = run.errors[run.errors["segment"] == key]["id"]
    return {"error": id, "action": action, "segment": key, "copies": len(run.errors) - 1}


def file_on(run, key, action="reject"):
    """It also accepts the error of `x`, so that it always fits the run."""
    return review_file(run, on_segment(run, key, action), on_segment(run, "x", "accept") | {"copies": 1}, name="o.json")


def rejected_keys(run):
    return "".join(key for key, action in zip(run.errors["segment"], actions(run), strict=True) if action == "reject")


@pytest.mark.parametrize(
    ("before", "key", "after", "rejected"),
    [
        ("axb", "a", "axb", "a"),
        ("axb", "a", "caxb", "a"),
        ("axb", "a", "bxa", "a"),
        ("axb", "b", "xb", "b"),
        ("axb", "a", "xb", ""),
        ("axb", "a", "xbc", ""),
        ("ax", "a", "cx", "c"),
        ("12x", "2", "x23", "3"),
        ("1x3", "3", "x3", "3"),
        ("1x3", "1", "x3", ""),
    ],
)
def test_a_rejection_stays_on_its_own_copy_or_lapses(before, key, after, rejected, caplog):
    later = judge.review(run_of(after), file_on(run_of(before), key))
    assert rejected_keys(later) == rejected
    assert ("1 decision has lapsed" in caplog.text) == (rejected == "")


def test_a_withdrawal_on_a_deleted_copy_leaves_the_decision_on_the_other():
    later = decided(run_of("xb"), (1, "reject"))
    assert rejected_keys(judge.review(later, file_on(run_of("axb"), "a", "withdraw"))) == "b"
