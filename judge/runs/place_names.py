"""Say where an error is, as a person would look it up."""

import re
from bisect import bisect_left

from judge.documents import Document, Span
from judge.mqm import MqmError


class PlaceNames:
    def __init__(self, document: Document) -> None:
        self._source_line_ends = [match.start() for match in re.finditer("\n", document.source)]
        self._target_line_ends = [match.start() for match in re.finditer("\n", document.translation)]

    def of(self, error: MqmError, around: Span) -> str:
        """The error's segment, or in prose its line. `around` is the source that an error with no place is in."""
        if error.segment:
            return error.segment
        if error.start is not None:
            return f"line {self.target_line(error.start)}"
        source_start, _ = error.source_place or around
        return f"source line {bisect_left(self._source_line_ends, source_start) + 1}"

    def target_line(self, offset: int) -> int:
        return bisect_left(self._target_line_ends, offset) + 1
