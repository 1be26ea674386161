"""WMT26 Terminology, WMT25 general MT and mt-metrics-eval."""

import json
from pathlib import Path

import pytest

import judge
from tests.samples import json_lines, write


def write_json(name, value):
    return write(name, json.dumps(value))


@pytest.fixture
def wmt26():
    write_json("public/track1/text.medical.enpl.json", ["A heart.\n\nA lung.", "A bone."])
    write_json("public/track1/terms.medical.enpl.json", {"proper": {"heart": ["serce"]}, "random": {"a": ["to"]}})
    write_json("public/track2/text.medical.enpl.json", ["Blood."])
    write_json("public/track2/sample.medical.enpl.json", [{"en": "Skin.", "pl": "Skóra."}])
    for mode in ("proper", "noterm"):
        write_json(f"systems/one/Cat+ v1.2.{mode}.medical.enpl.json", ["Serce.\n\nPłuco.", "Kość."])
    for mode in ("sample", "noterm"):
        write_json(f"systems/two/Cat+ v1.2.{mode}.medical.enpl.json", ["Krew."])


def test_each_wmt26_submission_gets_the_texts_of_its_own_track(wmt26):
    documents = judge.read("systems", testset="public")
    assert {(each.system, each.domain, each.direction) for each in documents} == {("Cat+ v1.2", "medical", "enpl")}
    assert {(each.mode, each.source, each.translation) for each in documents if each.doc.endswith("/0")} == {
        ("proper", "A heart.\n\nA lung.", "Serce.\n\nPłuco."),
        ("noterm", "A heart.\n\nA lung.", "Serce.\n\nPłuco."),
        ("sample", "Blood.", "Krew."),
        ("noterm-track2", "Blood.", "Krew."),
    }


def test_the_test_set_of_one_track_chooses_that_track(wmt26):
    assert [each.mode for each in judge.read("systems", testset="public/track2")] == ["noterm", "sample"]


def test_every_wmt26_mode_is_judged_against_the_proper_terms(wmt26):
    document = judge.read("systems/one", testset="public", modes="noterm")[0]
    assert document.glossary.terms == (judge.Term("heart", ("serce",)),)


def test_a_unified_test_set_gives_references_and_the_terms_of_track_2():
    paragraphs = [{"source": "利率。", "reference": "Rates."}, {"source": "銀行。", "reference": "Banks."}]
    unified = {
        "paragraph_delimiter": "\n",
        "documents": [{"paragraphs": paragraphs}, {"paragraphs": [{"source": "貨幣。", "reference": None}]}],
        "glossary": {"proper": [{"source": "利率", "targets": ["rate"]}], "random": []},
    }
    write_json("unified/hkma.finance.zhen.track2.json", unified)
    first, second = judge.read(write_json("S.noterm.finance.zhen.json", ["a", "b"]), testset="unified")
    assert (first.source, first.source_lang, first.reference) == ("利率。\n銀行。", "zh-Hant", "Rates.\nBanks.")
    assert first.glossary.terms == (judge.Term("利率", ("rate",)),)
    assert second.reference is None


def test_a_term_that_a_unified_test_set_lists_twice_has_both_renderings():
    terms = [{"source": "利率", "targets": ["rate"]}, {"source": "利率", "targets": ["interest rate", "rate"]}]
    unified = {"documents": [{"paragraphs": [{"source": "利率。"}]}], "glossary": {"proper": terms}}
    write_json("unified/hkma.finance.zhen.track2.json", unified)
    [document] = judge.read(write_json("S.noterm.finance.zhen.json", ["a"]), testset="unified")
    assert document.glossary.terms == (judge.Term("利率", ("rate", "interest rate")),)


@pytest.mark.parametrize(
    ("content", "message"),
    [(["Serce."], "1 documents, and the test set 2"), ([{"pl": "a"}, "b"], "item 1: is an object"), ({}, "valid list")],
)
def test_a_malformed_wmt26_submission_is_refused(wmt26, content, message):
    with pytest.raises(judge.InputError, match=message):
        judge.read(write_json("S.proper.medical.enpl.json", content), testset="public")


def test_a_skipped_wmt26_document_leaves_the_others_in_place(wmt26):
    path = write_json("S.proper.medical.enpl.json", [None, "Kość."])
    assert [each.source for each in judge.read(path, testset="public", skip_bad_rows=True)] == ["A bone."]


def test_a_wmt26_submission_without_its_test_set_asks_for_it(wmt26):
    with pytest.raises(judge.InputError, match="--testset"):
        judge.read("systems")


RAIN, SNOW = "en-de_DE_#_news_#_rain", "en-de_DE_#_speech_#_snow"


def read_general(*rows, **keywords):
    sources = [
        {"doc_id": RAIN, "src_lang": "en", "tgt_lang": "de_DE", "src_text": "Rain.", "refs": {"refA": {"ref": "Naß."}}},
        {"doc_id": SNOW, "src_text": "Snow."},
        {"doc_id": "en-is_IS_#_news_#_rain", "src_text": "Rain."},
        {"doc_id": "en-de_DE_#_suite_#_1", "collection_id": "testsuites", "src_text": "Hail."},
    ]
    write("data/Team-4.1.jsonl", json_lines({"doc_id": id, "hypothesis": text} for id, text in rows))
    return judge.read("data", source=write("data/sources.jsonl", json_lines(sources)), **keywords)


