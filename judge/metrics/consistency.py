"""WMT25's term consistency (algorithm 3): is each term always rendered like its pseudo-reference?"""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from judge.documents import Document, Link, Span, Term
from judge.metrics.accuracy import lemma_text
from judge.windows.alignment import align
from judge.windows.anchors import sides
from judge.windows.term_matching import find_terms, starting_in
from judge.windows.words import squeeze

PSEUDO_REFERENCES = ("frequent", "first", "dictionary")
UNKNOWN = "(another wording)"
"""The glossary-only aligner's candidate where it finds no rendering. All such wordings count as one."""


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


def _paragraphs(text: str) -> list[Span]:
    return list(pairwise([0, *(found.end() for found in re.finditer(r"\S\s*?\n\s*?\n\s*+(?=\S)", text)), len(text)]))


def paragraph_links(document: Document, lemmas: str) -> list[Link]:
    """Segments, or paragraphs: by position if both sides have as many, else by alignment."""
    if document.segments:
        return [Link(segment.source, segment.target) for segment in document.segments]
    sources, targets = _paragraphs(document.source), _paragraphs(document.translation)
    if len(sources) == len(targets):
        return list(map(Link, sources, targets))
    ends, merged = {end for _, end in sources}, list[Link]()
    for link in align(*sides(document, lemmas)):
        if merged and (merged[-1].source[1] not in ends or link.source[0] == link.source[1]):
            merged[-1] = Link((merged[-1].source[0], link.source[1]), (merged[-1].target[0], link.target[1]))
        else:
            merged.append(link)
    return merged


def passages(document: Document, lemmas: str) -> list[Passage]:
    occurrences = find_terms(document.source, document.glossary, document.source_lang, lemmas)
    found = []
    for link in paragraph_links(document, lemmas) if occurrences else ():
        terms = {term.source: term for each in starting_in(occurrences, link.source) for term in each.terms}
        if terms:
            texts = document.source[slice(*link.source)].strip(), document.translation[slice(*link.target)].strip()
            found.append(Passage(document, link.source[0], *texts, tuple(terms.values())))
    return found


@lru_cache(maxsize=2**17)
def wording(text: str, language: str, lemmas: str) -> str:
    """Case, spacing and inflection make no other wording."""
    return squeeze(lemma_text(text, language, lemmas))


_squeezed = lru_cache(maxsize=2**16)(squeeze)


def by_glossary(passage: Passage, lemmas: str) -> list[Candidate]:
    """The longest of each term's renderings that the translation has."""
    language, target = passage.document.target_lang, squeeze(passage.target)
    found = []
    for term in passage.terms:
        known = sorted(term.approved + term.forbidden + term.deprecated, key=len, reverse=True)
        text = next((each for each in known if _squeezed(each) in target), None) or next(
            (each for each in known if wording(each, language, lemmas) in wording(passage.target, language, lemmas)),
            None,
        )
        found.append(Candidate(passage, term, text or UNKNOWN, wording(text, language, lemmas) if text else UNKNOWN))
    return found


def _by_term(candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.term.source.lower(), []).append(candidate)
    return list(groups.values())


def _most_frequent(group: Sequence[Candidate]) -> str:
    return Counter(candidate.key for candidate in group).most_common(1)[0][0]


def consistency(candidates: Sequence[Candidate], lemmas: str) -> dict[str, float | None]:
    """For each pseudo-reference: the mean over terms of the share of candidates that match it."""
    shares: dict[str, list[float]] = {name: [] for name in PSEUDO_REFERENCES}
    for group in _by_term(candidates):
        language, frequent = group[0].passage.document.target_lang, _most_frequent(group)
        approved = sum(any(c.key == wording(text, language, lemmas) for text in c.term.approved) for c in group)
        shares["frequent"].append(sum(candidate.key == frequent for candidate in group) / len(group))
        shares["first"].append(sum(candidate.key == group[0].key for candidate in group) / len(group))
        shares["dictionary"].append(approved / len(group))
    return {name: statistics.fmean(values) if values else None for name, values in shares.items()}


def deviations(candidates: Sequence[Candidate]) -> list[tuple[Candidate, str]]:
    """Each candidate that differs from its term's most frequent wording, with that wording."""
    found = []
    for group in _by_term(candidates):
        frequent = _most_frequent(group)
        usual = next(candidate.text for candidate in group if candidate.key == frequent)
        found += [(candidate, usual) for candidate in group if candidate.key != frequent]
    return found
