"""Rare languages and variants, where a bilingual file states them."""

import pytest

import judge
from tests.readers.sample_files import BILINGUAL
from tests.samples import json_lines, write


def in_language(name, language):
    text = BILINGUAL[name]
    for german in ('"de-DE"', '"de"'):
        text = text.replace(german, f'"{language}"')
    return write(name, text.replace("German", language).replace("Language: de", f"Language: {language}"))


@pytest.mark.parametrize("name", BILINGUAL)
@pytest.mark.parametrize("language", ["udm", "cak", "enm"])
def test_every_format_can_state_a_rare_language(name, language):
    assert judge.read(in_language(name, language))[0].target_lang == language


def test_a_flag_overrules_a_tools_own_code():
    assert judge.read(in_language("a.xlf", "kr"), target_lang="ko")[0].target_lang == "ko"


def test_an_overruled_code_is_said_aloud(caplog):
    judge.read(in_language("a.xlf", "kr"), target_lang="ko")
    assert "kr would be Kanuri" in caplog.text


@pytest.mark.parametrize("key", ["app", "new", "abc", "udm", "ts", "kg"])
def test_a_column_that_looks_like_a_rare_code_does_not_disturb_a_pair(key):
    assert judge.read(write("a.jsonl", json_lines([{key: "1", "en": "One", "de": "Eins"}])))[0].direction == "ende"


@pytest.mark.parametrize("key", ["app", "doc", "key", "new", "id"])
def test_an_ordinary_word_is_not_the_missing_language(key):
    with pytest.raises(judge.InputError):
        judge.read(write("a.csv", f"en,{key}\nOne,1\n"))


def test_a_table_gives_each_variant_its_own_reference():
    path = write("a.csv", "en,pt-BR,pt-PT,reference (pt-BR),reference (pt-PT)\nbus,a,b,ônibus,autocarro\n")
    assert judge.read(path, source_lang="en", target_lang="pt-PT")[0].reference == "autocarro"


def test_descriptions_are_the_texts_of_a_table_that_has_no_others():
    path = write("a.csv", "id,Description (en-US),Description (de-DE)\n1,One,Eins\n")
    assert judge.read(path)[0].translation == "Eins"


def memory(*units):
    def variant(tag, text):
        return f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>'

    body = "".join(f"<tu>{''.join(map(variant, unit, unit.values()))}</tu>" for unit in units)
    return write("a.tmx", f'<tmx><header srclang="en"/><body>{body}</body></tmx>')


BUS = {"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro"}
TRAIN = {"en": "train", "pt-BR": "trem"}


@pytest.mark.parametrize("target_lang", [None, "pt"])
def test_a_memory_gives_a_document_for_each_variant(target_lang):
    documents = judge.read(memory(BUS, TRAIN), target_lang=target_lang)
    assert {each.direction: each.translation for each in documents} == {
        "en_pt-BR": "ônibus\ntrem",
        "en_pt-PT": "autocarro",
    }


def test_a_unit_that_lacks_a_variant_is_an_omission_in_it():
    assert judge.read(memory(BUS, TRAIN), target_lang="pt-PT")[0].source == "bus\ntrain"


def test_variants_that_share_no_unit_have_no_omissions():
    documents = judge.read(memory(TRAIN, {"en": "tram", "pt-PT": "elétrico"}))
    assert [document.source for document in documents] == ["train", "tram"]


def test_a_language_with_and_without_its_region_is_one():
    (document,) = judge.read(memory(TRAIN, {"en": "tram", "pt": "bonde"}))
    assert document.translation == "trem\nbonde"


@pytest.mark.parametrize("name", ["a.xlf", "a.po"])
def test_an_overruled_region_is_said_aloud(name, caplog):
    judge.read(in_language(name, "pt-PT"), target_lang="pt-BR")
    assert "pt-PT would be Portuguese (Portugal). Taking it as pt-BR" in caplog.text


def test_a_flag_that_only_adds_a_region_gets_no_notice(caplog):
    judge.read(in_language("a.xlf", "pt"), target_lang="pt-BR")
    assert not caplog.text
