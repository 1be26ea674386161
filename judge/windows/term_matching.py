"""Find a glossary's terms in a text, with one automaton for all of them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from ahocorasick_rs import AhoCorasick

from judge.documents import Glossary, Span, Term
from judge.windows.lemmas import Lemmatizer, lemmatizer
from judge.windows.words import WORD, fold

_fold_word = lru_cache(maxsize=2**18)(lambda word: "".join(fold(word).split()) or "_")


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Terms that differ only in case or inflection share one occurrence."""

    span: Span
    terms: tuple[Term, ...]


def streams(words: Sequence[str], lemmas: Lemmatizer) -> list[list[str]]:
    """The words folded, and their lemmas folded if those differ."""
    surface, base = list(map(_fold_word, words)), list(map(_fold_word, lemmas(words)))
    return [surface] if surface == base else [surface, base]


def spaced(words: Iterable[str]) -> str:
    """With a space around every word, a substring match cannot start or end inside one."""
    return f" {' '.join(words)} "


class Matcher:
    """Finds phrases whatever their case, width, spacing and inflection, and never inside another word."""

    def __init__(self, phrases: Iterable[str], lemmas: Lemmatizer) -> None:
        self._lemmas = lemmas
        patterns: dict[str, list[int]] = {}
        for index, phrase in enumerate(phrases):
            if words := WORD.findall(phrase):
                for stream in streams(words, lemmas):
                    patterns.setdefault(spaced(stream), []).append(index)
        self._phrases = list(patterns.values())
        self._automaton = AhoCorasick(list(patterns), store_patterns=False) if patterns else None

    def find(self, text: str) -> dict[Span, list[int]]:
        """The phrases at each place, in the order of the text with the longer match first."""
        if self._automaton is None:
            return {}
        words = list(WORD.finditer(text))
        found: dict[Span, set[int]] = {}
        for stream in streams([word[0] for word in words], self._lemmas):
            starts = list(accumulate((len(word) + 1 for word in stream), initial=0))
            for pattern, start, end in self._automaton.find_matches_as_indexes(spaced(stream), overlapping=True):
                first, last = words[bisect_left(starts, start)], words[bisect_left(starts, end - 1) - 1]
                found.setdefault((first.start(), last.end()), set()).update(self._phrases[pattern])
        return {span: sorted(found[span]) for span in sorted(found, key=lambda span: (span[0], -span[1]))}


@lru_cache(maxsize=4096)
def _matcher(glossary: Glossary, language: str, lemmas: str) -> Matcher:
    return Matcher((term.source for term in glossary.terms), lemmatizer(lemmas, language))


@lru_cache(maxsize=4096)
def find_terms(text: str, glossary: Glossary, language: str, lemmas: str = "simplemma") -> tuple[Occurrence, ...]:
    """Every occurrence, nested ones too. Systems share their sources, so the result is kept."""
    if not glossary.terms:
        return ()
    found = _matcher(glossary, language, lemmas).find(text)
    return tuple(Occurrence(span, tuple(glossary.terms[index] for index in found[span])) for span in found)


def outermost(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """Without the terms that stand inside a longer term."""
    kept: list[Occurrence] = []
    for occurrence in occurrences:
        if not kept or occurrence.span[1] > kept[-1].span[1]:
            kept.append(occurrence)
    return kept


def starting_in(occurrences: Sequence[Occurrence], span: Span) -> Sequence[Occurrence]:
    first, last = (bisect_left(occurrences, edge, key=lambda occurrence: occurrence.span[0]) for edge in span)
    return occurrences[first:last]
