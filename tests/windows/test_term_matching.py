import pytest
from hypothesis import given, strategies as st

import judge
from judge.windows.term_matching import find_terms, substring_starts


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
        ("udm", "ву", "Ву кезьыт.", ["Ву"]),
        ("zh", "HKMA", "見HKMA網站", ["HKMA"]),
    ],
)
def test_a_term_is_found_in_any_form_and_never_inside_a_word(language, term, text, expected):
    assert [text[slice(*each.span)] for each in find_terms(text, judge.Glossary.of({term: "x"}), language)] == expected


@given(text=st.text("ab 貨", max_size=30), phrase=st.text("ab貨", max_size=3))
def test_substrings_are_found_and_counted_as_a_string_does(text, phrase):
    starts = [start for start in range(len(text) + 1) if text.startswith(phrase, start)]
    assert list(substring_starts(text, [phrase, "a"]).get(phrase, [])) == starts
    assert len(substring_starts(text, [phrase], overlapping=False).get(phrase, [])) == text.count(phrase)
