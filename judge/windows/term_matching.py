"""Find a glossary's terms in a text, with one automaton for all of them."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, repeat

from ahocorasick_rs import AhoCorasick, Implementation

from judge.documents import CHARACTER_REFERENCE, Document, Glossary, Segment, Span, Term, index_at
from judge.windows.lemmas import CACHED_WORDS, Lemmatizer, lemmas_of_each, lemmatizer
from judge.windows.structure import structures
from judge.windows.word_breaks import WordBreaks
from judge.windows.words import WORD, fold

# Systems share their sources, and in WMT25's Track 1 each of some thousand sentences has its own glossary.
_CACHED_SOURCES = 4096
_LONGEST_ACRONYM = 5
"""Letters. A longer term in capitals is a word that the glossary happens to write so."""
_BRACKETED_ENDING = re.compile(r"(?<=\S\S)\s*[(（][^()（）]+[)）]\Z")


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Entries that differ only in case or inflection share one occurrence. The one that is written there is first."""

    span: Span
    terms: tuple[Term, ...]

    @property
    def start(self) -> int:
        return self.span[0]

    @property
    def end(self) -> int:
        return self.span[1]

    @property
    def term(self) -> Term:
        return as_one(self.terms)


def as_one(terms: Sequence[Term]) -> Term:
    """Under the first one's name. What any of them approves is right."""
    if len(terms) == 1:
        return terms[0]

    def distinct(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for term in terms for text in getattr(term, field)))

    approved = distinct("approved")
    forbidden = tuple(text for text in distinct("forbidden") if text not in approved)
    deprecated = tuple(text for text in distinct("deprecated") if text not in approved)
    note = " ".join(dict.fromkeys(term.note for term in terms if term.note))
    return Term(terms[0].source, approved, forbidden, deprecated, all(term.keep for term in terms), note)


def without_ending(phrase: str) -> str:
    """Such as the "(s)" of "file(s)", or an abbreviation."""
    return _BRACKETED_ENDING.sub("", phrase)


def unescaped(text: str) -> str:
    """With characters for references such as `&#39;`, padded so that offsets stay."""

    def padded(reference: re.Match[str]) -> str:
        character = html.unescape(reference[0])
        return character.ljust(len(reference[0]), "\u00ad" if character.isalnum() else " ")

    return CHARACTER_REFERENCE.sub(padded, text) if "&" in text else text


@lru_cache(maxsize=CACHED_WORDS)
def _fold_word(word: str) -> str:
    """Never empty and never with a space, so that each word stays one word."""
    return "".join(fold(word).split()) or "_"


def streams(words: Sequence[str], lemmas: Sequence[str]) -> list[list[str]]:
    """The words folded, and their lemmas folded if those differ."""
    folded_words = list(map(_fold_word, words))
    folded_lemmas = list(map(_fold_word, lemmas))
    if folded_words == folded_lemmas:
        return [folded_words]
    return [folded_words, folded_lemmas]


def spaced(words: Iterable[str]) -> str:
    """With a space around every word, a substring match cannot start or end inside one."""
    return f" {' '.join(words)} "


class TermMatcher:
    """Finds terms whatever their case, width, spacing and inflection, and never inside another word.

    An acronym is found only in capitals, and a bracketed ending is optional.

    `spelling` is applied to the terms and to each text, and must keep every offset.
    """

    def __init__(self, terms: Sequence[Term], lemmas: Lemmatizer, spelling: Callable[[str], str] = unescaped) -> None:
        self._spelling = spelling
        self._terms = terms
        self._lemmas = lemmas
        term_indexes: dict[str, list[int]] = {}
        forms = [
            (index, words)
            for index, term in enumerate(terms)
            for form in dict.fromkeys((term.source, without_ending(term.source)))
            if (words := WORD.findall(spelling(form)))
        ]
        for (index, words), own in zip(forms, lemmas_of_each([words for _, words in forms], lemmas), strict=True):
            for stream in streams(words, own):
                term_indexes.setdefault(spaced(stream), []).append(index)
        self._term_indexes_by_pattern = list(term_indexes.values())
        self._automaton = AhoCorasick(list(term_indexes), store_patterns=False) if term_indexes else None

    def find(self, text: str) -> tuple[Occurrence, ...]:
        """In the order of the text, with the longer of two that start together first."""
        breaks = WordBreaks(text)
        occurrences = []
        for span, indexes in self._term_indexes_by_span(text).items():
            terms = _meant([self._terms[index] for index in sorted(indexes)], text[slice(*span)])
            if terms and breaks.allow(span):
                occurrences.append(Occurrence(span, terms))
        occurrences.sort(key=lambda occurrence: (occurrence.start, -occurrence.end))
        return tuple(occurrences)

    def _term_indexes_by_span(self, text: str) -> dict[Span, set[int]]:
        if self._automaton is None:
            return {}
        words = list(WORD.finditer(self._spelling(text)))
        found: dict[Span, set[int]] = {}
        written = [word[0] for word in words]
        for stream in streams(written, self._lemmas(written)):
            space_offsets = list(accumulate((len(word) + 1 for word in stream), initial=0))
            matches = self._automaton.find_matches_as_indexes(spaced(stream), overlapping=True)
            for pattern, start, end in matches:
                first_word = words[bisect_left(space_offsets, start)]
                last_word = words[bisect_left(space_offsets, end - 1) - 1]
                span = (first_word.start(), last_word.end())
                found.setdefault(span, set()).update(self._term_indexes_by_pattern[pattern])
        return found


