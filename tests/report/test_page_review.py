"""Deciding on errors in the page."""

import random
import shutil

import pytest
from playwright.sync_api import expect

import judge
from judge.assessments import Assessment, Judgement
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.results.results import Results
from judge.samples import combine
from tests.report.pages import (
    delivery,
    download_review,
    downloaded_decisions,
    figures,
    marked_pairs,
    marker,
    press,
    reload,
)
from tests.report.samples import run_from
from tests.reviews.deliveries import as_prose
from tests.samples import segmented

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture(scope="module")
def run():
    return judge.evaluate([delivery(6, {1: "critical", 2: "major", 5: "minor"})], marker, fail_on="critical")


@pytest.fixture
def page(show, run):
    return show(run, "#documents")


def test_every_view_follows_a_decision_at_once_and_says_that_it_is_after_review(page):
    expect(page.locator("#standing")).to_have_text("fail: 1 critical Penalty 16 before review")
    press(page, "jr")
    expect(page.locator("#standing")).to_have_text("pass Penalty 6 after review")
    expect(page.locator("#heads")).to_contain_text("MQM 6 after review (16 before)")
    expect(page.locator("#list data")).to_have_text("6")
    expect(page.locator("#progress")).to_have_text("1 of 3 errors decided")
    page.click("#to-overview")
    expect(page.locator(".verdict")).to_have_text("Passafter review (fail before)")
    assert figures(page, "#answer .penalty, .ranking .reviewed") == [6, 6]


def test_the_page_says_what_to_do_with_the_download(page, tmp_path):
    press(page, "ja")
    names = []
    for _ in range(2):
        with page.expect_download() as saved:
            page.click("#download")
        names.append(saved.value.suggested_filename)
    expect(page.locator("#review-command")).to_have_text(f"judge review {tmp_path}/run {names[1]}")
    assert len({*names, "review.json"}) == 3


def test_accept_keeps_a_regrade(page, run):
    press(page, "j1a")
    assert judge.review(run, download_review(page)).scorecards[0].penalty == 1 + 5 + 1


def test_keys_act_on_the_error_that_has_the_focus(page):
    press(page, "j")
    page.locator(".error").nth(2).get_by_role("button", name="Accept").focus()
    press(page, "r")
    expect(page.locator(".error.reject q")).to_have_text("MINOR5")


def test_keys_decide_nothing_once_the_focus_has_left_the_errors(page):
    press(page, "j")
    page.click("#document-head")
    press(page, "r")
    expect(page.locator("#progress")).to_have_text("0 of 3 errors decided")


def test_undo_takes_back_one_step_at_a_time_even_after_a_reload(page):
    press(page, "j21jr")
    reload(page)
    penalties = []
    for _ in range(4):
        penalties += figures(page, "#standing data")
        press(page, "u")
    assert penalties == [2, 7, 11, 16]


def test_undo_goes_back_to_another_document_and_keeps_the_filters(show):
    run = judge.evaluate([delivery(1, {1: "major"}, doc) for doc in "ab"], marker)
    page = show(run, "#documents?show=undecided")
    press(page, "jrju")
    expect(page.locator("#document-head h2 > bdi")).to_have_text("a")
    expect(page.locator(".error.undecided:focus")).to_be_visible()
    expect(page.get_by_label("Show", exact=True)).to_have_value("undecided")


def test_a_missed_error_in_prose_stays_on_its_sentence_after_a_redelivery(show):
    pairs = marked_pairs(6, {})
    page = show(judge.evaluate([as_prose(pairs)], marker), "#documents")
    press(page, ["J", "J", "m", "Shift+Tab", "Control+End", *["Shift+ArrowLeft"] * 4, "Enter"])
    pairs[3] = ("The valve is shut.", "Das Ventil ist zu.")
    later = judge.evaluate([as_prose(pairs)], marker)
    (decision,) = judge.review(later, download_review(page)).decisions
    source = later.documents[0].source
    assert decision.added().source_place == (len(source) - len("day."), len(source))


def test_an_undone_decision_is_in_the_file_only_if_it_was_downloaded_before(page):
    press(page, "jrjru")
    assert [each["action"] for each in downloaded_decisions(page)] == ["reject"]
    press(page, "u")
    assert [each["action"] for each in downloaded_decisions(page)] == ["withdraw"]


def select_by_keys(page, skipped, length):
    press(page, ["Control+Home", *["ArrowRight"] * skipped, *["Shift+ArrowRight"] * length])


@pytest.mark.parametrize(
    ("to_box", "place", "source_place", "type"),
    [([], (7, 10), None, "mistranslation"), (["Shift+Tab"], None, (7, 10), "omission")],
)
def test_a_span_is_marked_by_keyboard_in_either_text(show, to_box, place, source_place, type):
    run = judge.evaluate([segmented(("One.", "Eins"), ("😀 red car", "😀 rot Auto"))], marker)
    page = show(run, "#documents")
    press(page, ["J", "J", "m", *to_box, "x"])
    select_by_keys(page, 2, 3)
    press(page, ["Enter"])
    (decision,) = judge.review(run, download_review(page)).decisions
    assert (decision.added().place, decision.added().source_place) == (place, source_place)
    assert (decision.segment, decision.type) == ("2", type)


