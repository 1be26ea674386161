"""A document's segments or paragraphs, each with its translation and its terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from judge.documents import Document, Link, Span, Term
from judge.windows.alignment import align
from judge.windows.term_matching import starting_in, terms_of

# White space that holds a blank line, between two texts. It never backtracks, however long it is.
_PARAGRAPH_BREAK = re.compile(r"\S[^\S\n]*+\n[^\S\n]*+\n\s*+(?=\S)")


@dataclass(frozen=True, slots=True)
class TermPassage:
    """A segment or paragraph that holds terms. `start` is its offset in the source."""

    document: Document
    start: int
    source: str
    target: str
    terms: tuple[Term, ...]


def term_passages(document: Document, lemmas: str) -> list[TermPassage]:
    """The document's segments or paragraphs that hold terms."""
    occurrences = terms_of(document, lemmas)
    if not occurrences:
        return []
    found = []
    for link in paragraph_links(document, lemmas):
        terms = {each.term.source: each.term for each in starting_in(occurrences, link.source)}
        if terms:
            source, target = map(str.strip, document.texts_of(link))
            found.append(TermPassage(document, link.source[0], source, target, tuple(terms.values())))
    return found


def paragraph_links(document: Document, lemmas: str) -> list[Link]:
    """Segments, or paragraphs: by position if both sides have as many, else by alignment."""
    if document.segments:
        return [Link(segment.source, segment.target) for segment in document.segments]
    sources = _paragraphs(document.source)
    targets = _paragraphs(document.translation)
    if len(sources) == len(targets):
        return list(map(Link, sources, targets))
    return _joined_into_paragraphs(align(document, lemmas).links, sources)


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
