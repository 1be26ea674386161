"""Which part of a long document, and of its reference, a window's prompt shows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from judge.documents import Document, Link, Span, Window
from judge.providers.tokens import estimate_tokens
from judge.windows.alignment import align

_MARGIN = 1 / 8
"""The share of an excerpt, at each end, that only gives context to the windows between."""


class Excerpts:
    """Windows share fixed blocks of the document, so that their prompts share a prefix."""

    def __init__(self, document: Document, windows: Sequence[Window]) -> None:
        self._document = document
        self._windows = windows
        self.whole = Link((0, len(document.source)), (0, len(document.translation)))
        self.whole_tokens = self.tokens(self.whole)
        self._by_context: dict[int, list[Link]] = {}

    def around(self, window: Window, context: int) -> Link:
        """At most `context` tokens of source and translation, but always the window itself."""
        if self.whole_tokens <= context:
            return self.whole
        if context not in self._by_context:
            self._by_context[context] = self._for_each_window(context)
        return self._by_context[context][window.index]

    def tokens(self, part: Link | Window) -> int:
        return estimate_tokens("".join(self._document.texts_of(part)))

    def _for_each_window(self, context: int) -> list[Link]:
        edges = list(accumulate(map(self.tokens, self._windows), initial=0))
        excerpts: list[Link] = []
        while len(excerpts) < len(self._windows):
            # As many windows as fit, and at least one, then as many on each side as half of the rest holds.
            start = len(excerpts)
            stop = max(start + 1, bisect_right(edges, edges[start] + context * (1 - 2 * _MARGIN)) - 1)
            margin = (context - (edges[stop] - edges[start])) / 2
            first = self._windows[min(start, bisect_left(edges, edges[start] - margin))]
            last = self._windows[max(stop, bisect_right(edges, edges[stop] + margin) - 1) - 1]
            excerpts += [Link((first.source[0], last.source[1]), (first.target[0], last.target[1]))] * (stop - start)
        return excerpts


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
            return align(replace(document, translation=reference, segments=()), self._lemmatizer).links
        links = []
        start = 0
        for segment, line in zip(document.segments, lines, strict=True):
            links.append(Link(segment.source, (start, start + len(line))))
            start += len(line) + 1
        return links
