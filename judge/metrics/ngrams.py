"""Clipped n-gram counts by sorting. Each n-gram is packed into one integer, so a text is sorted only once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]


class Ngrams:
    """A reference's n-grams of every order up to `order`. Symbols are ids from 1; 0 is any that it lacks."""

    def __init__(self, ids: Ids, order: int) -> None:
        self._order, self._bits, self._length = order, 63 // order, len(ids)
        if ids.size and ids.max() >> self._bits:
            raise OverflowError("too many different symbols")
        # N-grams with a 0 run past the end of the text.
        last = (1 << self._bits) - 1
        self._counts = [
            (grams[keep], counts[keep]) for grams, counts in self._count(ids) for keep in [grams & last > 0]
        ]

    def compare(self, ids: Ids) -> list[tuple[int, int, int]]:
        """For each order: the n-grams of the output, those of the reference, and how many they share."""
        found = []
        for size, ((theirs, wanted), (ours, given)) in enumerate(zip(self._counts, self._count(ids), strict=True)):
            shared = 0
            if theirs.size and ours.size:
                places = np.minimum(theirs.searchsorted(ours), len(theirs) - 1)
                shared = int(np.minimum(given, wanted[places]) @ (theirs[places] == ours))
            found.append((max(0, len(ids) - size), max(0, self._length - size), shared))
        return found

    def _count(self, ids: Ids) -> Iterator[tuple[Ids, Ids]]:
        padded = np.concatenate((ids, np.zeros(self._order, dtype=np.int64)))
        packed = ids.copy()
        for offset in range(1, self._order):
            packed <<= self._bits
            packed |= padded[offset : offset + len(ids)]
        packed.sort()
        changes = np.ones(len(ids) + 1, dtype=bool)
        for dropped in range(self._order - 1, -1, -1):
            grams = packed >> (dropped * self._bits)
            np.not_equal(grams[1:], grams[:-1], out=changes[1:-1])
            (edges,) = changes.nonzero()
            yield grams[edges[:-1]], edges[1:] - edges[:-1]
