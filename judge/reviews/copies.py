"""Keep a decision from a file on its own segment, where a string stands several times.

An error's id counts the segments before it that have its source. So in a later delivery, with such a copy inserted,
deleted or moved, the id names another segment's error. The file's `segment` and `copies` show that.
"""

from collections import Counter
from functools import cached_property

from judge.error_ids import TextId, passage_digest, text_digest
from judge.reviews.following import Version
from judge.runs.decisions import Decision


class Copies:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._passages = version.passages

    def id_now(self, decision: Decision) -> str | None:
        """The id of the decision's error here. None if its segment has changed, is gone or is lost among copies."""
        id = TextId.parse(decision.error)
        if id is None or decision.segment is None or decision.copies is None:
            return decision.error
        error = self._version.errors.get(decision.error)
        if error and error.error.segment == decision.segment:
            return decision.error

        count_holds = self._count_holds(id, decision.segment, decision.copies)
        own = self._own_segment(id, decision.segment, decision.copies)
        # A bare number can be a row's, which an insertion hands on to a neighbour.
        if own is None or (count_holds and decision.segment.isdigit()):
            return decision.error if count_holds else None
        return str(TextId(passage_digest(self._passages, own), id.error))

    def _count_holds(self, id: TextId, segment: str, copies: int) -> bool:
        """Whether the segment that the id names here is the reviewed one, under a new number or a new name."""
        index = self._version.passage_by_digest.get(id.passage)
        if index is None or self._counts[self._passages.texts[index].source] != copies:
            return False
        return copies == 1 or any(map(str.isdigit, segment))

    def _own_segment(self, id: TextId, segment: str, copies: int) -> int | None:
        """The one with this name, if it still has the reviewed text."""
        index = self._indexes.get(segment)
        if index is None:
            return None
        digests = (text_digest(self._passages.texts[index], ordinal) for ordinal in range(copies))
        return index if id.passage in digests else None

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(text.source for text in self._passages.texts)

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {segment.id: index for index, segment in enumerate(self._passages.document.segments)}
