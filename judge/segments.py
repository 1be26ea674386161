"""Which segments an error belongs to."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from judge.documents import Document, Segment, Span, Window, overlap
from judge.mqm import MqmError


def segments_of(error: MqmError, document: Document, window: Window) -> list[int]:
    """The index of the segment that holds most of an error; for one that has no place, those of its window."""
    if not document.segments:
        return []
    side = "target" if error.place else "source"
    span = error.place or error.source_place or window.source
    touched = touched_segments(document, side, span)
    if error.place is None and span == window.source:
        return touched
    return [max(touched, key=lambda index: overlap(getattr(document.segments[index], side), span))]


def touched_segments(document: Document, side: str, span: Span) -> list[int]:
    """The segments that a span reaches into, or else the next one."""
    segments = document.segments
    first = bisect_right(segments, span[0], key=lambda segment: getattr(segment, side)[1])
    end = first
    while end < len(segments) and getattr(segments[end], side)[0] < span[1]:
        end += 1
    return list(range(first, end)) or [min(first, len(segments) - 1)]


def segments_in(document: Document, window: Window) -> Sequence[Segment]:
    """A window of segmented input is whole segments."""
    first, stop = (
        bisect_left(document.segments, corner, key=lambda segment: (segment.source[0], segment.target[0]))
        for corner in zip(window.source, window.target, strict=True)
    )
    return document.segments[first:stop]


def name_segment(error: MqmError, document: Document, window: Window) -> MqmError:
    """The error with its `segment` filled in, if the document has segments."""
    if not document.segments:
        return error
    ids = [document.segments[index].id for index in segments_of(error, document, window)]
    return replace(error, segment=", ".join(ids))
