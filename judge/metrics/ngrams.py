"""Count the n-grams that an output shares with a reference, each at most as often as the reference has it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from judge.windows.words import code_points

Integers = NDArray[np.int64]
Symbols = Sequence[str]
"""A list of tokens, or a string of characters."""

_MIN_SYMBOLS_TO_SORT = 60
"""With fewer, numpy's cost for each call outweighs its speed."""
_PACKED_BITS = 63
"""Those of a 64-bit integer, less its sign."""


class ReferenceNgrams(Protocol):
    def shared_with(self, output: Symbols) -> list[int]:
        """For each order from 1 up: how many of the output's n-grams the reference has too."""


def reference_ngrams(reference: Symbols, max_order: int) -> ReferenceNgrams:
    """Count a reference's n-grams once, for any number of outputs."""
    fits_in_an_integer = len(set(reference)) < 2 ** (_PACKED_BITS // max_order)
    if len(reference) >= _MIN_SYMBOLS_TO_SORT and fits_in_an_integer:
        return _PackedNgrams(reference, max_order)
    return _HashedNgrams(reference, max_order)


def ngram_totals(length: int, max_order: int) -> list[int]:
    """For each order from 1 up: how many n-grams a text of this length has."""
    return [max(0, length - order + 1) for order in range(1, max_order + 1)]


class _HashedNgrams:
    """Counts in dictionaries. This works for any text."""

    def __init__(self, reference: Symbols, max_order: int) -> None:
        self._max_order = max_order
        self._reference = list(self._count(reference))

    def shared_with(self, output: Symbols) -> list[int]:
        shared = []
        for in_reference, in_output in zip(self._reference, self._count(output), strict=True):
            allowed = map(in_reference.get, in_output, repeat(0))
            shared.append(sum(map(min, in_output.values(), allowed)))
        return shared

    def _count(self, symbols: Symbols) -> Iterator[Counter[tuple[str, ...]]]:
        listed = list(symbols)
        columns = [listed[offset:] for offset in range(self._max_order)]
        for order in range(1, self._max_order + 1):
            yield Counter(zip(*columns[:order], strict=False))


@dataclass(frozen=True, slots=True)
class _SortedCounts:
    """The different n-grams of one order, ascending, and how often each occurs."""

    ngrams: Integers
    counts: Integers


class _PackedNgrams:
    """Counts by sorting. The longest n-gram at each place is one integer, so one sort serves every order.

    The reference's symbols are numbered from 1. Any other symbol, and the padding after a text's end, is 0.
    """

    def __init__(self, reference: Symbols, max_order: int) -> None:
        self._max_order = max_order
        self._symbol_bits = _PACKED_BITS // max_order
        self._numbers = {symbol: number for number, symbol in enumerate(sorted(set(reference)), 1)}
        self._alphabet = code_points("".join(self._numbers)) if isinstance(reference, str) else None
        self._reference = [self._without_padding(counted) for counted in self._count(reference)]

    def shared_with(self, output: Symbols) -> list[int]:
        shared = []
        for in_reference, in_output in zip(self._reference, self._count(output), strict=True):
            places = in_reference.ngrams.searchsorted(in_output.ngrams)
            places = np.minimum(places, len(in_reference.ngrams) - 1)
            is_known = in_reference.ngrams[places] == in_output.ngrams
            clipped = np.minimum(in_output.counts, in_reference.counts[places])
            shared.append(int(clipped @ is_known))
        return shared

    def _without_padding(self, counted: _SortedCounts) -> _SortedCounts:
        last_symbol = counted.ngrams & (2**self._symbol_bits - 1)
        is_whole = last_symbol > 0
        return _SortedCounts(counted.ngrams[is_whole], counted.counts[is_whole])

    def _number(self, symbols: Symbols) -> Integers:
        if self._alphabet is None or not isinstance(symbols, str):
            return np.fromiter(map(self._numbers.get, symbols, repeat(0)), dtype=np.int64)
        # Characters are many, and are looked up all at once.
        codes = code_points(symbols)
        places = np.minimum(self._alphabet.searchsorted(codes), len(self._alphabet) - 1)
        return np.where(self._alphabet[places] == codes, places + 1, 0)

    def _count(self, symbols: Symbols) -> Iterator[_SortedCounts]:
        packed = self._number(symbols)
        length = len(packed)
        padded = np.concatenate((packed, np.zeros(self._max_order, dtype=np.int64)))
        for offset in range(1, self._max_order):
            packed <<= self._symbol_bits
            packed |= padded[offset : offset + length]
        packed.sort()

        is_edge = np.ones(length + 1, dtype=bool)
        for order in range(1, self._max_order + 1):
            ngrams = packed >> ((self._max_order - order) * self._symbol_bits)
            np.not_equal(ngrams[1:], ngrams[:-1], out=is_edge[1:-1])
            (edges,) = is_edge.nonzero()
            yield _SortedCounts(ngrams[edges[:-1]], edges[1:] - edges[:-1])
