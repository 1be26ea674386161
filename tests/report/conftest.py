from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from judge.report.html import write_page
from judge.results.results import Results


@pytest.fixture(scope="module")
def browser(program):
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a folder's page in a new browser, or in that of `beside`. No page may raise an error or ask the network."""
    contexts = []
    problems = []

    def check_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            problems.append(request.url)

    def open_page(folder, address="", beside=None, **options):
        contexts.append(beside.context if beside else browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda problem: problems.append(problem.stack))
        page.on("request", check_request)
        page.goto(Path(folder, "report.html").resolve().as_uri() + address)
        page.wait_for_selector("#loading", state="detached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def show(visit):
    """Writes only the page of a run, to `run/`, and opens it."""

    def write_and_visit(run, address="", **options):
        Path("run").mkdir(exist_ok=True)
        write_page(Results(run), [], {}, Path("run/report.html"))
        return visit("run", address, **options)

    return write_and_visit
