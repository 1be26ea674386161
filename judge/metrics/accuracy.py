"""WMT25's term accuracy: by sentence (algorithm 1) and by document (algorithm 2). Both match substrings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from judge.documents import Document, Glossary, Term
from judge.windows.lemmas import lemmas_of_each, lemmatizer
from judge.windows.term_matching import entries_of_rows, substring_starts
from judge.windows.words import WORD

# Systems share their sources and glossaries, so what is found in those is kept for a large test set.
_CACHED_SEGMENTS = 8192


@dataclass(frozen=True, slots=True)
class TermUse:
    """A term that counts: how often the source has it, and how often the output has a rendering.

    `unit` is the segment's index, or 0; `start` is the offset of its first occurrence, or of its segment.
    """

    term: Term
    unit: int
    start: int
    wanted: int
    found: int

    @property
    def score(self) -> float:
        return min(1.0, self.found / self.wanted)


class _TermFinder:
    """Finds which of a glossary's terms are substrings of a text. It has one spelling for each term, in order."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self._indexes: dict[str, list[int]] = defaultdict(list)
        for index, spelling in enumerate(spellings):
            if spelling:
                self._indexes[spelling].append(index)
        self._automaton = AhoCorasick(list(self._indexes), store_patterns=True)

    def indexes_in(self, text: str) -> set[int]:
        found = set(self._automaton.find_matches_as_strings(text, overlapping=True))
        return {index for spelling in found for index in self._indexes[spelling]}


def term_uses(document: Document, glossary: Glossary, lemmas: str) -> list[TermUse]:
    """By sentence for segmented input, else by document."""
    if not glossary.terms:
        return []
    if document.segments:
        return list(_uses_by_sentence(document, glossary, lemmas))
    return list(_uses_by_document(document, glossary))


@lru_cache(_CACHED_SEGMENTS)
def lemma_text(text: str, language: str, lemmas: str) -> str:
    """The lemmas of a text's words, in lower case, with a space between them."""
    lemmatize = lemmatizer(lemmas, language)
    return " ".join(lemmatize(WORD.findall(text))).lower()


def _lowered(text: str) -> str:
    return text.strip().lower()


@lru_cache(_CACHED_SEGMENTS)
def _surface_finder(glossary: Glossary) -> _TermFinder:
    return _TermFinder(_lowered(term.source) for term in glossary.terms)


@lru_cache(_CACHED_SEGMENTS)
def _lemma_finder(glossary: Glossary, language: str, lemmas: str) -> _TermFinder:
    phrases = [WORD.findall(term.source) for term in glossary.terms]
    return _TermFinder(" ".join(words).lower() for words in lemmas_of_each(phrases, lemmatizer(lemmas, language)))


def _uses_by_document(document: Document, glossary: Glossary) -> Iterator[TermUse]:
    """Where there is a reference, a term counts only if that has one of its renderings."""
    source = document.source.lower()
    terms = [glossary.terms[index] for index in sorted(_surface_finder(glossary).indexes_in(source))]
    all_renderings = [_lowered(rendering) for term in terms for rendering in term.approved]
    in_source = substring_starts(source, (_lowered(term.source) for term in terms), overlapping=False)
    in_reference = substring_starts(_lowered(document.reference or ""), all_renderings)
    in_output = substring_starts(_lowered(document.translation), all_renderings, overlapping=False)
    for term in terms:
        starts = in_source[_lowered(term.source)]
        renderings = list(map(_lowered, term.approved))
        if any(document.reference is None or rendering in in_reference for rendering in renderings):
            found = sum(len(in_output.get(rendering, ())) for rendering in renderings)
            yield TermUse(term, unit=0, start=starts[0], wanted=len(starts), found=found)


def _uses_by_sentence(document: Document, glossary: Glossary, lemmas: str) -> Iterator[TermUse]:
    of_rows = entries_of_rows(document)
    for unit, segment in enumerate(document.segments):
        source, output = document.texts_of(segment)
        terms = _terms_of_sentence(source, glossary, document.source_lang, lemmas)
        # An entry that came with a row counts only there, and overrules the term base.
        own = {_lowered(term.source) for term in segment.terms}
        for term in terms:
            if term in segment.terms or not (term in of_rows or _lowered(term.source) in own):
                found = _is_rendered(term, output, document.target_lang, lemmas)
                yield TermUse(term, unit, start=segment.source[0], wanted=1, found=int(found))


@lru_cache(_CACHED_SEGMENTS)
def _terms_of_sentence(source: str, glossary: Glossary, language: str, lemmas: str) -> list[Term]:
    by_surface = _surface_finder(glossary).indexes_in(source.lower())
    by_lemma = _lemma_finder(glossary, language, lemmas).indexes_in(lemma_text(source, language, lemmas))
    terms = [glossary.terms[index] for index in sorted(by_surface | by_lemma)]
    return [term for term in terms if term.approved]


def _is_rendered(term: Term, output: str, language: str, lemmas: str) -> bool:
    """As written, or among the output's lemmas."""
    if any(_lowered(rendering) in output.lower() for rendering in term.approved):
        return True
    return any(lemma_text(each, language, lemmas) in lemma_text(output, language, lemmas) for each in term.approved)
