"""Find a quoted span in a text."""

from dataclasses import dataclass

import regex
from rapidfuzz import fuzz

from judge.documents import Span
from judge.windows.words import UNSPACED, fold

_TWO_LETTERS = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]{{2}}", regex.V1)
_CHARACTER = regex.compile(r"\S\p{M}*")
# A shorter quote is close to too much, and one much longer than the text is not from it.
_SHORTEST_CLOSE_MATCH = 6
_LONGEST_OVER_THE_TEXT = 1.15
_LEAST_LIKENESS = 85


@dataclass(frozen=True, slots=True)
class _Loose:
    """A text folded, without quotes and spaces, and where each of its characters came from."""

    text: str
    origins: list[Span]


def locate(quote: str, text: str) -> list[Span]:
    """Where `quote` stands in `text`: exactly, else ignoring case, width, quotes and spaces, else a close match."""
    if exact := _occurrences(quote, text):
        whole_words = [place for place in exact if not any(_is_inside_a_word(text, edge) for edge in place)]
        return whole_words or exact
    needle, haystack = _loosened(quote).text, _loosened(text)
    if not needle or not haystack.text:
        return []
    places = _occurrences(needle, haystack.text) or _close_match(needle, haystack.text)
    return [(haystack.origins[start][0], haystack.origins[end - 1][1]) for start, end in places]


def _occurrences(needle: str, text: str) -> list[Span]:
    places = []
    start = text.find(needle) if needle else -1
    while start >= 0:
        places.append((start, start + len(needle)))
        start = text.find(needle, start + len(needle))
    return places


def _is_inside_a_word(text: str, edge: int) -> bool:
    return edge > 0 and _TWO_LETTERS.match(text, edge - 1) is not None


def _close_match(needle: str, text: str) -> list[Span]:
    if not _SHORTEST_CLOSE_MATCH <= len(needle) <= len(text) * _LONGEST_OVER_THE_TEXT:
        return []
    match = fuzz.partial_ratio_alignment(needle, text, score_cutoff=_LEAST_LIKENESS)
    return [(match.dest_start, match.dest_end)] if match else []


def _loosened(text: str) -> _Loose:
    kept, origins = [], []
    for character in _CHARACTER.finditer(text):
        for folded in fold(character[0]):
            if folded not in "\"' ":
                kept.append(folded)
                origins.append(character.span())
    return _Loose("".join(kept), origins)
