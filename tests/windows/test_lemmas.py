import sys
from types import SimpleNamespace

import pytest

import judge
from judge.windows.lemmas import lemmatizer
from judge.windows.term_matching import find_terms


def test_a_language_without_lemmas_keeps_its_words():
    assert lemmatizer("simplemma", "cak")(["Winaqi"]) == ["Winaqi"]


@pytest.fixture
def stanza(monkeypatch):
    """Puts a stand-in in the place of the library, whose models need a download."""
    yield lambda module: monkeypatch.setitem(sys.modules, "stanza", module)
    lemmatizer.cache_clear()


def test_a_missing_stanza_names_the_extra(stanza):
    stanza(None)
    with pytest.raises(judge.InputError, match=r"\.\[stanza\]"):
        lemmatizer("stanza", "de")


def test_a_missing_stanza_model_names_the_download(stanza):
    def pipeline(*_, **__):
        raise FileNotFoundError

    stanza(SimpleNamespace(Pipeline=pipeline))
    with pytest.raises(judge.InputError, match=r"stanza.download\('de'\)"):
        lemmatizer("stanza", "de-AT")


def test_stanzas_lemmas_reach_the_matcher(stanza):
    def parse(sentences):
        tokens = [
            [SimpleNamespace(words=[SimpleNamespace(lemma={"geese": "goose"}.get(w))]) for w in s] for s in sentences
        ]
        return SimpleNamespace(sentences=[SimpleNamespace(tokens=each) for each in tokens])

    stanza(SimpleNamespace(Pipeline=lambda *_, **__: parse))
    (found,) = find_terms("a " * 300 + "geese", judge.Glossary.of({"goose": "Gans"}), "en", "stanza")
    assert found.span == (600, 605)


def test_a_rare_language_needs_no_stanza_model(stanza):
    def pipeline(*_, **__):
        raise ValueError

    stanza(SimpleNamespace(Pipeline=pipeline))
    assert lemmatizer("stanza", "cak")(["Winaqi"]) == ["Winaqi"]
