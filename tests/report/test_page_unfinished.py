"""What is not judged never looks like quality, and a part never looks like the whole."""

import pytest
from playwright.sync_api import expect

import judge
from tests.report.pages import delivery, failing, marker


def failing_on_bad(document, window):
    return failing(document, window) if document.system == "bad" else marker(document, window)


def failing_late(document, window):
    return failing_on_bad(document, window) if window.index else marker(document, window)


def two_systems():
    good = [delivery(4, {1: "minor"}, str(doc), system="good") for doc in range(6)]
    return [*good, delivery(4, {}, "0", system="bad"), delivery(4, {1: "critical"}, "1", system="bad")]


@pytest.mark.parametrize("judges", [[marker, failing_on_bad], [marker, failing], [failing_late]])
def test_the_worst_documents_include_those_that_a_judge_did_not_finish(show, judges):
    page = show(judge.evaluate(two_systems(), judges))
    expect(page.locator("#worst-documents li").first).to_contain_text("1 · bad not fully judged")


def test_the_worst_documents_count_those_that_may_be_worse(show):
    page = show(judge.evaluate(two_systems(), failing_on_bad))
    page.locator("#worst-documents").get_by_role("link", name="2 documents").click()
    expect(page.locator("#list small")).to_have_text(["bad", "bad"])


def test_unfinished_documents_sort_by_what_is_known_of_them(show):
    page = show(judge.evaluate(two_systems(), [marker, failing]), "#documents?sort=worst")
    expect(page.locator("#document-head h2")).to_contain_text("1 bad")


def test_counts_of_a_partly_judged_delivery_are_lower_bounds_and_never_zero(show):
    page = show(judge.evaluate([delivery(4, {1: "major"}, system="bad")], failing_late))
    expect(page.locator(".measures dd")).to_have_text(["–", "–", "–", "≥ 1", "–"])
    expect(page.locator(".scorecard tbody tr:last-child .number")).to_have_text(["–", "≥ 1", "–", "–", "–"])


@pytest.fixture
def shard():
    return judge.evaluate([delivery(1, {}, doc) for doc in "abcd"], marker, shard="1/2", fail_on="major")


def test_one_shard_says_so_in_every_view(show, shard):
    expect(show(shard, "#documents").locator(".banner:visible")).to_contain_text("only shard 1/2")


def test_a_shards_pass_is_of_that_shard(show, shard):
    expect(show(shard).locator(".verdict")).to_contain_text("shard 1/2 only")


def test_a_run_that_lacks_a_shard_does_not_count_zero_unjudged_windows(show, shard):
    page = show(shard.with_settings(shard=None, missing_shards=("2/2",)))
    expect(page.locator(".banner:visible")).to_have_text("This run is incomplete. These shards are missing: 2/2.")
