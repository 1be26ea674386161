"""Search one text for any number of strings, without reading all of it for each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

_SCANS_BEFORE_SORTING = 1000
"""Sorting a text's offsets costs about as much as this many scans of it."""
_KEY_LENGTH = 24
"""Characters by which offsets are sorted. Longer keys take more memory, and tell few more phrases apart."""


class SearchableText:
    """A text that is scanned at first, and indexed once it has been searched so often that an index pays."""

    __slots__ = ("_scans", "_sorted_offsets", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self._scans = 0
        self._sorted_offsets: list[int] = []

    def __contains__(self, phrase: str) -> bool:
        if self._should_scan(phrase):
            return phrase in self.text
        return any(True for _ in self._look_up(phrase))

    def find(self, phrase: str) -> int:
        """As `str.find`."""
        if self._should_scan(phrase):
            return self.text.find(phrase)
        return min(self._look_up(phrase), default=-1)

    def count(self, phrase: str) -> int:
        """As `str.count`: occurrences that do not overlap."""
        if self._should_scan(phrase):
            return self.text.count(phrase)
        count = 0
        free_from = 0
        for start in sorted(self._look_up(phrase)):
            if start >= free_from:
                count += 1
                free_from = start + len(phrase)
        return count

    def estimate_count(self, phrase: str) -> int:
        """About how often a phrase occurs, at a cost that does not grow with the answer. 0 only if it is absent."""
        if self._should_scan(phrase):
            return self.text.count(phrase)
        return min(map(len, self._ranks_of_parts(phrase).values()))

    def starts(self, phrase: str) -> Iterator[int]:
        """The offset of every occurrence, overlapping ones too, in no set order."""
        return self._scan(phrase) if self._should_scan(phrase) else self._look_up(phrase)

    def _should_scan(self, phrase: str) -> bool:
        self._scans += 1
        return self._scans <= _SCANS_BEFORE_SORTING or not phrase

    def _scan(self, phrase: str) -> Iterator[int]:
        start = self.text.find(phrase)
        while start >= 0:
            yield start
            start = self.text.find(phrase, start + 1)

    def _look_up(self, phrase: str) -> Iterator[int]:
        ranks = self._ranks_of_parts(phrase)
        rarest_part = min(ranks, key=lambda offset: len(ranks[offset]))
        for rank in ranks[rarest_part]:
            start = self._sorted_offsets[rank] - rarest_part
            if start >= 0 and self.text.startswith(phrase, start):
                yield start

    def _ranks_of_parts(self, phrase: str) -> dict[int, range]:
        """Cut a phrase into keys. For each key's offset in it: where the key stands among the sorted offsets."""
        offsets = range(0, len(phrase), _KEY_LENGTH)
        return {offset: self._ranks(phrase[offset : offset + _KEY_LENGTH]) for offset in offsets}

    def _ranks(self, key: str) -> range:
        text = self.text
        if not self._sorted_offsets:
            self._sorted_offsets = sorted(range(len(text)), key=lambda start: text[start : start + _KEY_LENGTH])

        def text_at(start: int) -> str:
            return text[start : start + len(key)]

        first = bisect_left(self._sorted_offsets, key, key=text_at)
        return range(first, bisect_right(self._sorted_offsets, key, lo=first, key=text_at))