def test_general_mt_joins_by_id_in_the_directions_that_a_system_entered():
    documents = read_general((SNOW, "Schnee."), (RAIN, "Regen."))
    assert [(each.system, each.domain, each.source, each.translation, each.reference) for each in documents] == [
        ("Team-4.1", "news", "Rain.", "Regen.", "Naß."),
        ("Team-4.1", "speech", "Snow.", "Schnee.", None),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "snow has no translation"),
        ([(SNOW, ["Schnee."])], r"line 2: no text .*a list"),
        ([(SNOW, "a"), (SNOW, "b")], "line 2: another row"),
        ([("fog", "Nebel.")], "line 2: .* no source for fog"),
    ],
)
def test_a_general_mt_row_that_does_not_join_is_refused_or_skipped(rows, message):
    with pytest.raises(judge.InputError, match=message):
        read_general((RAIN, "Regen."), *rows)
    assert [each.doc for each in read_general((RAIN, "Regen."), *rows, skip_bad_rows=True)] == [RAIN]


def human_scores():
    mark = {"start_i": 10, "end_i": 11, "severity": "major"}
    omission = {"start_i": "missing", "end_i": "missing", "severity": "minor"}
    rows = [
        {
            "doc_id": f"{RAIN}_#_10",
            "src_text": "It costs 12 euros.",
            "tgt_text": {"A": "Es kostet 12 Euro.", "B": "Es kostet 21 Euro."},
            "scores": {
                "A": [{"score": 95, "annotator": "r1", "errors": []}],
                "B": [
                    {"score": 30, "annotator": "r1", "errors": [mark]},
                    {"score": 50, "annotator": "r1", "errors": [omission]},
                ],
            },
        },
        {"doc_id": f"{RAIN}_#_9", "src_text": "It rains.", "tgt_text": {"A": "Es regnet."}, "scores": {}},
    ]
    return write("humeval.jsonl", json_lines(rows))


@pytest.mark.parametrize("keywords", [{}, {"target_column": "tgt_text"}])
def test_several_systems_in_a_row_are_several_documents_in_the_order_of_their_segments(keywords):
    assert [(each.id, each.domain, each.translation) for each in judge.read(human_scores(), **keywords)] == [
        (f"A/default/ende/{RAIN}", "news", "Es regnet.\nEs kostet 12 Euro."),
        (f"B/default/ende/{RAIN}", "news", "Es kostet 21 Euro."),
    ]


def test_a_raters_penalty_is_what_the_score_lacks_of_100():
    assert [(each.system, each.score) for each in judge.read_ratings(human_scores())] == [("A", 5), ("B", 60)]


def test_meta_takes_the_human_scores_and_their_spans():
    def marks_21(document, window):
        return (
            [judge.MqmError(span="21", severity="major")] if "21" in document.translation[slice(*window.target)] else []
        )

    row = judge.meta(judge.evaluate(judge.read(human_scores()), marks_21), human="humeval.jsonl").iloc[0]
    assert (row["pairwise_accuracy"], row["span_recall"]) == (1, 1)


@pytest.fixture
def mtme():
    for pair, texts in {"en-de": "Eins\nZwei\nDrei\n", "en-cs_CZ": "Jedna\nDva\nTři\n"}.items():
        write(f"wmt/sources/{pair}.txt", "One\nTwo\nThree\n")
        write(f"wmt/documents/{pair}.docs", "news\ta\nnews a\nsocial\tb\n")
        write(f"wmt/system-outputs/{pair}/GPT-4.1.txt", texts)
    for name in ("references/en-de.refA.txt", "system-outputs/en-de/refA.txt"):
        write(f"wmt/{name}", "1\n2\n3\n")


def test_an_mtme_folder_gives_each_systems_documents(mtme):
    documents = judge.read("wmt", target_lang="de")
    assert [(each.id, each.domain, each.translation, each.reference) for each in documents] == [
        ("GPT-4.1/default/ende/a", "news", "Eins\nZwei", "1\n2"),
        ("GPT-4.1/default/ende/b", "social", "Drei", "3"),
        ("refA/default/ende/a", "news", "1\n2", None),
        ("refA/default/ende/b", "social", "3", None),
    ]


@pytest.mark.parametrize("path", ["wmt/system-outputs/en-cs_CZ", "wmt/system-outputs/en-cs_CZ/GPT-4.1.txt"])
def test_a_part_of_an_mtme_folder_finds_its_sources(mtme, path):
    assert [(each.target_lang, each.segments[0].id) for each in judge.read(path)] == [("cs-CZ", "1"), ("cs-CZ", "3")]


def test_scores_are_exported_under_the_test_sets_own_names_of_its_pairs(mtme):
    judge.export(judge.evaluate(judge.read("wmt"), "rules"), format="mtme", out="out")
    assert {path.parent.name for path in Path("out").rglob("*.seg.score")} == {"en-de", "en-cs_CZ"}


def test_an_mtme_output_of_another_length_is_refused_even_when_skipping(mtme):
    Path("wmt/system-outputs/en-de/refA.txt").write_text("1\n3\n")
    with pytest.raises(judge.InputError, match=r"refA\.txt, line 3: it has 2 lines"):
        judge.read("wmt", skip_bad_rows=True)


def test_wmt23_has_557_segments_of_each_of_its_14_outputs(data):
    documents = judge.read(data / "wmt23")
    assert sum(len(each.segments) for each in documents) == 14 * 557
    assert len({each.system for each in documents}) == 14
