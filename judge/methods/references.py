"""The part of a document's reference that goes with a stretch of its source."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property

from judge.documents import Document, Link, Span
from judge.windows.alignment import align
from judge.windows.anchors import sides


class References:
    def __init__(self, document: Document, lemmatizer: str) -> None:
        self._document = document
        self._lemmatizer = lemmatizer

    def of(self, source: Span) -> str:
        """The whole sentences or segments that render any of it. Empty if there is no reference."""
        reference = self._document.reference or ""
        start, end = source
        if (start, end) == (0, len(self._document.source)) or not reference:
            return reference
        first = bisect_right(self._links, start, key=lambda link: link.source[1])
        stop = bisect_left(self._links, end, key=lambda link: link.source[0])
        return reference[self._links[first].target[0] : self._links[stop - 1].target[1]] if first < stop else ""

    @cached_property
    def _links(self) -> list[Link]:
        document = self._document
        reference = document.reference or ""
        lines = reference.split("\n")
        if len(lines) != len(document.segments):
            return align(*sides(replace(document, translation=reference, segments=()), self._lemmatizer))
        links = []
        start = 0
        for segment, line in zip(document.segments, lines, strict=True):
            links.append(Link(segment.source, (start, start + len(line))))
            start += len(line) + 1
        return links
