"""Rows that give their own languages, domain and system."""

import pytest

import judge
from judge.readers.language_marks import pair_in
from tests.samples import json_lines, write

METRICS_TASK = (
    "doc_id\tsegment_id\tsource_lang\ttarget_lang\tset_id\tsystem_id\t"
    "source_segment\thypothesis_segment\treference_segment\tdomain_name\tmethod\n"
    "d1\t0\ten\tde_DE\tofficial\tA\tIt rains.\tEs regnet.\t\tnews\tESA\n"
    "d1\t0\ten\tde_DE\tofficial\tB\tIt rains.\tEs gießt.\t\tnews\tESA\n"
    "d2\t0\tcs\tuk_UA\tofficial\tA\tPrší.\tДощить.\tІде дощ.\tsocial\tESA\n"
)


def test_each_row_of_the_metrics_task_has_its_own_languages_system_and_domain():
    documents = judge.read(write("task.tsv", METRICS_TASK))
    assert [(each.id, each.target_lang, each.domain, each.translation, each.reference) for each in documents] == [
        ("A/default/ende/d1", "de-DE", "news", "Es regnet.", None),
        ("B/default/ende/d1", "de-DE", "news", "Es gießt.", None),
        ("A/default/csuk/d2", "uk-UA", "social", "Дощить.", "Іде дощ."),
    ]


def test_a_row_that_ends_before_its_texts_is_not_dropped_in_silence(caplog):
    judge.read(write("task.tsv", METRICS_TASK + "d2\t1\tcs\tuk_UA\n"))
    assert "task.tsv, line 5: left out a row with no source and no translation." in caplog.text


@pytest.mark.parametrize("choice", [{"source_lang": "cs"}, {"target_lang": "Ukrainian"}, {"domains": "Social"}])
def test_a_language_or_a_domain_chooses_among_the_rows(choice):
    assert [each.source for each in judge.read(write("task.tsv", METRICS_TASK), **choice)] == ["Prší."]


@pytest.mark.parametrize(
    ("choice", "found"), [({"target_lang": "fr"}, "en→de-DE"), ({"domains": "law"}, "news, social")]
)
def test_a_choice_of_nothing_says_what_there_is(choice, found):
    with pytest.raises(judge.InputError, match=found):
        judge.read(write("task.tsv", METRICS_TASK), **choice)


@pytest.mark.parametrize("code", ["", "??"])
def test_a_row_without_a_language_does_not_take_that_of_the_row_above(code):
    with pytest.raises(judge.InputError, match=r"task.tsv, line 4: .*source language"):
        judge.read(write("task.tsv", METRICS_TASK.replace("\tcs\t", f"\t{code}\t")))


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("en-de_DE", ("en", "de-DE")),
        ("en-pt-BR", ("en", "pt-BR")),
        ("zh-Hant-en", ("zh-Hant", "en")),
        ("en-sr_Cyrl_RS", ("en", "sr-Cyrl-RS")),
        ("en_cs", ("en", "cs")),
        ("ende", ("en", "de")),
        ("en → ja", ("en", "ja")),
        ("en", None),
    ],
)
def test_a_language_pair_is_read_in_its_usual_spellings(text, pair):
    assert pair_in(text) == pair


def test_wmt24pp_is_read_without_its_bad_sources(caplog):
    common = {"lp": "en-es_MX", "original_target": "x"}
    rows = [
        {"domain": "canary", "document_id": "canary", "is_bad_source": True, "source": "GUID", "target": "GUID"},
        {"domain": "news", "document_id": "rain", "is_bad_source": False, "source": "It rains.", "target": "Llueve."},
    ]
    (document,) = judge.read(
        write("a.jsonl", json_lines(common | row | {"segment_id": n} for n, row in enumerate(rows)))
    )
    assert (document.translation, document.target_lang, document.domain) == ("Llueve.", "es-MX", "news")
    assert "skipped 1 row" in caplog.text


def test_rows_of_several_domains_are_several_documents():
    documents = judge.read(write("a.csv", "en,de,domain\nOne,Eins,law\nTwo,Zwei,news\nThree,Drei,law\n"))
    assert [(each.doc, each.domain, each.translation) for each in documents] == [
        ("a.csv/law", "law", "Eins\nDrei"),
        ("a.csv/news", "news", "Zwei"),
    ]


def test_a_file_of_document_ids_gives_the_domains():
    ids = write("ids", "news\tone\nsocial\ttwo\n")
    documents = judge.read(write("x.de", "A.\nB.\n"), source=write("x.en", "a.\nb.\n"), doc_ids=ids)
    assert [each.domain for each in documents] == ["news", "social"]


def test_a_name_replaces_that_of_the_one_system(cli):
    cli("run", write("task.tsv", METRICS_TASK), "--system", "B", "--name", "v2", "--out", "run", "--no-report")
    assert judge.Run.open("run").scores["system"].tolist() == ["v2"]


@pytest.mark.parametrize(("name", "message"), [("mine", r"2 systems \(A, B\)"), (" ", "give the system a name")])
def test_a_name_for_several_systems_or_an_empty_one_is_refused(name, message):
    with pytest.raises(judge.InputError, match=message):
        judge.read(write("task.tsv", METRICS_TASK), name=name)
