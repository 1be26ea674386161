import pytest

import judge
from tests.samples import write


def files(*names):
    """Each file's text is its name."""
    return [write(name, name) for name in names]


def ids(*inputs, **options):
    return [document.id for document in judge.read(inputs, **options)]


def test_folders_pair_by_name_and_extra_folders_are_systems():
    files(
        "src/a.en.md", "src/part/b.en.md", "out/x/a.de.md", "out/x/part/b.de.md", "out/y/a.de.md", "out/y/part/b.de.md"
    )
    expected = ["x/default/ende/a", "x/default/ende/part/b", "y/default/ende/a", "y/default/ende/part/b"]
    assert ids("out", source="src") == expected


def test_a_source_without_a_translation_is_refused():
    files("src/a.en.md", "src/c.en.md", "out/x/a.de.md")
    with pytest.raises(judge.InputError, match=r"c.en.md: has no translation in out/x"):
        judge.read("out", source="src")


def test_two_sources_of_one_name_are_refused():
    files("src/a.en.md", "src/a.en.txt", "out/a.de.md")
    with pytest.raises(judge.InputError, match="would pair with the same translation"):
        judge.read("out", source="src", source_lang="en")


@pytest.mark.parametrize("target_lang", [None, "pt"])
def test_variants_in_file_names_stay_apart(target_lang):
    files("m.en.md", "out/m.pt-BR.md", "out/m.pt-PT.md")
    assert ids("out", source="m.en.md", target_lang=target_lang) == ["m/default/en_pt-BR/m", "m/default/en_pt-PT/m"]


def test_a_lone_variant_keeps_the_plain_direction():
    assert ids(*files("m.pt-BR.md"), source=write("m.en.md", "Text.")) == ["m/default/enpt/m"]


def test_each_variant_gets_its_own_reference():
    files("src/m.en.md", "out/m.zh-Hans.md", "out/m.zh-Hant.md", "ref/m.zh-Hans.md", "ref/m.zh-Hant.md")
    documents = judge.read("out", source="src", reference="ref")
    assert [document.reference for document in documents] == ["ref/m.zh-Hans.md", "ref/m.zh-Hant.md"]


@pytest.mark.parametrize("source", ["src", "src/m.en.md"])
def test_rare_languages_in_file_names_are_languages(source):
    files("src/m.en.md", "out/m.cak.md", "out/m.de.md", "out/m.enm.md", "out/m.udm.md")
    assert [document.target_lang for document in judge.read("out", source=source)] == ["cak", "de", "enm", "udm"]


@pytest.mark.parametrize("target_lang", [None, "udm"])
def test_a_rare_code_is_no_part_of_the_systems_name(target_lang):
    assert ids(*files("m.udm.md"), source=write("m.en.md", "Text."), target_lang=target_lang) == ["m/default/enudm/m"]


def test_a_language_taken_from_a_rare_code_is_said_aloud(caplog):
    judge.read(files("news.cak"), source=write("news.en", "Text."))
    assert "taking cak as Kaqchikel" in caplog.text


@pytest.mark.parametrize("word", ["app", "doc", "key", "src", "ref", "new", "fix", "gpt", "kr", "mt"])
def test_an_ordinary_word_in_a_file_name_is_no_language(word):
    with pytest.raises(judge.InputError, match="Give --target-lang"):
        judge.read(files(f"m.{word}.md"), source=write("m.en.md", "Text."))


@pytest.mark.parametrize("word", ["new", "abc", "deu"])
def test_a_word_that_does_not_give_the_language_stays_in_the_name(word):
    assert ids(*files(f"m.{word}.md"), source=write("m.en.md", "Text."), target_lang="de") == [
        f"m.{word}/default/ende/m"
    ]


def test_a_common_code_outranks_a_rare_one():
    assert judge.read(files("news.de.abc"), source=write("news.en.src", "Text."))[0].direction == "ende"


def test_a_code_that_is_a_word_pairs_once_it_is_named():
    files("src/m.en.md", "out/m.new.md")
    assert ids("out", source="src", target_lang="new") == ["out/default/ennew/m"]