def test_words_that_are_selected_in_the_source_are_marked_there(page):
    page.locator(".source .passage").nth(2).dblclick(position={"x": 10, "y": 10})
    press(page, "m")
    page.click("#missed-save")
    expect(page.get_by_label("Segment 3", exact=True).locator(".source mark")).to_have_text("Pump")


def test_a_browsers_decisions_do_not_show_in_another_folder_or_a_copy(run, visit):
    judge.write_report(run, "de")
    judge.write_report(run, "fr")
    shutil.copytree("de", "copy")
    first = visit("de", "#documents")
    press(first, "jr")
    shown = [visit(folder, beside=first).locator("#progress").text_content() for folder in ("de", "fr", "copy")]
    assert shown == ["1 of 3 errors decided", "0 of 3 errors decided", "0 of 3 errors decided"]


def test_two_tabs_keep_each_others_decisions(page, visit):
    other = visit("run", "#documents", beside=page)
    press(page, "jr")
    expect(other.locator(".error.reject")).to_have_count(1)
    press(other, "jjr")
    expect(page.locator("#standing data")).to_have_text("1")


def random_verdict(chance, segment, repeats):
    def sample():
        errors = []
        for start in chance.sample(range(segment.target[0], segment.target[0] + 12, 3), chance.randrange(3)):
            category, type = chance.choice([("fluency", "punctuation"), ("accuracy", "wrong language"), ("lore", "x")])
            labels = {"category": category, "type": type, "severity": chance.choice(SEVERITIES)}
            errors.append(MqmError(span="", start=start, end=start + 2, waived=chance.random() < 0.25, **labels))
        return Judged(tuple(errors))

    return combine([sample() for _ in range(repeats)])


def random_run(chance):
    """Two systems with two documents, under one judge with repeats and one without."""
    assessments = []
    for name, repeats in ("once", 1), ("thrice", 3):
        for document in [delivery(2, {}, doc, system=system) for doc in "ab" for system in ("one", "two")]:
            judgements = [
                Judgement(judge.Window(n, each.target, each.source), random_verdict(chance, each, repeats))
                for n, each in enumerate(document.segments)
            ]
            assessments.append(Assessment(name, document, tuple(judgements)))
    return run_from(assessments)


def shown_results(page):
    page.click("#to-overview")
    totals = figures(page, ".scorecard tr:last-child data")
    results = page.locator(".scorecard .status").all_text_contents()
    means = figures(page, ".ranking .reviewed")
    page.click("#to-documents")
    return pytest.approx(totals + figures(page, "#list data") + means, abs=1e-5), results


def computed_results(run):
    totals = [
        figure for card in run.scorecards for figure in (*map(card.count, SEVERITIES), card.penalty, card.per_thousand)
    ]
    scores = run.scores.sort_values(["doc", "system", "judge"])["mqm_reviewed"].tolist()
    overall = [each for each in Results(run).scores if each.direction != "ende"]
    overall.sort(key=lambda each: (each.judge, each.means.mqm))
    return totals + scores + [each.means.mqm_reviewed for each in overall], list(map(str, run.gate.cards))


@pytest.mark.parametrize(
    ("seed", "settings"),
    [
        (1, {"fail_on": "critical"}),
        (2, {"weights": "wmt", "fail_above": 600}),
        (3, {"weights": "0.5,3,20", "aggregate": "rrwa", "fail_on": "major", "fail_above": 700}),
    ],
)
def test_scores_and_gate_after_random_decisions_are_those_of_judge_review(show, seed, settings):
    chance = random.Random(seed)
    run = random_run(chance).rescored(**settings)
    page = show(run, "#documents")
    moves = [*"ar123u", "", ["m", "Shift+ArrowRight", "Enter"]]
    for _ in range(45):
        press(page, ["j", *chance.choice(moves)])
    reviewed = judge.review(run, download_review(page))
    assert {each.action for each in reviewed.decisions} == {"accept", "reject", "regrade", "add"}
    assert shown_results(page) == computed_results(reviewed)
    assert shown_results(show(reviewed, "#documents")) == computed_results(reviewed)


def test_the_keys_work_with_a_hebrew_keyboard(show):
    page = show(judge.evaluate([delivery(4, {2: "major"})], marker), "#documents")
    for key, code in (("ח", "KeyJ"), ("ר", "KeyR")):
        page.locator("body").dispatch_event("keydown", {"key": key, "code": code})
    expect(page.locator(".error.reject q")).to_have_text(["MAJOR2"])
