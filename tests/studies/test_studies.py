import json
from pathlib import Path

import pytest

import judge
from judge.evaluation.blocking import wait_for
from judge.settings import Settings
from judge.studies.plants import KINDS
from judge.studies.probe import probe
from tests.samples import CLEAN, error, prose, reply, report, report_files, segmented, sentence_pairs, write

PROMISED = ["number", "dropped paragraph", "untranslated sentence", "repetition loop"]


def rows(documents, name, samples=6):
    return {row["kind"]: row for row in wait_for(probe(documents, [name], Settings(), samples)).rows}


def paragraphs():
    parts = [report(4, doc) for doc in range(6)]
    texts = ("\n\n".join(getattr(each, side) for each in parts) for side in ("source", "translation"))
    return prose(*texts, terms={"basin": "Becken", "valve": "Ventil"})


@pytest.mark.parametrize("document", [paragraphs(), segmented(*sentence_pairs(24))])
def test_rules_catch_the_promised_kinds_and_leave_good_text_alone(document):
    found = rows([document], "rules")
    assert [found[kind]["recall"] for kind in PROMISED] == [1] * 4
    assert found["all"]["false_alarms"] == found["all"]["untouched_windows_flagged"] == 0


@pytest.mark.parametrize("answer", [CLEAN, reply(error("Pumpe", explanation="Always."))])
def test_a_blind_or_indiscriminate_judge_catches_next_to_nothing(provider, answer):
    provider.answer = lambda call: answer
    found = rows([paragraphs()], "gpt-4o")
    assert all(found[kind]["planted"] for kind in KINDS)
    assert found["all"]["recall"] == 0
    assert found["all"]["untouched_windows_flagged"] == (answer != CLEAN)


def test_the_probe_obeys_dry_run_and_the_cap(provider, cli):
    arguments = ["probe", *report_files(2, 12), "--judge", "gpt-4o", "--samples", "4"]
    assert "$" in cli(*arguments, "--dry-run").out and not provider.calls
    result = cli(*arguments, "--max-cost", "0.06", "--json")
    total = json.loads(result.out)[-1]
    assert result.status == 3 and 0 < total["judged"] < total["planted"]


def test_rules_catch_nine_in_ten_of_the_promised_kinds_in_real_references(data):
    found = rows(judge.read(data / "wmt25/track2/testset", testset=data / "wmt25/track2/testset"), "rules", 50)
    assert min(found[kind]["recall"] for kind in PROMISED) >= 0.9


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
