"""What a CI job gets from a repository's locales: the log, SARIF and JUnit."""

import json
import os
import re
from pathlib import Path

import jsonschema
import junitparser
import pytest

import judge
from tests.conftest import ROOT, needs
from tests.reviews.deliveries import spotter
from tests.samples import CLEAN, prose, write

SCHEMA = os.environ.get("JUDGE_SARIF_SCHEMA")


def catalogue(locale, *translations):
    """The entries start on lines 4, 7 and so on."""
    header = f'msgid ""\nmsgstr "Language: {locale}\\n"\n'
    entries = [f'\nmsgid "Page {number}"\nmsgstr "{text}"\n' for number, text in enumerate(translations, 1)]
    return write(f"my app/{locale}.po", header + "".join(entries))


@pytest.fixture
def locales():
    catalogue("de", "Seite 1", "Seite 3")
    catalogue("fr", "Page n° 1", "Page n° 2")
    catalogue("pl", "", "Strona 2")
    return "my app"


def test_the_log_has_one_table_of_locales_and_the_failing_errors_by_file_and_line(cli, locales):
    result = cli("run", locales, "--fail-on", "major", "--no-report")
    lines = result.out.splitlines()
    assert [line.split(": ")[0] for line in lines if ".po:" in line] == ["my app/pl.po:4", "my app/de.po:7"]
    assert [line.split()[0] for line in lines if "fail" in line or "pass" in line] == ["pl", "de", "fr"]
    assert (result.status, result.out.count("Scorecard")) == (4, 1)


def test_a_long_log_still_has_the_errors_of_every_locale(cli):
    catalogue("de", *[""] * 100)
    catalogue("pl", "")
    out = cli("run", "my app", "--fail-on", "major", "--no-report").out
    assert "my app/pl.po:4" in out and "my app/de.po: and 97 more." in out


@pytest.mark.parametrize("gate", [(), ("--fail-on", "critical")])
def test_many_errors_of_one_kind_hide_none_of_another(cli, gate):
    catalogue("de", *[""] * 200, *(f"Seite {number * 7}" for number in range(201, 221)))
    lines = cli("run", "my app", *gate, "--no-report").out.splitlines()
    assert lines[0].startswith("200 critical omission")
    assert sum("major mistranslation (de, " in line for line in lines) == 20


def test_each_kind_shows_however_many_files_have_another(cli):
    for number in range(120):
        write(f"docs/{number}.tsv", "en\tde\nClose it.\t\n")
    write("docs/z.tsv", "en\tde\nPage 1\tSeite 2\n")
    out = cli("run", "docs", "--no-report").out
    assert "docs/z.tsv:2: major" in out and "And 21 in 21 more files" in out


@pytest.mark.parametrize("gate", [(), ("--fail-on", "major")])
def test_the_log_quotes_the_text_and_keeps_it_from_driving_the_terminal(cli, gate):
    path = write("a.tsv", "en\tde\nHello {name}, \x1b[Jyour order is ready.\tHallo, es ist fertig.\n")
    assert '"Hello {name}, \ufffd[Jyour order is ready."' in cli("run", path, *gate, "--no-report").out


def test_a_locale_that_the_term_base_lacks_gets_a_notice(locales, caplog):
    for name, content in ("terms.csv", "en,de,fr\npage,Seite,page\n"), ("terms.json", '{"page": "Seite"}'):
        caplog.clear()
        judge.read(locales, glossary=write(name, content))
        assert name in caplog.text and "Polish" in caplog.text


def sarif_of(run):
    (path,) = judge.export(run, out="errors.sarif")
    return json.loads(path.read_text(encoding="utf-8"))


def test_sarif_has_each_error_at_its_line_and_those_that_fail_as_errors(locales):
    (log,) = sarif_of(judge.evaluate(judge.read(locales), fail_on="critical"))["runs"]
    places = [(each["locations"][0]["physicalLocation"], each["level"]) for each in log["results"]]
    found = [(place["artifactLocation"]["uri"], place["region"]["startLine"], level) for place, level in places]
    assert found == [("my%20app/de.po", 7, "warning"), ("my%20app/pl.po", 4, "error")]


def half_judged():
    def hostile(document, window):
        if window.index:
            raise OSError("no answer")
        return [
            judge.MqmError(span="Eins", severity="minor", explanation="Lacks {0} [a](b) <x> \x1b", suggestion="Ein")
        ]

    return judge.evaluate([prose("One.\nTwo.", "Eins.\nZwei.")], hostile, window=1)


def test_sarif_keeps_text_as_text_and_says_what_is_not_judged():
    (log,) = sarif_of(half_judged())["runs"]
    found, unjudged = log["results"]
    assert r"Lacks {{0}} \[a\](b)" in found["message"]["text"] and 'Suggestion: "Ein"' in found["message"]["text"]
    assert (unjudged["level"], unjudged["locations"][0]["physicalLocation"]["region"]) == ("error", {"startLine": 2})
    assert log["invocations"] == [{"executionSuccessful": False}]


def test_sarif_is_valid_by_its_schema(locales):
    schema = json.loads(Path(needs(SCHEMA, "the SARIF schema in $JUDGE_SARIF_SCHEMA")).read_text(encoding="utf-8-sig"))
    for run in (
        half_judged(),
        judge.evaluate(judge.read(locales), fail_above=1),
        judge.evaluate([prose("A.", "B.")], spotter),
    ):
        jsonschema.validate(sarif_of(run), schema)


def junit_of(run):
    (path,) = judge.export(run, out="junit.xml")
    return junitparser.JUnitXml.fromfile(str(path))


@pytest.mark.parametrize(
    ("gate", "failures"), [({}, [1, 0, 1]), ({"fail_on": "critical"}, [0, 0, 1]), ({"fail_above": 9999}, [0, 0, 0])]
)
def test_junit_fails_where_the_gate_does(locales, gate, failures):
    report = junit_of(judge.evaluate(judge.read(locales), **gate))
    assert [sum(not case.is_passed for case in suite) for suite in report] == failures
    assert (report.tests, report.failures) == (6, sum(failures))


def test_junit_has_an_error_for_what_is_not_judged():
    (suite,) = junit_of(half_judged())
    assert [type(case.result[0]) for case in suite] == [junitparser.Failure, junitparser.Error]


def test_the_documented_job_fails_a_change_only_on_its_own_errors(cli, provider, no_figures):
    provider.answer = lambda call: CLEAN
    job = (ROOT / "docs/delivery.md").read_text(encoding="utf-8")
    run, diff = (re.search(rf"judge ({command} (?:locales|baseline) .*)", job)[1] for command in ("run", "diff"))

    def status_after(*translations):
        catalogue("de", *translations).rename(write("locales/de.po", ""))
        assert cli(*run.replace("$since", "--since baseline" if Path("baseline").exists() else "").split()).status == 0
        return cli(*diff.split()).status

    status_after("Seite 7", "Seite 2")
    Path("current").rename("baseline")
    assert [status_after("Seite 7", "Die Seite 2"), status_after("Seite 7", "Seite 8")] == [0, 4]
