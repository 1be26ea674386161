"""Find a quoted span in a text. Only an exact quote of a part of a word gives a place that cuts the word."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

import regex
from rapidfuzz import fuzz

from judge.documents import Span
from judge.windows.words import UNSPACED, fold

_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200d]--[{UNSPACED}]]"
# Both match at an offset. No script parts a letter from its marks.
_INSIDE_A_WORD = regex.compile(rf"(?<={_SPACED_LETTER}){_SPACED_LETTER}|(?<=[\p{{L}}\p{{M}}])\p{{M}}", regex.V1)
# A judge may well quote a Korean noun without its particle, or half a loanword. A guess at its quote may not.
_INSIDE_A_RUN = r"(?<=\p{Hangul})\p{Hangul}|(?<=[\p{Katakana}ー])[\p{Katakana}ー]|(?<=[เ-ไເ-ໄ]).|[ะาำະາຳ]"
_INSIDE_A_WORD_OR_RUN = regex.compile(f"{_INSIDE_A_WORD.pattern}|{_INSIDE_A_RUN}", regex.V1)
_MARK = regex.compile(r"\p{M}")
_CHARACTER = regex.compile(r"\S\p{M}*|\s")
_ELLIPSIS = regex.compile(r"[(\[]?(?:\.{3,}|…+)[)\]]?")

# A shorter quote is close to too much, and one much longer than the text is not from it.
_SHORTEST_CLOSE_MATCH = 6
_LONGEST_OVER_THE_TEXT = 1.15
_LEAST_LIKENESS = 85
_LEAST_LIKENESS_OF_WHOLE_WORDS = 60
"""Whole words add letters that the quote lacks, as in a compound. Below this the match was an accident."""
_SHORTEST_PART_OF_A_WORD = 4
"""A shorter quote, such as `No`, is inside too many words."""
_LONGEST_ENDING = 2
"""As in `volumes` and `Fähren`. A quote that lacks no more of its word stands for the word."""
_EDGE_REACH = 12
"""How many characters the edge of a close match may move: about two words."""


class _Loose:
    """A text folded, without quotes and spaces, and where each of its characters came from."""

    def __init__(self, original: str) -> None:
        self.original = original
        characters = _CHARACTER.findall(original) if _MARK.search(original) else original
        forms = list(map(_loose_form, characters))
        self.text = "".join(forms)
        self._starts = list(accumulate(map(len, forms), initial=0))
        self._original_starts = list(accumulate(map(len, characters), initial=0))

    def place(self, start: int, end: int) -> Span:
        first, after_last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)
        return self._original_starts[first], self._original_starts[after_last]

    def is_word_edge(self, index: int) -> bool:
        if index in (0, len(self.text)):
            return True
        character = bisect_right(self._starts, index) - 1
        if self._starts[character] != index:
            return False
        return not _INSIDE_A_WORD_OR_RUN.match(self.original, self._original_starts[character])

    def word_edges_near(self, index: int) -> list[int]:
        """Those within reach, and always the two ends of the word at `index`."""
        first = max(0, index - _EDGE_REACH)
        last = min(len(self.text), index + _EDGE_REACH)
        while not self.is_word_edge(first):
            first -= 1
        while not self.is_word_edge(last):
            last += 1
        return list(filter(self.is_word_edge, range(first, last + 1)))


def as_whole_words(quote: str, text: str) -> list[Span]:
    """Where `quote` stands without cutting a word: exactly, else ignoring case, width, quotes and spaces."""
    if exact := _whole_words_among(_occurrences(quote, text), text):
        return exact
    haystack = _loosened(text)
    loose = [haystack.place(*found) for found in _occurrences(_loosened(quote).text, haystack.text)]
    return _whole_words_among(loose, text)


def as_quoted(quote: str, text: str) -> list[Span]:
    """As whole words, or else letter for letter as a part of a word: an ending, or half a compound."""
    return as_whole_words(quote, text) or _as_part_of_a_word(quote, text)


def as_meant(quote: str, text: str) -> list[Span]:
    """The whole words that a quote stands for which is shortened with an ellipsis, or is not quite right."""
    return _around_ellipses(quote, text) or _close_match(_loosened(quote).text, _loosened(text))


def _occurrences(needle: str, text: str) -> list[Span]:
    places = []
    start = text.find(needle) if needle else -1
    while start >= 0:
        places.append((start, start + len(needle)))
        start = text.find(needle, start + len(needle))
    return places


def _whole_words_among(places: list[Span], text: str) -> list[Span]:
    return [place for place in places if not any(_INSIDE_A_WORD.match(text, edge) for edge in place)]


def _as_part_of_a_word(quote: str, text: str) -> list[Span]:
    """Not `he` in `the`, `in time` in `within time` or `volume` in `volumes`: the judge meant those as words."""
    places = _occurrences(quote, text) if len(quote.split()) == 1 else []
    if len(quote) < _SHORTEST_PART_OF_A_WORD:
        return places if len(places) == 1 else []
    return [place for place in places if _leaves_more_than_an_ending(place, text)]


def _leaves_more_than_an_ending(place: Span, text: str) -> bool:
    start, end = place
    edges = range(end, end + _LONGEST_ENDING + 1)
    return bool(_INSIDE_A_WORD.match(text, start)) or all(_INSIDE_A_WORD.match(text, edge) for edge in edges)


def _around_ellipses(quote: str, text: str) -> list[Span]:
    """From the first piece to the last, if all stand in the text in their order."""
    if not _ELLIPSIS.search(quote):
        return []
    found: list[Span] = []
    for piece in filter(None, map(str.strip, _ELLIPSIS.split(quote))):
        position = found[-1][1] if found else 0
        later = [place for place in as_whole_words(piece, text) if place[0] >= position]
        if not later:
            return []
        found.append(later[0])
    return [(found[0][0], found[-1][1])] if found else []


def _close_match(needle: str, haystack: _Loose) -> list[Span]:
    if not _SHORTEST_PART_OF_A_WORD <= len(needle) <= len(haystack.text) * _LONGEST_OVER_THE_TEXT:
        return []
    if (start := haystack.text.find(needle)) >= 0:
        return _fitted_to_words(needle, haystack, start, start + len(needle), is_certain=True)
    if len(needle) < _SHORTEST_CLOSE_MATCH:
        return []
    match = fuzz.partial_ratio_alignment(needle, haystack.text, score_cutoff=_LEAST_LIKENESS)
    return _fitted_to_words(needle, haystack, match.dest_start, match.dest_end) if match else []


def _fitted_to_words(needle: str, haystack: _Loose, start: int, end: int, is_certain: bool = False) -> list[Span]:
    """Moves each edge to the edge of a word at which the match is most like the quote.

    In a script without spaces that drops the characters that the judge did not quote, and adds those that it did.
    `is_certain` says that all of the quote's letters are there, so that the one word that holds them is a match.
    """

    def likeness(first: int, last: int) -> float:
        return fuzz.ratio(needle, haystack.text[first:last])

    first = max((edge for edge in haystack.word_edges_near(start) if edge < end), key=lambda edge: likeness(edge, end))
    last = max((edge for edge in haystack.word_edges_near(end) if edge > first), key=lambda edge: likeness(first, edge))
    place = haystack.place(first, last)
    is_its_compound = is_certain and first <= start and end <= last and haystack.original[slice(*place)].isalpha()
    return [place] if is_its_compound or likeness(first, last) >= _LEAST_LIKENESS_OF_WHOLE_WORDS else []


# A window's two texts are searched for each of its errors.
_loosened = lru_cache(maxsize=8)(_Loose)


@lru_cache(maxsize=2**16)
def _loose_form(character: str) -> str:
    return "".join(folded for folded in fold(character.strip()) if folded not in "\"' ")
