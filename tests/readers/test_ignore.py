"""`--ignore` and `ignore` in judge.toml leave files, keys, sections and text out, and the report says how much."""

import json

import pytest

import judge
from tests.readers.strings.trees_of_files import texts, write

CHANGES = "## Changes {#news}\n\n### Spring\n\nThe lid now closes with a soft click.\n\n"
SOURCE = f"# Kettle\n\nFill it with cold water.\n\n{CHANGES}## Care\n\nDescale it every 30 days.\n"
GERMAN = f"# Wasserkocher\n\nFüllen Sie kaltes Wasser ein.\n\n{CHANGES}## Pflege\n\nEntkalken Sie ihn alle 40 Tage.\n"
STRINGS = {"open": "Open the lid", "legal": {"terms": "Read the terms", "notice": "No warranty is given"}}


def pages(root, files=None, **options):
    write(root, {"en/kettle.md": SOURCE, "de/kettle.md": GERMAN, **(files or {})})
    return judge.read(root / "de", source=root / "en", source_lang="en", target_lang="de", **options)


def spans(documents, **options):
    return judge.evaluate(documents, "rules", **options).errors["span"].tolist()


@pytest.mark.parametrize(
    "pattern",
    ["Changes", "changes", "Chan*", "news", "## Changes", "kettle.md#Changes", "de/*.md#changes", "re:lid now"],
)
def test_a_section_or_a_sentence_goes_from_both_sides(pattern, tmp_path):
    assert spans(pages(tmp_path)) == ["The lid now closes with a soft click.", "40"]
    assert spans(pages(tmp_path, ignore=pattern)) == ["40"]
    assert spans(pages(tmp_path), ignore=[pattern]) == ["40"]


@pytest.mark.parametrize(
    "instead", ["", "## Änderungen\n\nSie stehen alle in der englischen Fassung dieser Seite.\n\n"]
)
def test_an_ignored_section_may_be_missing_or_replaced(instead, tmp_path):
    assert spans(pages(tmp_path, {"de/kettle.md": GERMAN.replace(CHANGES, instead)}, ignore="Changes")) == ["40"]


def test_errors_keep_their_lines(tmp_path):
    [document] = pages(tmp_path, ignore="Changes")
    assert document.translation.splitlines()[12] == GERMAN.splitlines()[12] == "Entkalken Sie ihn alle 40 Tage."


def test_the_reference_loses_the_section_too(tmp_path):
    [document] = pages(tmp_path, {"ref/kettle.md": GERMAN}, reference=tmp_path / "ref", ignore="Changes")
    assert document.reference == document.translation != GERMAN


@pytest.mark.parametrize("pattern", ["notes.md", "NOTES", "old/", "**/old/*.md"])
@pytest.mark.parametrize("sides", [["en"], ["de"], ["en", "de"]])
def test_an_ignored_file_needs_no_counterpart(pattern, sides, tmp_path):
    [document] = pages(tmp_path, {f"{side}/old/notes.md": "Some notes." for side in sides}, ignore=pattern)
    assert [(each.files, each.parts) for each in document.ignored] == [(1, 0)]


@pytest.mark.parametrize("pattern", ["legal", "legal.*", "de.json#legal.*", "re:terms|warranty"])
def test_ignored_keys_are_not_missed(pattern, tmp_path):
    write(tmp_path, {"en.json": json.dumps(STRINGS), "de.json": '{"open": "Deckel öffnen"}'})
    [document] = judge.read(tmp_path / "de.json", source=tmp_path / "en.json", ignore=pattern)
    assert texts(document) == {"open": ("Open the lid", "Deckel öffnen")}


def test_a_section_of_a_page_goes_and_the_code_after_it_is_still_compared(tmp_path):
    page = "<h2>Changes</h2><p>The lid now clicks.</p><h2>{}</h2><p>{} <code>{}</code></p>"
    write(
        tmp_path,
        {"a.en.html": page.format("Care", "Run", "wash"), "a.de.html": page.format("Pflege", "Nutze", "wasch")},
    )
    assert spans(judge.read(tmp_path / "a.de.html", source=tmp_path / "a.en.html", ignore="Changes")) == ["wasch"]


def test_a_pattern_that_matches_nothing_is_named(tmp_path, caplog):
    pages(tmp_path, ignore="other.md#Changes")
    assert "--ignore other.md#Changes: no file, key, heading or text matches it." in caplog.text


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("re:(", "not a regular expression"),
        ("", "give a file"),
        ("re:.", "nothing to judge"),
        ("*.md", "--ignore leaves out"),
    ],
)
def test_a_pattern_that_cannot_be_meant_is_refused(pattern, cause, tmp_path):
    with pytest.raises(judge.InputError, match=cause):
        pages(tmp_path, ignore=pattern)


def test_the_file_and_the_flag_add_up_and_the_report_says_how_much(tmp_path, cli, no_figures):
    write(
        tmp_path,
        {
            "en/kettle.md": SOURCE,
            "de/kettle.md": GERMAN,
            "en/notes.md": "Notes.",
            "judge.toml": 'ignore = ["notes.md"]',
        },
    )
    result = cli("run", "de", "--source", "en", "--ignore", "Changes", "--out", "run")
    said = f'Left out on purpose: "notes.md", 1 file; "Changes", 1 part with {len(CHANGES)} characters of source.'
    assert said in " ".join((result.out + result.err).split())
    assert [each.pattern for each in judge.open_runs(["run"]).documents[0].ignored] == ["notes.md", "Changes"]
    assert "Left out on purpose" in (tmp_path / "run/report.html").read_text(encoding="utf-8")


def test_the_react_pages_have_few_serious_errors_and_the_real_ones_among_them(data):
    serious = {}
    for language in ("ja", "fr"):
        folder = data / "docs/react" / language
        documents = judge.read(
            folder / language, source=folder / "en", source_lang="en", target_lang=language, ignore="Changelog"
        )
        errors = judge.evaluate(documents, "rules").errors
        serious[language] = errors[errors["severity"] != "minor"]
    assert max(map(len, serious.values())) <= 20
    assert "`react-dom/client`" in set(serious["ja"]["span"])
    assert serious["fr"]["explanation"].str.contains("In Strict Mode, React will").any()


@pytest.mark.parametrize(
    ("heading", "pattern"),
    [
        ("[Changes](/news)", "Changes"),
        ('Changes <a id="c"></a>', "Changes"),
        ("C# notes", "C# notes"),
        ("What's new?", "whats-new"),
        ("Changes", "kettle.en.md#Changes"),
    ],
)
def test_a_heading_is_named_as_a_reader_sees_it(heading, pattern, tmp_path):
    files = {
        f"{side}/kettle.md": text.replace("Changes {#news}", heading) for side, text in (("en", SOURCE), ("de", GERMAN))
    }
    assert spans(pages(tmp_path, files, ignore=pattern)) == ["40"]


def test_errors_that_are_now_ignored_are_not_called_fixed(tmp_path):
    before = judge.evaluate(pages(tmp_path), "rules")
    after = judge.evaluate(pages(tmp_path, ignore="Changes"), "rules", since=before)
    assert [each.change for each in after.changes.errors] == ["open"]
