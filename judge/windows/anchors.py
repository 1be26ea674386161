"""What a piece of source shares with its translation: numbers, names, punctuation and glossary pairs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from judge.documents import Document, Glossary
from judge.windows.sentences import Piece, pieces
from judge.windows.term_matching import find_terms, outermost, starting_in
from judge.windows.words import fold, is_measured, running_size, squeeze

# A number's digits alone, so that "1.5 billion", "1,5 Mrd." and "15億" agree.
_NUMBER = re.compile(r"[0-9](?:(?: [0-9](?![0-9.,]))+|[0-9]*(?:[.,][0-9]+)*)")
# Related languages share the first letters of many words.
_WORD = re.compile(r"([a-zà-öø-ÿа-я]{2,5})[a-zà-öø-ÿа-я]*")
_MARKS = '?!:%(#*•"'
_SEPARATORS = str.maketrans("", "", " .,")


@dataclass(frozen=True, slots=True)
class Side:
    """One text's pieces, with each piece's size and anchors."""

    pieces: Sequence[Piece]
    sizes: NDArray[np.float64]
    line_ends: NDArray[np.bool_]
    anchors_of: Callable[[Piece], frozenset[str]]
    """Works them out when first asked, as many pieces are aligned without them."""

    @property
    def anchors(self) -> list[frozenset[str]]:
        return list(map(self.anchors_of, self.pieces))

    def pick(self, indexes: Sequence[int]) -> "Side":
        chosen = list(indexes)
        return Side([self.pieces[i] for i in chosen], self.sizes[chosen], self.line_ends[chosen], self.anchors_of)

    def __len__(self) -> int:
        return len(self.pieces)


@dataclass(frozen=True, slots=True)
class _Source:
    side: Side
    words: frozenset[str]
    renderings: AhoCorasick | None
    terms: list[set[str]]


def sides(document: Document, lemmas: str) -> tuple[Side, Side]:
    """Anchors are named by a first character for their kind: `n`umber, `t`erm, `m`ark or `w`ord."""
    source = _source(document.source, document.source_lang, document.glossary, lemmas)
    text, parts = document.translation, pieces(document.translation, document.target_lang)

    @cache
    def anchors_of(piece: Piece) -> frozenset[str]:
        folded = fold(text[piece.start : piece.end])
        found = _plain(folded)
        if source.words:
            found.update(["w" + word for word in source.words.intersection(_WORD.findall(folded))])
        if source.renderings:
            squeezed = "".join(folded.replace("-", " ").split())
            for index, _, _ in source.renderings.find_matches_as_indexes(squeezed, overlapping=True):
                found |= source.terms[index]
        return frozenset(found)

    target = _side(text, document.target_lang, parts, anchors_of)
    if parts and not (is_measured(document.source_lang) and is_measured(document.target_lang)):
        # The document has some say in the ratio, but not enough to hide that it was cut off.
        ratio = np.clip(source.side.sizes.sum() / max(1, target.sizes.sum()), 0.75, 1.3)
        target = replace(target, sizes=target.sizes * ratio)
    return source.side, target


@lru_cache(maxsize=256)
def _source(text: str, language: str, glossary: Glossary, lemmas: str) -> _Source:
    parts = pieces(text, language)
    occurrences = outermost(find_terms(text, glossary, language, lemmas))
    anchors, words = {}, set()
    renderings: dict[str, set[str]] = {}
    for piece in parts:
        folded = fold(text[piece.start : piece.end])
        own = _WORD.findall(folded)
        words.update(own)
        found = _plain(folded) | {"w" + word for word in own}
        for occurrence in starting_in(occurrences, (piece.start, piece.end)):
            approved = [key for term in occurrence.terms for name in term.approved if len(key := squeeze(name)) > 1]
            for key in approved:
                found.add("t" + approved[0])
                renderings.setdefault(key, set()).add("t" + approved[0])
        anchors[piece] = frozenset(found)
    automaton = AhoCorasick(list(renderings), store_patterns=False) if renderings else None
    return _Source(
        _side(text, language, parts, anchors.__getitem__), frozenset(words), automaton, list(renderings.values())
    )


def _plain(folded: str) -> set[str]:
    found = {"m" + mark for mark in _MARKS if mark in folded}
    found.update(["n" + number.translate(_SEPARATORS).strip("0") for number in _NUMBER.findall(folded)])
    return found


def _side(text: str, language: str, parts: list[Piece], anchors_of: Callable[[Piece], frozenset[str]]) -> Side:
    edges = running_size(text, language)[[0, *(piece.end for piece in parts)]]
    return Side(parts, np.diff(edges), np.array([piece.ends_line for piece in parts], dtype=bool), anchors_of)
