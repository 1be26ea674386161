import json
from pathlib import Path

import pytest

import judge
from tests.samples import report, report_files, write


def test_extraction_keeps_only_pairs_that_occur_in_the_text(provider, cli):
    pairs = [
        ("lower basin", "unteren Becken"),
        ("Pump", "Pumpe"),
        ("pump", "Turbine"),
        ("dam", "Wasser"),
        ("night", ""),
    ]
    provider.answer = lambda call: {"pairs": [{"source": one, "target": other} for one, other in pairs]}
    result = cli("terms", *report_files(1, 3), "--judge", "gpt-4o", "--out", "terms.json")
    assert json.loads(Path("terms.json").read_text()) == {"Pump": ["Pumpe"], "lower basin": ["unteren Becken"]}
    assert "3 pairs were dropped" in result.err
    provider.answer = lambda call: "No."
    assert cli("terms", *report_files(2, 3), "--judge", "gpt-4o", "--out", "partial.json").status == 3
    assert not Path("partial.json").exists()


@pytest.mark.parametrize(
    ("row", "term", "word"),
    [("en\tde\nThe pump is in the cellar.", "pump", "cellar"), ("zh\tde\n水泵在地窖。", "水泵", "地窖")],
)
def test_the_random_glossary_draws_words_that_are_no_terms_or_stop_words(provider, cli, row, term, word):
    provider.answer = lambda call: {
        "pairs": [{"source": each, "target": "Keller"} for each in json.loads(call.tag("terminology"))]
    }
    files = [
        write("a.tsv", f"{row}\tDie Pumpe ist im Keller.\n"),
        "--glossary",
        write("terms.json", json.dumps({term: "Pumpe"})),
    ]
    assert json.loads(cli("terms", *files, "--judge", "gpt-4o", "--random").out) == {word: ["Keller"]}


def test_the_draft_is_a_glossary_for_the_next_run(provider):
    provider.answer = lambda call: {"pairs": [{"source": "Pump", "target": "Pumpe"}]}
    assert judge.terms([report(3)], "gpt-4o").glossary.terms == (judge.Term("Pump", ("Pumpe",)),)
