"""WMT25's term accuracy: by sentence (algorithm 1) and by document (algorithm 2). Both match substrings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from judge.documents import Document, Glossary, Term
from judge.windows.lemmas import lemmatizer
from judge.windows.words import WORD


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


@lru_cache(maxsize=2**17)
def lemma_text(text: str, language: str, lemmas: str) -> str:
    return " ".join(lemmatizer(lemmas, language)(WORD.findall(text))).lower()


class _Index:
    """Which terms are substrings of a text."""

    def __init__(self, keys: list[str]) -> None:
        self._terms: dict[str, list[int]] = {}
        for index, key in enumerate(keys):
            if key:
                self._terms.setdefault(key, []).append(index)
        self._automaton = AhoCorasick(list(self._terms), store_patterns=True) if self._terms else None

    def within(self, text: str) -> set[int]:
        keys = self._automaton.find_matches_as_strings(text, overlapping=True) if self._automaton else ()
        return {index for key in set(keys) for index in self._terms[key]}


@lru_cache(maxsize=8192)
def _index(glossary: Glossary, language: str = "", lemmas: str = "") -> _Index:
    sources = [term.source.strip() for term in glossary.terms]
    return _Index([lemma_text(source, language, lemmas) if lemmas else source.lower() for source in sources])


def term_uses(document: Document, glossary: Glossary, lemmas: str) -> list[TermUse]:
    """By sentence for segmented input, else by document."""
    if not glossary.terms:
        return []
    if document.segments:
        return list(_by_sentence(document, glossary, lemmas))
    output = document.translation.strip().lower()
    return [
        TermUse(term, 0, start, wanted, sum(map(output.count, renderings)))
        for term, start, wanted, renderings in _counted(document.source, document.reference, glossary)
    ]


@lru_cache(maxsize=1024)
def _counted(source: str, reference: str | None, glossary: Glossary) -> list[tuple[Term, int, int, list[str]]]:
    """The terms in the source. Where there is a reference, it must use one of their renderings."""
    source, reference = source.lower(), None if reference is None else reference.strip().lower()
    counted = []
    for index in sorted(_index(glossary).within(source)):
        term = glossary.terms[index]
        key, renderings = term.source.strip().lower(), [text.strip().lower() for text in term.approved]
        if renderings and (reference is None or any(text in reference for text in renderings)):
            counted.append((term, source.index(key), source.count(key), renderings))
    return counted


@lru_cache(maxsize=8192)
def _in_sentence(source: str, glossary: Glossary, language: str, lemmas: str) -> list[Term]:
    found = _index(glossary).within(source.lower())
    found |= _index(glossary, language, lemmas).within(lemma_text(source, language, lemmas))
    return [glossary.terms[index] for index in sorted(found) if glossary.terms[index].approved]


def _by_sentence(document: Document, glossary: Glossary, lemmas: str) -> Iterator[TermUse]:
    language = document.target_lang
    for unit, segment in enumerate(document.segments):
        source, output = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
        for term in _in_sentence(source, glossary, document.source_lang, lemmas):
            used = any(
                text.strip().lower() in output.lower()
                or lemma_text(text, language, lemmas) in lemma_text(output, language, lemmas)
                for text in term.approved
            )
            yield TermUse(term, unit, segment.source[0], 1, used)
