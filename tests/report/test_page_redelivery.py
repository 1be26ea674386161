"""The page through a review, a redelivery and a second review, and with two reviewers."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

import judge
from tests.report.pages import download_review, downloaded_decisions, marked_pairs, marker, press, reload
from tests.reviews.deliveries import actions, as_segments

pytestmark = pytest.mark.usefixtures("no_plots")
FIRST = {2: "critical", 5: "major", 8: "major", 11: "minor"}


def deliver(pairs, out, **settings):
    with Path("app.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "en", "de"), *((source.split()[1], source, text) for source, text in pairs)])
    return judge.evaluate(judge.read("app.csv"), marker, out=out, fail_on="major", **settings)


def card(page, word):
    return page.locator(".error").filter(has=page.locator("q", has_text=word))


def reject(page, word):
    card(page, word).get_by_role("button", name="Reject").click()


def mark_in_source(page, segment):
    page.get_by_label(f"Segment {segment}").locator(".source .passage").dblclick(position={"x": 10, "y": 10})
    press(page, "m")
    page.select_option("#missed-severity", "minor")
    page.click("#missed-save")


def second_delivery():
    """A segment is put first, 5 is fixed, 8 is reworded around its error, and 12 gets a new one."""
    pairs = marked_pairs(12, {2: "critical", 8: "major", 11: "minor", 12: "critical"})
    pairs[7] = (pairs[7][0], pairs[7][1].replace("Wasser", "Kühlwasser"))
    return [("Valve 1 is shut.", "Ventil 1 ist zu."), *pairs]


def test_review_redelivery_and_review_again(visit, cli):
    deliver(marked_pairs(12, FIRST), "old")
    page = visit("old", "#documents")
    reject(page, "CRITICAL2")
    reject(page, "MAJOR8")
    mark_in_source(page, 102)
    assert cli("review", "old", download_review(page)).status == 4

    deliver(second_delivery(), "new", since="old")
    page = visit("new", beside=page)
    expect(page.locator("#answer")).to_contain_text("1 decision lapsed")
    expect(page.locator("#changes-fixed q")).to_have_text(["MAJOR5"])
    expect(page.locator("#changes-new q")).to_have_text(["CRITICAL12"])
    page.click("#changes-open summary")
    expect(page.locator("#changes-open q").first).to_have_text("MAJOR8")
    expect(page.locator("#lapsed q")).to_have_text(["MAJOR8"])
    expect(page.locator("#standing")).to_have_text("fail: 1 critical Penalty 17 after review")

    page.click("#to-documents")
    expect(page.locator(".error.reject q")).to_have_text(["CRITICAL2"])
    expect(page.get_by_label("Segment 102").locator(".source mark")).to_have_text("Pump")
    expect(page.get_by_label("Segment 101")).to_contain_text("kept verdict")
    expect(page.get_by_label("Segment 107")).not_to_contain_text("kept verdict")
    page.select_option("#filter-show", "new")
    expect(page.locator(".error q")).to_have_text(["CRITICAL12"])
    page.select_option("#filter-show", "undecided")
    reject(page, "MAJOR8")
    card(page, "CRITICAL12").get_by_label("Severity").select_option("minor")
    expect(page.locator("#standing")).to_have_text("pass Penalty 3 after review")
    assert len(downloaded_decisions(page)) == 2
    assert cli("review", "new", "review.json").status == 0
    assert judge.Run.open("new").scorecards[0].penalty == 3


def test_decisions_that_were_never_downloaded_outlive_a_redelivery_into_their_folder(visit, cli):
    deliver(marked_pairs(12, FIRST), "run")
    page = visit("run", "#documents")
    reject(page, "CRITICAL2")
    reject(page, "MAJOR8")
    deliver(second_delivery(), "run")
    reload(page)
    expect(page.locator("#stranded")).to_contain_text("2 decisions")
    expect(page.locator(".error.reject")).to_have_count(0)
    assert '"MAJOR8"' in cli("review", "run", download_review(page, button="#download-stranded")).err
    reload(page)
    expect(page.locator(".error.reject q")).to_have_text(["CRITICAL2"])
    expect(page.locator("#stranded")).to_be_hidden()
    page.click("#to-overview")
    expect(page.locator("#lapsed q")).to_have_text(["MAJOR8"])


def test_two_reviewers_files_merge_and_the_later_decision_holds_in_both_browsers(visit, cli):
    deliver(marked_pairs(12, FIRST), "run")
    pages = {name: visit("run", "#documents") for name in ("first", "second")}
    press(pages["first"], "jrjr")
    press(pages["second"], "jajjr")
    for name, page in pages.items():
        mark_in_source(page, 102)
        page.get_by_label("Your name").fill(name)
        download_review(page, f"{name}.json")
    for name in reversed(pages):
        cli("review", "run", f"{name}.json")
    assert judge.Run.open("run").scorecards[0].penalty == 10 + 1 + 1
    for page in pages.values():
        reload(page)
        expect(page.locator("#standing data")).to_have_text("12")
        expect(card(page, "CRITICAL2")).to_contain_text("accepted by second")
        expect(page.locator("#next-step")).to_be_hidden()


def test_a_stale_browser_does_not_bring_back_a_decision_that_was_withdrawn(visit, cli):
    deliver(marked_pairs(12, FIRST), "run")
    stale = visit("run", "#documents")
    reject(stale, "CRITICAL2")
    cli("review", "run", download_review(stale))
    other = visit("run", "#documents")
    reject(other, "CRITICAL2")
    cli("review", "run", download_review(other))
    reload(stale)
    expect(stale.locator("#standing")).to_have_text("fail: 1 critical Penalty 21 before review")


def test_a_file_from_before_a_redelivery_rejects_its_own_copy_of_a_string(visit):
    def with_keys(*keys):
        return [as_segments(marked_pairs(1, {1: "major"}) * len(keys), keys=keys)]

    judge.evaluate(with_keys("open", "save"), marker, out="old")
    page = visit("old", "#documents")
    press(page, "jjr")
    later = judge.evaluate(with_keys("new", "open", "save"), marker)
    assert actions(judge.review(later, download_review(page))) == [None, None, "reject"]
