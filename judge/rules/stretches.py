"""The aligned stretches of a document, whose two sides the checks compare."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from judge.documents import Link, Segment, Span, overlap, shifted
from judge.windows.plan import Plan

_ALIGNMENT_REACH = 2
"""How many stretches away the alignment of prose may put part of a sentence. Segments need no alignment."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """A link that has text on both sides. `near` indexes the stretches that may hold part of it, itself included."""

    link: Link
    source: str
    target: str
    near: range
    segment: Segment | None = None

    def in_source(self, span: Span) -> Span:
        """A span of this stretch's source, as offsets into the document's."""
        return shifted(span, self.link.source[0])

    def in_translation(self, span: Span) -> Span:
        """A span of this stretch's target, as offsets into the document's translation."""
        return shifted(span, self.link.target[0])


def stretches_of(plan: Plan) -> list[Stretch]:
    document = plan.document
    pairs = zip(plan.links, document.segments or [None] * len(plan.links), strict=True)
    links = [(link, segment) for link, segment in pairs if not is_empty(link.source) and not is_empty(link.target)]
    reach = 0 if document.segments else _ALIGNMENT_REACH
    stretches = []
    for index, (link, segment) in enumerate(links):
        source = document.source[slice(*link.source)]
        target = document.translation[slice(*link.target)]
        near = range(max(0, index - reach), min(len(links), index + reach + 1))
        stretches.append(Stretch(link, source, target, near, segment))
    return stretches


def is_empty(span: Span) -> bool:
    return span[0] == span[1]


def covered_length(span: Span, others: Sequence[Span]) -> int:
    """How many characters of `span` lie in `others`, which are in order and do not overlap."""
    start, end = span
    index = bisect_right(others, start, key=lambda other: other[1])
    length = 0
    while index < len(others) and others[index][0] < end:
        length += overlap(span, others[index])
        index += 1
    return length
