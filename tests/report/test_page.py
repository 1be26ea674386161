import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import judge
from judge.mqm import Failed, Judged, MqmError
from judge.report.html import write_page
from judge.runs.decisions import reviewed_errors
from tests.report.samples import (
    assessment_of,
    run_from,
    run_of_variants,
    run_past_the_ceiling,
    run_with_a_waived_error,
    run_with_own_categories,
)
from tests.samples import errors_of, prose, segmented

MARKUP = '</script><!--<script><img src=x onerror="document.title=1"><b>fett</b>'


@pytest.fixture(scope="module")
def browser(program):
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


@pytest.fixture
def open_page(browser):
    """Opens the documents of `run/`. No test may raise an error in the page, or make it ask the network."""
    page = browser.new_page()
    problems = []

    def check_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            problems.append(request.url)

    def open_documents():
        page.goto(Path("run/report.html").resolve().as_uri())
        page.click("#to-documents")
        expect(page.locator(".row.heads")).to_be_visible()
        return page

    page.on("pageerror", lambda problem: problems.append(problem))
    page.on("request", check_request)
    yield open_documents
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three documents under two judges: one with markup, one in Arabic, and one that is not judged."""
    with_markup = prose("The house is red today.", f"😀 Das Haus ist blau {MARKUP}.", system="one")
    arabic = segmented(("It is big.", "البيت كبير."), languages=("en", "ar"), system="two")
    unjudged = prose("The end.", "Ende.", system="one", doc="1")
    house = MqmError(span="Haus", start=6, end=10, category="accuracy", severity="critical", explanation=MARKUP)
    spelling = MqmError(span="كبير", start=6, end=10, category="fluency", type="spelling", severity="minor")
    doubted = MqmError(span="nowhere", category="fluency", type="grammar", severity="minor", doubt="not in the text")
    assessments = []
    for name, errors in (("gpt-4o", (house,)), ("gpt-5", (house, doubted))):
        assessments += [
            assessment_of(name, with_markup, Judged(errors), terms=(judge.Term("house", ("Haus",)),)),
            assessment_of(name, arabic, Judged((spelling,))),
            assessment_of(name, unjudged, Failed("refused")),
        ]
    folder = tmp_path_factory.mktemp("run")
    judge.write_report(run_from(assessments), folder)
    return folder


@pytest.fixture
def page(open_page, folder):
    shutil.copytree(folder, "run")
    return open_page()


@pytest.fixture
def show(open_page):
    def write_and_open(run):
        write_page(run, [], {}, Path("run/report.html"))
        return open_page()

    return write_and_open


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def download_review(page):
    with page.expect_download() as saved:
        page.click("#download")
    saved.value.save_as("review.json")
    return Path("review.json")


def test_the_overview_has_the_signature(page):
    expect(page.locator("#overview")).to_contain_text("judge:python:gpt-4o")


def test_markup_in_a_translation_stays_text(page):
    expect(page.locator(".target .passage").first).to_have_text(f"😀 Das Haus ist blau {MARKUP}.")


def test_markup_in_an_explanation_stays_text(page):
    expect(page.locator(".explanation").first).to_have_text(MARKUP)


def test_a_span_sits_right_after_an_emoji(page):
    expect(page.locator(".target mark")).to_have_text(["Haus", "Haus"])


def test_a_window_shows_its_terms(page):
    expect(page.locator(".term")).to_have_text("house → Haus")


@pytest.mark.parametrize(
    ("name", "value", "documents", "errors"),
    [
        ("doubt", "doubted", 1, 1),
        ("severity", "critical", 1, 2),
        ("type", "spelling", 1, 2),
        ("judge", "gpt-4o", 3, 1),
        ("system", "two", 1, 2),
    ],
)
def test_a_filter_leaves_only_what_matches(page, name, value, documents, errors):
    page.select_option(f"#filter-{name}", value)
    expect(page.locator("#list a")).to_have_count(documents)
    expect(page.locator(".error")).to_have_count(errors)


def test_arabic_runs_from_right_to_left(page):
    press(page, "n")
    expect(page.locator(".target .passage").first).to_have_css("direction", "rtl")


def test_a_failed_window_says_so(page):
    press(page, "nn")
    expect(page.locator(".unjudged").first).to_contain_text("Not judged. Failed")


def test_an_incomplete_document_shows_no_score(page):
    press(page, "nn")
    expect(page.locator(".row.heads")).to_contain_text("incomplete, no score")


def test_stepping_back_from_a_document_goes_to_the_last_error_of_the_one_before(page):
    press(page, "nnk")
    expect(page.locator(".error.current")).to_contain_text("spelling")


@pytest.fixture
def reviewed(page):
    """The first judge's error is regraded to major and `blau` added as minor. Of the other's, one is rejected."""
    press(page, "j2jajr")
    page.evaluate("""() => {
        const text = document.querySelector(".target .passage").lastChild;
        getSelection().setBaseAndExtent(text, 5, text, 9);
    }""")
    press(page, "m")
    page.select_option("#missed-severity", "minor")
    page.click("#missed-save")
    return page


def reviewed_scores(page, cli):
    cli("review", "run", download_review(page))
    return judge.Run.open("run").scores.query("system == 'one' and doc == '0'")["mqm_reviewed"].tolist()


def test_decisions_survive_a_reload(reviewed):
    reviewed.reload()
    expect(reviewed.locator("#download")).to_have_text("Download review (4)")


def test_an_added_error_marks_the_selected_text(reviewed):
    reviewed.reload()
    expect(reviewed.locator(".target mark.minor")).to_have_text("blau")


def test_decisions_come_back_as_a_reviewed_score(reviewed, cli):
    assert reviewed_scores(reviewed, cli) == [5 + 1, 10]


def test_a_decision_stored_with_the_run_can_be_undone_in_another_browser(reviewed, cli):
    reviewed_scores(reviewed, cli)
    reviewed.evaluate("localStorage.clear()")
    reviewed.reload()
    press(reviewed, "ju")
    assert reviewed_scores(reviewed, cli) == [10 + 1, 10]


def test_the_list_tells_variants_apart(show):
    page = show(run_of_variants())
    expect(page.locator("#list .note")).to_have_text(["en→pt-BR", "en→pt-PT"])


def test_the_direction_filter_picks_a_variant(show):
    page = show(run_of_variants())
    page.select_option("#filter-direction", label="en→pt-PT")
    expect(page.locator(".error .severity")).to_have_text("minor")


def test_a_decision_is_on_its_own_variant(show):
    page = show(run_of_variants())
    press(page, "njr")
    (decision,) = json.loads(download_review(page).read_text())["decisions"]
    assert decision["document"] == "translation/default/en_pt-PT/manual"


def test_a_waived_error_says_that_it_costs_nothing(show):
    page = show(run_with_a_waived_error())
    expect(page.locator(".error .waived")).to_contain_text("it costs nothing")


@pytest.mark.parametrize(
    ("on_charged", "on_waived", "left"),
    [("aaa", "aaa", 3), ("111", "aaa", 0), ("2aa", "aaa", 2), ("raa", "1ra", 1), ("raa", "122", 1), ("uuu", "raa", 2)],
)
def test_the_page_waives_the_same_errors_as_the_review_does(show, on_charged, on_waived, left):
    run = run_past_the_ceiling()
    page = show(run)
    keys = {False: iter(on_charged), True: iter(on_waived)}
    for error in errors_of(run):
        press(page, ["j", next(keys[error.waived])])
    (assessment,) = run.assessments
    errors = reviewed_errors(assessment, judge.review(run, download_review(page)).decisions_on(assessment))
    waived = [each.error.waived and each.action != "reject" for each in errors]
    assert sum(waived) == left
    assert [node.locator(".waived").is_visible() for node in page.locator(".error").all()] == waived


def test_an_error_shows_a_category_of_the_runs_own(show):
    page = show(run_with_own_categories())
    expect(page.locator(".error").first).to_contain_text("lore & legend")


def test_a_missed_error_can_be_added_to_a_category_of_the_runs_own(show):
    page = show(run_with_own_categories())
    page.click(".add")
    page.select_option("#missed-type", "name of a place")
    page.click("#missed-save")
    (decision,) = json.loads(download_review(page).read_text())["decisions"]
    assert decision["category"] == "lore & legend"
