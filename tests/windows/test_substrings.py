import pytest
from hypothesis import given, strategies as st

from judge.windows.substrings import SearchableText

TEXTS = st.lists(st.sampled_from(["a", "b", " ", "貨", "ab" * 20]), max_size=20).map("".join)
PHRASES = st.lists(st.sampled_from(["a", "b", "貨", "ab" * 15]), max_size=3).map("".join)

pytestmark = pytest.mark.parametrize("earlier_searches", [0, 2000])


def searched(text, times):
    searchable = SearchableText(text)
    for _ in range(times):
        searchable.starts("x")
    return searchable


@given(text=TEXTS, phrase=PHRASES)
def test_a_phrase_is_in_it_if_it_is_in_the_string(earlier_searches, text, phrase):
    assert (phrase in searched(text, earlier_searches)) == (phrase in text)


@given(text=TEXTS, phrase=PHRASES)
def test_it_counts_as_a_string_does(earlier_searches, text, phrase):
    assert searched(text, earlier_searches).count(phrase) == text.count(phrase)


@given(text=TEXTS, phrase=PHRASES)
def test_it_finds_the_first_occurrence(earlier_searches, text, phrase):
    assert searched(text, earlier_searches).find(phrase) == text.find(phrase)


@given(text=TEXTS, phrase=PHRASES)
def test_it_gives_the_start_of_every_occurrence(earlier_searches, text, phrase):
    expected = [start for start in range(len(text) + 1) if text.startswith(phrase, start)]
    assert sorted(searched(text, earlier_searches).starts(phrase)) == expected
