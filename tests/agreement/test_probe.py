import json

import pytest

import judge
from judge.agreement.plants import KINDS
from tests.samples import CLEAN, error, prose, reply, report, report_files, segmented, sentence_pairs

PROMISED = ["number", "dropped paragraph", "untranslated sentence", "repetition loop"]


def rows(documents, name, samples=3):
    return judge.probe(documents, name, samples=samples).set_index("kind").to_dict("index")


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
