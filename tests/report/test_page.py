from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import judge
from tests.samples import error, prose, reply, segmented

MARKUP = '</script><!--<script><img src=x onerror="document.title=1"><b>fett</b>'


@pytest.fixture
def page(program, provider):
    def answer(call):
        if "Haus" not in call.tag("target_segment"):
            return "No." if "Ende" in call.prompt else reply(error("كبير", "minor", "spelling", "fluency"))
        own = [error("nowhere", "minor", "grammar", "fluency")] if call.body["model"] == "gpt-5" else []
        return reply(error("Haus", "critical", explanation=MARKUP), *own)

    chromium, provider.answer = program("chromium"), answer
    documents = [
        prose("The house is red today.", f"😀 Das Haus ist blau {MARKUP}.", terms={"house": "Haus"}, system="one"),
        segmented(("It is big.", "البيت كبير."), languages=("en", "ar"), system="two"),
        prose("The end.", "Ende.", system="one", doc="1"),
    ]
    judge.evaluate(documents, ["gpt-4o", "gpt-5"], out="run")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        problems = []
        page.on("pageerror", lambda problem: problems.append(problem))
        page.on(
            "request",
            lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request.url),
        )
        page.goto(Path("run/report.html").resolve().as_uri())
        expect(page.locator("#overview")).to_contain_text("judge:openai:gpt-4o")
        page.click("#to-documents")
        expect(page.locator(".row.heads")).to_be_visible()
        yield page
        assert problems == []


def test_markup_stays_text_and_spans_sit_right_after_an_emoji(page):
    expect(page.locator(".target .passage").first).to_have_text(f"😀 Das Haus ist blau {MARKUP}.")
    expect(page.locator(".explanation").first).to_have_text(MARKUP)
    expect(page.locator(".target mark")).to_have_text(["Haus", "Haus"])
    expect(page.locator(".term")).to_have_text("house → Haus")
    assert (page.title(), page.locator("#document img, #document b").count()) == ("Translation quality report", 0)


def test_filters_narrow_the_documents_and_the_errors(page):
    for name, value, documents, errors in (
        ("doubt", "doubted", 1, 1),
        ("severity", "critical", 1, 2),
        ("type", "spelling", 1, 2),
        ("judge", "gpt-4o", 3, 1),
        ("system", "two", 1, 2),
    ):
        page.select_option(f"#filter-{name}", value)
        expect(page.locator("#list a")).to_have_count(documents)
        expect(page.locator(".error")).to_have_count(errors)
        page.select_option(f"#filter-{name}", "")


def test_keys_move_through_right_to_left_and_unjudged_documents(page):
    page.keyboard.press("n")
    expect(page.locator(".target .passage").first).to_have_css("direction", "rtl")
    page.keyboard.press("n")
    expect(page.locator(".unjudged").first).to_contain_text("Not judged. Failed")
    expect(page.locator(".row.heads")).to_contain_text("incomplete, no score")
    page.keyboard.press("k")
    expect(page.locator(".error.current")).to_contain_text("spelling")


def test_decisions_survive_a_reload_and_come_back_as_a_reviewed_score(page, cli):
    def download():
        with page.expect_download() as saved:
            page.click("#download")
        saved.value.save_as("review.json")
        cli("review", "run", "review.json")
        return judge.Run.open("run").scores.query("system == 'one' and doc == '0'")["mqm_reviewed"].tolist()

    for key in "j2jajr":
        page.keyboard.press(key)
    page.evaluate("""() => {
        const text = document.querySelector(".target .passage").lastChild;
        getSelection().setBaseAndExtent(text, 5, text, 9);
    }""")
    page.keyboard.press("m")
    page.select_option("#missed-severity", "minor")
    page.click("#missed-save")
    page.reload()
    expect(page.locator("#download")).to_have_text("Download review (4)")
    expect(page.locator(".target mark.minor")).to_have_text("blau")
    assert download() == [5 + 1, 10]
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator(".error.reject")).to_have_count(1)
    for key in "ju":
        page.keyboard.press(key)
    assert download() == [10 + 1, 10]
