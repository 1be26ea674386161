"""Where the windows of a document start and end, in the translation and in the source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from judge import languages
from judge.documents import Document, Link, Segment, Span
from judge.passages import SEMICOLONS
from judge.settings import Cuts
from judge.windows.anchors import Side
from judge.windows.sentences import Piece, break_near, ends_with_full_stop, join_pieces, sentences
from judge.windows.term_matching import Occurrence, starting_in
from judge.windows.words import needs_translating, size

# A window closes early once it has this many characters for each sentence that it may hold, so that a run of long
# sentences does not make one huge call. A smaller window than the default may be as long as the default.
_CHARACTERS_PER_SENTENCE = 700
_DEFAULT_WINDOW = 3

# A false gap costs a call and tempts a false error. These are the least sizes of one, in English letters: for
# sentences, and for a lone heading or unfinished line.
_MIN_GAP_SIZE = 40
_MIN_LONE_LINE_GAP_SIZE = 120

_AFTER_A_CHINESE_MARK = re.compile("[。！？；]")


@dataclass(frozen=True, slots=True)
class Extent:
    """The text of one window."""

    source: Span
    target: Span
    gap: bool = False


@dataclass(frozen=True, slots=True)
class _WindowStart:
    source: int
    target: int
    gap: bool = False


def segment_extents(document: Document, window: int, gaps: bool) -> list[Extent]:
    """Windows of as many whole segments as have `window` sentences.

    With `gaps`, segments that have no translation get windows of their own.
    """

    def is_gap(segment: Segment) -> bool:
        start, end = segment.target
        return gaps and start == end

    starts = []
    for gap, run in groupby(document.segments, is_gap):
        segments = list(run)
        spans = [segment.source if gap else segment.target for segment in segments]
        # One sentence a window is one segment a window, whatever it holds.
        counts = [sentences_in(document, segment, gap) for segment in segments] if window > 1 else None
        for first in _window_firsts(spans, window, counts):
            source_start, _ = segments[first].source
            target_start, _ = segments[first].target
            starts.append(_WindowStart(source_start, target_start, gap))
    starts[0] = _WindowStart(0, 0, starts[0].gap)
    starts.append(_WindowStart(len(document.source), len(document.translation)))
    return _extents_between(starts)


def sentences_in(document: Document, segment: Segment, gap: bool) -> int:
    """Of its translation, or in a gap of its source. A segment counts as one at least."""
    source, translation = document.texts_of(segment)
    found = sentences(source, document.source_lang) if gap else sentences(translation, document.target_lang)
    return max(1, len(found))


@dataclass(frozen=True, slots=True)
class AlignedProse:
    """A document without segments, with its pieces, the links between them and the terms in its source."""

    document: Document
    source: Side
    target: Side
    links: Sequence[Link]
    occurrences: Sequence[Occurrence]
    cuts: Cuts = "sentences"

    def extents(self, window: int, gaps: bool) -> list[Extent]:
        """Windows of whole target sentences. With `gaps`, source that has no translation gets windows of its own."""
        if not gaps:
            if not self.target.pieces:
                return []
            translated = [link for link in self.links if not self._is_gap(link)]
            return self._translated_extents(translated, window)
        extents = []
        # A gap ends the window before it, so that each window has one unbroken source range.
        for gap, run in groupby(self.links, self._is_gap):
            links = list(run)
            extents += self._gap_extents(links[0], window) if gap else self._translated_extents(links, window)
        return extents

    def _is_gap(self, link: Link) -> bool:
        source_start, source_end = link.source
        target_start, target_end = link.target
        if target_start < target_end:
            return False
        if not self.document.translation.strip():
            return True
        structure = self.source.structure
        whole = [
            block.kind
            for block in structure.blocks_in(link.source)
            if block.start >= source_start and needs_translating(structure.words[block.start : block.end])
        ]
        # A translator may merge a short paragraph into its neighbour, but no heading, row or item.
        if set(whole) - {"paragraph"}:
            return True
        text = structure.words[source_start:source_end].strip()
        last_piece = self.source.pieces[bisect_left(self.source.pieces, source_end, key=lambda piece: piece.end)]
        is_lone_line = not whole and "\n" not in text and (text.startswith("#") or not last_piece.ends_sentence)
        least_size = _MIN_LONE_LINE_GAP_SIZE if is_lone_line else _MIN_GAP_SIZE
        return size(text, self.document.source_lang) >= least_size

    def _gap_extents(self, link: Link, window: int) -> list[Extent]:
        edges = _window_edges(self.source, link.source, window)
        return [Extent(source_span, link.target, gap=True) for source_span in pairwise(edges)]

    def _translated_extents(self, links: Sequence[Link], window: int) -> list[Extent]:
        source_start, _ = links[0].source
        target_start, _ = links[0].target
        _, source_end = links[-1].source
        _, target_end = links[-1].target
        first_edge, *inner_edges, last_edge = self._target_edges(links, (target_start, target_end), window)
        starts = [_WindowStart(source_start, first_edge)]
        for edge in inner_edges:
            link = links[bisect_right(links, edge, key=_target_end)]
            source_edge = max(starts[-1].source, self._source_edge(link, edge))
            starts.append(_WindowStart(source_edge, edge))
        starts.append(_WindowStart(source_end, last_edge))
        return _extents_between(starts)

    def _target_edges(self, links: Sequence[Link], span: Span, window: int) -> list[int]:
        if self.cuts == "aligned":
            return [*aligned_starts(self.document, links)[::window], span[1]]
        if self.cuts == "wmt25":
            return [*wmt25_starts(self.document, _pieces_in(self.target, span), span)[::window], span[1]]
        return _window_edges(self.target, span, window)

    def _source_edge(self, link: Link, target_edge: int) -> int:
        """Where to cut a link's source when its translation runs over the edge of a window. No term is cut."""
        source_start, source_end = link.source
        target_start, target_end = link.target
        if target_edge <= target_start:
            return source_start
        offset = round((source_end - source_start) * (target_edge - target_start) / (target_end - target_start))
        cut = break_near(self.source.structure.words, link.source, source_start + offset)
        for occurrence in reversed(starting_in(self.occurrences, (source_start, cut))):
            if occurrence.end > cut:
                cut = occurrence.start
        return cut


