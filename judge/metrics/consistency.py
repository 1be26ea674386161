"""WMT25's term consistency (algorithm 3): is each term always rendered like its pseudo-reference?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import fmean

from judge.documents import Document, Link, Span, Term
from judge.metrics.accuracy import lemma_text
from judge.windows.alignment import align
from judge.windows.anchors import sides
from judge.windows.substrings import SearchableText
from judge.windows.term_matching import find_terms, starting_in
from judge.windows.words import squeeze

PSEUDO_REFERENCES = ("frequent", "first", "dictionary")
UNKNOWN = "(another wording)"
"""The glossary-only aligner's candidate where it finds no rendering. All such wordings count as one."""

# White space that holds a blank line, between two texts. It never backtracks, however long it is.
_PARAGRAPH_BREAK = re.compile(r"\S[^\S\n]*+\n[^\S\n]*+\n\s*+(?=\S)")
_CACHED_RENDERINGS = 2**17
"""More than a large term base has."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A segment or paragraph that holds terms. `start` is its offset in the source."""

    document: Document
    start: int
    source: str
    target: str
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    """How a term was rendered in one passage. Candidates with the same `key` are the same wording."""

    passage: Passage
    term: Term
    text: str
    key: str


def passages(document: Document, lemmas: str) -> list[Passage]:
    """The document's segments or paragraphs that hold terms."""
    occurrences = find_terms(document.source, document.glossary, document.source_lang, lemmas)
    if not occurrences:
        return []
    found = []
    for link in paragraph_links(document, lemmas):
        terms: dict[str, Term] = {}
        for occurrence in starting_in(occurrences, link.source):
            for term in occurrence.terms:
                terms[term.source] = term
        if terms:
            source = document.source[slice(*link.source)].strip()
            target = document.translation[slice(*link.target)].strip()
            found.append(Passage(document, link.source[0], source, target, tuple(terms.values())))
    return found


def paragraph_links(document: Document, lemmas: str) -> list[Link]:
    """Segments, or paragraphs: by position if both sides have as many, else by alignment."""
    if document.segments:
        return [Link(segment.source, segment.target) for segment in document.segments]
    sources = _paragraphs(document.source)
    targets = _paragraphs(document.translation)
    if len(sources) == len(targets):
        return list(map(Link, sources, targets))
    return _joined_into_paragraphs(align(*sides(document, lemmas)), sources)


def _paragraphs(text: str) -> list[Span]:
    breaks = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
    return list(pairwise([0, *breaks, len(text)]))


def _joined_into_paragraphs(links: Iterable[Link], source_paragraphs: Iterable[Span]) -> list[Link]:
    paragraph_ends = {end for _, end in source_paragraphs}
    joined: list[Link] = []
    for link in links:
        has_source = link.source[0] < link.source[1]
        if not joined or (has_source and joined[-1].source[1] in paragraph_ends):
            joined.append(link)
        else:
            so_far = joined[-1]
            joined[-1] = Link((so_far.source[0], link.source[1]), (so_far.target[0], link.target[1]))
    return joined


@lru_cache(_CACHED_RENDERINGS)
def wording(text: str, language: str, lemmas: str) -> str:
    """The key of a rendering. Case, spacing and inflection make no other wording."""
    return squeeze(lemma_text(text, language, lemmas))


_squeezed_rendering = lru_cache(_CACHED_RENDERINGS)(squeeze)


class _PassageSearch:
    """Looks for glossary renderings in one translation. Its lemmas are slow to make, and often not needed."""

    def __init__(self, translation: str, language: str, lemmas: str) -> None:
        self._translation = translation
        self._language = language
        self._lemmas = lemmas
        self._as_written = SearchableText(squeeze(translation))

    @cached_property
    def _as_lemmas(self) -> SearchableText:
        return SearchableText(squeeze(lemma_text(self._translation, self._language, self._lemmas)))

    def longest_rendering(self, term: Term) -> str | None:
        renderings = sorted(term.approved + term.forbidden + term.deprecated, key=len, reverse=True)
        for rendering in renderings:
            if rendering and _squeezed_rendering(rendering) in self._as_written:
                return rendering
        for rendering in renderings:
            if rendering and wording(rendering, self._language, self._lemmas) in self._as_lemmas:
                return rendering
        return None


def by_glossary(passage: Passage, lemmas: str) -> list[Candidate]:
    """The longest of each term's renderings that the translation has."""
    language = passage.document.target_lang
    finder = _PassageSearch(passage.target, language, lemmas)
    candidates = []
    for term in passage.terms:
        if rendering := finder.longest_rendering(term):
            candidates.append(Candidate(passage, term, rendering, wording(rendering, language, lemmas)))
        else:
            candidates.append(Candidate(passage, term, UNKNOWN, UNKNOWN))
    return candidates


def consistency(candidates: Sequence[Candidate], lemmas: str) -> dict[str, float | None]:
    """For each pseudo-reference: the mean over terms of the share of candidates that match it."""
    shares: dict[str, list[float]] = {name: [] for name in PSEUDO_REFERENCES}
    for group in _by_term(candidates):
        keys = Counter(candidate.key for candidate in group)
        approved = sum(_is_approved(candidate, lemmas) for candidate in group)
        shares["frequent"].append(max(keys.values()) / len(group))
        shares["first"].append(keys[group[0].key] / len(group))
        shares["dictionary"].append(approved / len(group))
    return {name: fmean(values) if values else None for name, values in shares.items()}


def deviations(candidates: Sequence[Candidate]) -> list[tuple[Candidate, str]]:
    """Each candidate that differs from its term's most frequent wording, with that wording."""
    found = []
    for group in _by_term(candidates):
        keys = Counter(candidate.key for candidate in group)
        usual = max(group, key=lambda candidate: keys[candidate.key])
        found += [(candidate, usual.text) for candidate in group if candidate.key != usual.key]
    return found


def _by_term(candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    groups = defaultdict(list)
    for candidate in candidates:
        groups[candidate.term.source.lower()].append(candidate)
    return list(groups.values())


def _is_approved(candidate: Candidate, lemmas: str) -> bool:
    language = candidate.passage.document.target_lang
    return any(candidate.key == wording(rendering, language, lemmas) for rendering in candidate.term.approved)
