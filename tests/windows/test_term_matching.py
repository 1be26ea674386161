import sys
from types import SimpleNamespace

import pytest

import judge
from judge.windows.lemmas import lemmatizer
from judge.windows.term_matching import find_terms


@pytest.mark.parametrize(
    ("language", "term", "text", "expected"),
    [
        ("en", "art", "The party has art.", ["art"]),
        ("en", "Exchange Fund", "😀 the ＥＸＣＨＡＮＧＥ\nfund's aim", ["ＥＸＣＨＡＮＧＥ\nfund"]),
        ("en", "monetary policy", "Two monetary policies.", ["monetary policies"]),
        ("en", "AI", "All AIs said so.", ["AIs"]),
        ("en", "C++", "C and C++.", ["C++"]),
        ("en", "US", "We left.", []),
        ("de", "Haus", "In den Ha\u0308usern.", ["Ha\u0308usern"]),
        ("zh", "2015 年報", "見2015年報及HKMA網站", ["2015年報"]),
        ("zh", "HKMA", "見HKMA網站", ["HKMA"]),
    ],
)
def test_a_term_is_found_in_any_form_and_never_inside_a_word(language, term, text, expected):
    assert [text[slice(*each.span)] for each in find_terms(text, judge.Glossary.of({term: "x"}), language)] == expected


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