def _target_end(link: Link) -> int:
    _, end = link.target
    return end


def _pieces_in(side: Side, span: Span) -> Sequence[Piece]:
    first, stop = (bisect_left(side.pieces, offset, key=lambda piece: piece.start) for offset in span)
    return side.pieces[first:stop]


def _window_edges(side: Side, span: Span, window: int) -> list[int]:
    """The offsets at which windows over the sentences in the span start, and then where the last one ends."""
    spans = join_pieces(_pieces_in(side, span))
    edges = []
    for first in _window_firsts(spans, window):
        sentence_start, _ = spans[first]
        edges.append(sentence_start)
    _, last_end = spans[-1]
    return [*edges, last_end]


def max_window_length(window: int) -> int:
    return _CHARACTERS_PER_SENTENCE * max(window, _DEFAULT_WINDOW)


def _window_firsts(spans: Sequence[Span], window: int, counts: Sequence[int] | None = None) -> Iterator[int]:
    """The index of each window's first span. `counts` are the spans' sentences, by default one each.

    A window of several spans has at most `window` sentences, and fewer if they are long.
    """
    max_length = max_window_length(window)
    held = window_start = 0
    for index, (start, end) in enumerate(spans):
        count = counts[index] if counts else 1
        if index == 0 or held + count > window or end - window_start > max_length:
            yield index
            held, window_start = 0, start
        held += count


def _extents_between(starts: Sequence[_WindowStart]) -> list[Extent]:
    return [
        Extent((start.source, following.source), (start.target, following.target), start.gap)
        for start, following in pairwise(starts)
    ]


def wmt25_starts(document: Document, pieces: Sequence[Piece], span: Span) -> list[int]:
    """Where the organisers' script starts the sentences of this stretch of translation, however long they are.

    It cuts Chinese after each of four marks. It cuts English with NLTK's punkt, for which our own full stops stand in.
    """
    start, end = span
    text = document.translation
    if languages.base(document.target_lang) == "zh":
        ends = [mark.end() for mark in _AFTER_A_CHINESE_MARK.finditer(text, start, end)]
    else:
        ends = [piece.end for piece in pieces if ends_with_full_stop(text[piece.start : piece.end])]
    end_of_text = start + len(text[start:end].rstrip())
    return [start, *(offset for offset in ends if offset < end_of_text)]


def aligned_starts(document: Document, links: Sequence[Link]) -> list[int]:
    """Where a sentence starts on both sides at once, so that each window has just its own source.

    Text that only one side has stays with the sentence before it.
    """
    starts = [links[0].target[0]]
    ends_sentence = False
    for link in links:
        source, target = map(str.strip, document.texts_of(link))
        if ends_sentence and source and target:
            starts.append(link.target[0])
        if target:
            ends_sentence = not (source.endswith(SEMICOLONS) or target.endswith(SEMICOLONS))
    return starts
