"""A method as a TOML file, and what a template of one's own can show."""

from dataclasses import replace
from pathlib import Path

import pytest

import judge
from judge.readers.units import Unit, join
from tests.reviews.deliveries import as_prose
from tests.samples import EXAMPLES, error, errors_of, read_rows, reply, sentence_pairs, write

DOCUMENT = as_prose(sentence_pairs(3))
PLACE = error("Pumpe", category="Lore", type="Name of a place") | {"suggestion": "Brunnen"}


def judged(text, document=DOCUMENT, **settings):
    return judge.evaluate([document], "gpt-4o", method=str(write("methods/mine.toml", text)), **settings)


def error_schema(call):
    return call.body["response_format"]["json_schema"]["schema"]["properties"]["errors"]["items"]


@pytest.mark.parametrize("base", ["fsp", "wmt25", "segment"])
def test_a_files_typology_replaces_the_usual_one_in_the_prompt_and_the_schema(provider, base):
    judged(f'base = "{base}"\n[typology]\nlore = ["name of a place", "voice"]\n"Tone & mood" = []')
    call = provider.calls[0]
    assert "a type:\n- lore: name of a place, voice\n- Tone & mood\n\n" in call.prompt
    assert "awkward phrasing" not in call.prompt
    assert error_schema(call)["properties"]["error_category"]["enum"] == ["lore", "Tone & mood"]


@pytest.mark.parametrize("base", ["fsp", "wmt25", "segment", "esa"])
def test_suggestions_are_asked_for_and_stored(provider, base):
    provider.answer = lambda call: reply(PLACE)
    judged(f'base = "{base}"\nsuggestions = true', out="run", report=False)
    assert '"suggestion": "..."' in provider.calls[0].prompt
    assert "suggestion" in error_schema(provider.calls[0])["required"]
    assert read_rows("run/windows.jsonl")[0]["errors"][0]["suggestion"] == "Brunnen"


def test_a_suggestion_that_was_not_asked_for_is_not_stored(provider):
    provider.answer = lambda call: reply(PLACE)
    judge.evaluate([DOCUMENT], "gpt-4o", out="run", report=False)
    assert "suggestion" not in read_rows("run/windows.jsonl")[0]["errors"][0]


def test_the_examples_categories_reach_the_tables_and_the_exports(provider, no_plots):
    provider.answer = lambda call: reply(PLACE)
    run = judge.evaluate([DOCUMENT], "gpt-4o", method=EXAMPLES / "games.toml", out="run")
    assert [(each.category, each.type) for each in errors_of(run)] == [("lore", "name of a place")]
    assert "lore" in Path("run/tables/scorecard.csv").read_text()
    assert all("lore" in path.read_text().lower() for path in judge.export("run", format=["csv", "tsv"]))
    assert "|method:games.toml|typology:" in run.signature and "|suggestions:yes|" in run.signature


def test_a_file_that_changes_nothing_is_answered_from_the_default_methods_cache(provider):
    judge.evaluate([DOCUMENT], "gpt-4o")
    assert judged("\ufeff# Nothing yet.\r\n").accounts["gpt-4o"].calls == 0


def test_a_file_can_undo_a_setting_of_its_base():
    signature = judged('base = "wmt25"\ngaps = true\nwindow = 5', dry_run=True).signature
    assert "|window:5|cuts:wmt25|gaps:yes|" in signature


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("base = fsp", "not valid TOML .*line 1"),
        ('base = "gemba"', "Use one of esa, fsp"),
        ("suggestion = true", "suggestion"),
        ('[typology]\nlore = ["voice"]\nsuggestions = true', "goes above"),
        ("[typology]", "typology"),
        ("[typology]\nLore = []\nlore = []", "are one name"),
        ('base = "esa"\n[typology]\nlore = []', "without categories"),
        ('prompt = "gone.jinja"', "gone.jinja"),
        ("window = 0", "window"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(judge.InputError, match=cause):
        judged(text, dry_run=True)


def shown_by(provider, template, document, **settings):
    write("methods/mine.jinja", template + "<target_segment>{{ target_segment }}</target_segment>")
    run = judged('prompt = "mine.jinja"', document, **settings)
    return run, sorted(call.prompt.partition("<target_segment>")[0] for call in provider.calls)


def test_a_template_shows_the_windows_source_and_its_part_of_the_reference(provider):
    pairs = sentence_pairs(4)
    references = [translation.replace("fördert", "pumpt") for _, translation in pairs]
    document = replace(as_prose(pairs), reference=" ".join(references))
    _, shown = shown_by(provider, "{{ window_source }}|{{ window_reference }}", document, window=2)
    assert shown == [f"{pairs[n][0]} {pairs[n + 1][0]}|{references[n]} {references[n + 1]}" for n in (0, 2)]


def test_a_segments_reference_is_its_own_line_even_beside_an_empty_one(provider):
    units = [Unit("1", "Yes", "Ja", reference=""), Unit("2", "No", "Nein", reference="Nö </source>")]
    _, shown = shown_by(
        provider, "{{ window_source }}|{{ window_reference }}", join(units, ("en", "de"), "0"), window=1
    )
    assert shown == ["No|Nö &lt;/source>", "Yes|"]


def test_the_signature_names_the_reference_that_was_shown(provider):
    runs = [shown_by(provider, "{{ src }}{{ reference }}", replace(DOCUMENT, reference=each))[0] for each in "AB"]
    assert runs[0].signature != runs[1].signature


def test_a_template_that_shows_a_missing_reference_gets_a_notice(provider, caplog):
    shown_by(provider, "{{ src }}{{ window_reference }}", DOCUMENT)
    assert "1 of 1 documents lack" in caplog.text


@pytest.mark.parametrize(
    ("template", "warned"),
    [
        ("Source: {{ source_segment }}", True),
        ("{{ src }}{% if source_segment %}Gap: {{ source_segment }}{% endif %}", False),
        ("{{ source_segment or window_source }}", False),
    ],
)
def test_a_template_that_takes_a_gaps_source_for_the_windows_gets_a_warning(provider, caplog, template, warned):
    shown_by(provider, template, DOCUMENT)
    assert ("use window_source" in caplog.text) == warned