def _is_acronym(term: Term) -> bool:
    name = without_ending(term.source)
    return len(name) <= _LONGEST_ACRONYM and name[:1].isupper() and sum(map(str.isupper, name[:3])) > 1


def _meant(terms: Sequence[Term], written: str) -> tuple[Term, ...]:
    """Neither "who" nor "Who" is the term "WHO"."""
    has_capitals = sum(map(str.isupper, written)) > 1
    meant = [term for term in terms if has_capitals or not _is_acronym(term)]
    if len(meant) > 1:
        meant.sort(key=lambda term: (fold(term.source) != fold(written), not _is_acronym(term)))
    return tuple(meant)


@lru_cache(maxsize=_CACHED_SOURCES)
def _matcher(glossary: Glossary, language: str, lemmas: str) -> TermMatcher:
    return TermMatcher(glossary.terms, lemmatizer(lemmas, language))


@lru_cache(maxsize=_CACHED_SOURCES)
def _nested_too(text: str, glossary: Glossary, language: str, lemmas: str) -> tuple[Occurrence, ...]:
    return _matcher(glossary, language, lemmas).find(text) if glossary.terms else ()


def find_terms(text: str, glossary: Glossary, language: str, lemmas: str = "simplemma") -> tuple[Occurrence, ...]:
    """A term inside a longer one counts as that. `lemmas` names the lemmatizer."""
    return outermost(_nested_too(text, glossary, language, lemmas))


def terms_of(document: Document, lemmas: str = "simplemma") -> tuple[Occurrence, ...]:
    """Those of its source. Markup and code hold none."""
    source, _ = structures(document)
    found = _nested_too(source.words, document.glossary, document.source_lang, lemmas)
    if of_rows := entries_of_rows(document):
        segments = (document.segments[index_at(document.segments, "source", each.start)] for each in found)
        found = tuple(filter(None, map(own_entries, found, segments, repeat(of_rows))))
    return outermost(found)


def entries_of_rows(document: Document) -> set[Term]:
    return {term for segment in document.segments for term in segment.terms}


def own_entries(occurrence: Occurrence, segment: Segment | None, of_rows: Container[Term]) -> Occurrence | None:
    """An entry that came with a row counts only there, and overrules the term base."""
    own = tuple(term for term in occurrence.terms if segment and term in segment.terms)
    terms = own or tuple(term for term in occurrence.terms if term not in of_rows)
    return Occurrence(occurrence.span, terms) if terms else None


@lru_cache(maxsize=_CACHED_SOURCES)
def as_substrings(text: str, glossary: Glossary) -> tuple[Term, ...]:
    """The WMT25 organisers' terms of a document: those that stand in it letter for letter, in the glossary's order."""
    found = substring_starts(text, (term.source for term in glossary.terms))
    return tuple(term for term in glossary.terms if term.source in found)


def substring_starts(text: str, phrases: Iterable[str], overlapping: bool = True) -> Mapping[str, Sequence[int]]:
    """Where each phrase stands in the text, from one reading of it. One that is absent has no entry.

    Without `overlapping`, a phrase's occurrences are those that `str.count` counts. An empty one stands everywhere.
    """
    distinct = set(phrases)
    wanted = list(distinct - {""})
    found: dict[str, list[int]] = {}
    if wanted:
        # The quickest automaton to build, as this one reads a single text.
        automaton = AhoCorasick(wanted, store_patterns=False, implementation=Implementation.NoncontiguousNFA)
        for index, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
            starts = found.setdefault(wanted[index], [])
            if overlapping or not starts or start - starts[-1] >= end - start:
                starts.append(start)
    return {**found, "": range(len(text) + 1)} if "" in distinct else found


def outermost(occurrences: Iterable[Occurrence]) -> tuple[Occurrence, ...]:
    """Without the terms that stand inside a longer term."""
    kept: list[Occurrence] = []
    for occurrence in occurrences:
        if not kept or occurrence.end > kept[-1].end:
            kept.append(occurrence)
    return tuple(kept)


def starting_in(occurrences: Sequence[Occurrence], span: Span) -> Sequence[Occurrence]:
    """Those of the ordered occurrences that start inside the span."""
    start, end = span
    first = bisect_left(occurrences, start, key=_start_of)
    last = bisect_left(occurrences, end, lo=first, key=_start_of)
    return occurrences[first:last]


def _start_of(occurrence: Occurrence) -> int:
    return occurrence.span[0]
