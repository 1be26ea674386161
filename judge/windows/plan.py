"""Lay windows over a document."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from judge.documents import Document, Link, Span, Term, Window
from judge.problems import InputError
from judge.settings import Settings
from judge.windows.alignment import align
from judge.windows.anchors import Side, sides
from judge.windows.sentences import group
from judge.windows.term_matching import Occurrence, find_terms, starting_in
from judge.windows.words import size

MAX_PROSE = 5_000_000
"""Characters on either side of a document that is not segmented."""

_SENTENCE_ROOM = 700
_MIN_GAP, _MIN_LINE_GAP = 40, 120
_PAUSE = re.compile(r"[,;:，；：、.。]\s+|[，；：、。]")


@dataclass(frozen=True, slots=True)
class Plan:
    """A document with its windows, its aligned stretches and the terms in its source."""

    document: Document
    windows: tuple[Window, ...]
    links: tuple[Link, ...]
    occurrences: tuple[Occurrence, ...]


def plan(document: Document, settings: Settings) -> Plan:
    """Windows cover the translation exactly once, and with the gap windows the source too."""
    occurrences = find_terms(document.source, document.glossary, document.source_lang, settings.lemmatizer)
    if document.segments:
        links = [Link(segment.source, segment.target) for segment in document.segments]
        spans = _over_segments(document, settings)
    else:
        if max(len(document.source), len(document.translation)) > MAX_PROSE:
            raise InputError(f"{document.id}: longer than the limit of {MAX_PROSE:,} characters. Split it.")
        source, target = sides(document, settings.lemmatizer)
        links = align(source, target)
        spans = _over_prose(document, source, target, links, occurrences, settings)
    if not spans:
        spans = [(Link((0, len(document.source)), (0, len(document.translation))), False)]
    # A side that is only white space has no sentences, and goes to the last window.
    last, gap = spans[-1]
    if not document.translation.strip():
        last = Link(last.source, (0, len(document.translation)))
    if not document.source.strip():
        last = Link((0, len(document.source)), last.target)
    spans[-1] = (last, gap)

    shown = occurrences if settings.terms else ()
    everything = _distinct(shown) if settings.document_terms else None
    windows = (
        Window(index, link.target, link.source, everything or _distinct(starting_in(shown, link.source)), gap)
        for index, (link, gap) in enumerate(spans)
    )
    return Plan(document, tuple(windows), tuple(links), shown)


def _distinct(occurrences: Sequence[Occurrence]) -> tuple[Term, ...]:
    return tuple({id(term): term for occurrence in occurrences for term in occurrence.terms}.values())


def _batches(spans: Sequence[Span], window: int) -> Iterator[range]:
    """Runs of at most `window` spans, closed early when they grow too long."""
    first, room = 0, _SENTENCE_ROOM * max(window, 3)
    for index, (_, end) in enumerate(spans):
        if index - first == window or (index > first and end - spans[first][0] > room):
            yield range(first, index)
            first = index
    if spans:
        yield range(first, len(spans))


def _over_segments(document: Document, settings: Settings) -> list[tuple[Link, bool]]:
    starts: list[tuple[int, int, bool]] = []
    for gap, run in groupby(document.segments, lambda each: settings.gaps and each.target[0] == each.target[1]):
        segments = list(run)
        for batch in _batches([segment.source if gap else segment.target for segment in segments], settings.window):
            starts.append((segments[batch[0]].source[0], segments[batch[0]].target[0], gap))
    starts[0] = (0, 0, starts[0][2])
    starts.append((len(document.source), len(document.translation), False))
    return [(Link((a, c), (b, d)), gap) for (a, b, gap), (c, d, _) in pairwise(starts)]


def _over_prose(
    document: Document, source: Side, target: Side, links: list[Link], terms: Sequence[Occurrence], settings: Settings
) -> list[tuple[Link, bool]]:
    if not links or not (target.pieces or settings.gaps):
        return []
    spans: list[tuple[Link, bool]] = []
    # A gap ends the window before it, so that each window has one unbroken source range.
    for gap, run in groupby(links, lambda link: _is_gap(document, link, source)):
        stretch = list(run)
        if gap:
            sentences = _sentences(source, stretch[0].source)
            for batch in _batches(sentences, settings.window):
                spans.append((Link((sentences[batch[0]][0], sentences[batch[-1]][1]), stretch[0].target), True))
        elif settings.gaps:
            spans += _over_stretch(document, stretch, target, terms, settings.window)
    if settings.gaps:
        return spans
    covered = [link for link in links if not _is_gap(document, link, source)]
    return _over_stretch(document, covered, target, terms, settings.window)


def _over_stretch(
    document: Document, links: list[Link], target: Side, terms: Sequence[Occurrence], window: int
) -> list[tuple[Link, bool]]:
    sentences = _sentences(target, (links[0].target[0], links[-1].target[1]))
    edges = [*(sentences[batch[0]][0] for batch in _batches(sentences, window)), sentences[-1][1]]
    cuts = [links[0].source[0]]
    for edge in edges[1:-1]:
        link = links[bisect_right(links, edge, key=lambda link: link.target[1])]
        cuts.append(max(cuts[-1], _source_edge(document.source, link, edge, terms)))
    cuts.append(links[-1].source[1])
    return [(Link(*spans), False) for spans in zip(pairwise(cuts), pairwise(edges), strict=True)]


def _sentences(side: Side, span: Span) -> list[Span]:
    first, last = (bisect_left(side.pieces, edge, key=lambda piece: piece.start) for edge in span)
    return group(list(side.pieces[first:last]))


def _is_gap(document: Document, link: Link, source: Side) -> bool:
    """A false gap costs a call and tempts a false error, so a lone heading or short line makes none."""
    if link.target[0] < link.target[1]:
        return False
    if not document.translation.strip():
        return True
    text = document.source[slice(*link.source)].strip()
    last = source.pieces[bisect_left(source.pieces, link.source[1], key=lambda piece: piece.end)]
    lone_line = "\n" not in text and (text.startswith("#") or not last.ends_sentence)
    return size(text, document.source_lang) >= (_MIN_LINE_GAP if lone_line else _MIN_GAP)


def _source_edge(source: str, link: Link, edge: int, terms: Sequence[Occurrence]) -> int:
    """Where to part a link's source when its translation runs over the edge of a window."""
    (start, end), (first, last) = link.source, link.target
    if edge <= first:
        return start
    guess = start + round((end - start) * (edge - first) / (last - first))
    pauses = [pause.end() for pause in _PAUSE.finditer(source, start, end) if pause.end() < end]
    near = [pause for pause in pauses if abs(pause - guess) <= (end - start) / 4]
    cut = min(near, key=lambda pause: abs(pause - guess)) if near else source.rfind(" ", start, guess) + 1 or guess
    for occurrence in reversed(starting_in(terms, (start, cut))):
        if occurrence.span[1] > cut:
            cut = occurrence.span[0]
    return cut
