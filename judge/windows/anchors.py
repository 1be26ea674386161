"""What a piece of source shares with its translation: numbers, names, punctuation, glossary pairs and markup."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from judge.documents import Document, Glossary
from judge.windows.lemmas import CACHED_WORDS
from judge.windows.sentences import Piece, parts_of
from judge.windows.structure import Structure, structures
from judge.windows.term_matching import Occurrence, find_terms, starting_in
from judge.windows.words import fold, is_measured, running_size, squeeze, without_spaces

# Digits with their separators, or single digits with spaces between them as text from a PDF has.
_NUMBER = re.compile(r"[0-9](?:(?: [0-9](?![0-9.,]))+|[0-9]*(?:[.,][0-9]+)*)")
_DROP_SEPARATORS = str.maketrans("", "", " .,")
# Related languages share the first letters of many words.
_WORD_START = re.compile(r"([a-zà-öø-ÿа-я]{2,5})[a-zà-öø-ÿа-я]*")
_MARKS = '?!:%(#*•"'
# Translating comments and strings leaves these as they are.
_CODE_PUNCTUATION = re.compile(r"[\[\]{}=<>]")
# In a language whose usual length is unknown, the document has some say in the ratio of sizes, but not enough to
# hide that it was cut off.
_MIN_SIZE_RATIO = 0.75
_MAX_SIZE_RATIO = 1.3
# Systems share their sources. This many hold a large test set.
_CACHED_SOURCES = 256

AnchorKind = Literal["mark", "number", "term", "word", "markup", "block"]


class Anchor(NamedTuple):
    """Something that a piece and its translation may both have."""

    kind: AnchorKind
    text: str


_MARK_ANCHORS = {mark: Anchor("mark", mark) for mark in _MARKS}


@dataclass(frozen=True, slots=True)
class Side:
    """One text's pieces, with each piece's size and anchors."""

    structure: Structure
    pieces: Sequence[Piece]
    sizes: NDArray[np.float64]
    line_ends: NDArray[np.bool_]
    anchors_of: Callable[[Piece], frozenset[Anchor]]
    """Works them out when first asked, as many pieces are aligned without them."""

    @property
    def anchors(self) -> list[frozenset[Anchor]]:
        return list(map(self.anchors_of, self.pieces))

    def count_anchors(self) -> Counter[Anchor]:
        """How many pieces have each anchor."""
        return Counter(chain.from_iterable(self.anchors))

    def headings(self) -> NDArray[np.bool_]:
        """Which pieces end a heading of Markdown."""
        if not self.structure.blocks:
            return np.zeros(len(self), dtype=bool)
        blocks = (self.structure.blocks_in((piece.start, piece.end)) for piece in self.pieces)
        return np.array([any(block.kind == "heading" for block in own) for own in blocks], dtype=bool)

    def pick(self, indexes: Sequence[int]) -> "Side":
        chosen = list(indexes)
        chosen_pieces = [self.pieces[index] for index in chosen]
        return replace(self, pieces=chosen_pieces, sizes=self.sizes[chosen], line_ends=self.line_ends[chosen])

    def cut(self, counts: Mapping[int, int]) -> "Side":
        """With the pieces at these indexes cut into about so many parts."""
        parts: list[Piece] = []
        sizes: list[float] = []
        for index, piece in enumerate(self.pieces):
            own = parts_of(self.structure.words, piece, counts[index]) if index in counts else [piece]
            parts += own
            sizes += (self.sizes[index] * (part.end - part.start) / (piece.end - piece.start) for part in own)
        return replace(self, pieces=parts, sizes=np.array(sizes), line_ends=_line_ends(parts))

    def __len__(self) -> int:
        return len(self.pieces)


class _RenderingFinder:
    """Finds the anchors of a source's terms in a translation, by their approved renderings."""

    def __init__(self, anchors_by_rendering: dict[str, set[Anchor]]) -> None:
        renderings = list(anchors_by_rendering)
        self._anchors = list(anchors_by_rendering.values())
        self._automaton = AhoCorasick(renderings, store_patterns=False) if renderings else None

    def anchors_in(self, folded: str) -> set[Anchor]:
        found: set[Anchor] = set()
        if self._automaton is not None:
            for rendering, _, _ in self._automaton.find_matches_as_indexes(without_spaces(folded), overlapping=True):
                found |= self._anchors[rendering]
        return found


@dataclass(frozen=True, slots=True)
class _AnchoredSource:
    """A source's side, and what to look for in its translations."""

    side: Side
    word_starts: frozenset[str]
    renderings: _RenderingFinder


def sides(document: Document, lemmas: str) -> tuple[Side, Side]:
    """The source and the translation, ready to be aligned. `lemmas` names the lemmatizer."""
    source_structure, target_structure = structures(document)
    source = _anchored_source(source_structure, document.source_lang, document.glossary, lemmas)
    target = _target_side(target_structure, document.target_lang, source)
    ratio_is_known = is_measured(document.source_lang) and is_measured(document.target_lang)
    if target.pieces and not ratio_is_known:
        ratio = source.side.sizes.sum() / max(1, target.sizes.sum())
        target = replace(target, sizes=target.sizes * np.clip(ratio, _MIN_SIZE_RATIO, _MAX_SIZE_RATIO))
    return source.side, target


@lru_cache(maxsize=_CACHED_SOURCES)
def _anchored_source(structure: Structure, language: str, glossary: Glossary, lemmas: str) -> _AnchoredSource:
    occurrences = find_terms(structure.words, glossary, language, lemmas)

    @cache
    def anchors_of(piece: Piece) -> frozenset[Anchor]:
        folded = fold(structure.words[piece.start : piece.end])
        anchors = _marks_and_numbers(folded)
        anchors.update(map(_word_anchor, _WORD_START.findall(folded)), _markup_anchors(structure, piece))
        for occurrence in starting_in(occurrences, (piece.start, piece.end)):
            anchors.update(Anchor("term", first) for first in _squeezed_renderings(occurrence)[:1])
        return frozenset(anchors)

    anchors_by_rendering: dict[str, set[Anchor]] = {}
    for renderings in map(_squeezed_renderings, occurrences):
        for rendering in renderings:
            anchors_by_rendering.setdefault(rendering, set()).add(Anchor("term", renderings[0]))
    word_starts = frozenset(_WORD_START.findall(fold(structure.words)))
    return _AnchoredSource(_side(structure, language, anchors_of), word_starts, _RenderingFinder(anchors_by_rendering))


def _target_side(structure: Structure, language: str, source: _AnchoredSource) -> Side:
    @cache
    def anchors_of(piece: Piece) -> frozenset[Anchor]:
        folded = fold(structure.words[piece.start : piece.end])
        shared_starts = source.word_starts.intersection(_WORD_START.findall(folded))
        anchors = _marks_and_numbers(folded) | source.renderings.anchors_in(folded)
        anchors.update(map(_word_anchor, shared_starts), _markup_anchors(structure, piece))
        return frozenset(anchors)

    return _side(structure, language, anchors_of)


def _markup_anchors(structure: Structure, piece: Piece) -> Iterator[Anchor]:
    if not structure.marks and not structure.blocks:
        return
    if structure.words.find("**", piece.start, piece.end) >= 0:
        yield Anchor("markup", "**")
    for block in structure.blocks_in((piece.start, piece.end)):
        if block.kind != "paragraph":
            yield Anchor("block", f"{block.kind} {block.size}")
    for block in structure.blocks_over((piece.start, piece.start + 1)):
        if block.kind == "row":
            # A cell's column and number of words, which agree about as often as the starts of words do.
            column = structure.words.count("|", block.start, piece.start)
            yield Anchor("word", f"{column} {len(structure.words[piece.start : piece.end].replace('|', ' ').split())}")
    for mark in structure.marks_in((piece.start, piece.end)):
        if mark.kind == "block":
            yield Anchor("markup", "".join(_CODE_PUNCTUATION.findall(structure.text, *mark.span)))
        elif mark.kind in ("inline", "address", "tag", "label"):
            yield Anchor("markup", mark.value)


def _squeezed_renderings(occurrence: Occurrence) -> list[str]:
    """Without those of one character, which would be found everywhere."""
    return [rendering for rendering in map(squeeze, occurrence.term.approved) if len(rendering) > 1]


def _marks_and_numbers(folded: str) -> set[Anchor]:
    anchors = {anchor for mark, anchor in _MARK_ANCHORS.items() if mark in folded}
    anchors.update(map(_number_anchor, _NUMBER.findall(folded)))
    return anchors


@lru_cache(maxsize=CACHED_WORDS)
def _number_anchor(number: str) -> Anchor:
    """A number's significant digits alone, so that "1.5 billion", "1,5 Mrd." and "15億" agree."""
    return Anchor("number", number.translate(_DROP_SEPARATORS).strip("0"))


@lru_cache(maxsize=CACHED_WORDS)
def _word_anchor(word_start: str) -> Anchor:
    return Anchor("word", word_start)


def _side(structure: Structure, language: str, anchors_of: Callable[[Piece], frozenset[Anchor]]) -> Side:
    parts = structure.pieces(language)
    edges = [0, *(piece.end for piece in parts)]
    sizes = np.diff(running_size(structure.words, language)[edges])
    return Side(structure, parts, sizes, _line_ends(parts), anchors_of)


def _line_ends(parts: Sequence[Piece]) -> NDArray[np.bool_]:
    return np.array([piece.ends_line for piece in parts], dtype=bool)
