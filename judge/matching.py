"""Pair the items of an old list with those of a new one, by one test after another."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Key = Callable[[Item], Hashable | None]
"""Items with equal keys can pair. One whose key is None sits the round out."""


class Matching(Generic[Item]):
    """`pairs` maps indexes of `old` to indexes of `new`. An item that is paired takes no part in later rounds."""

    def __init__(self, old: Sequence[Item], new: Sequence[Item]) -> None:
        self.old = old
        self.new = new
        self.pairs: dict[int, int] = {}
        self.old_left = dict.fromkeys(range(len(old)))
        self.new_left = dict.fromkeys(range(len(new)))

    def are_free(self, old_index: int, new_index: int) -> bool:
        return old_index in self.old_left and new_index in self.new_left

    def pair(self, old_index: int, new_index: int) -> None:
        self.pairs[old_index] = new_index
        del self.old_left[old_index], self.new_left[new_index]

    def in_order(self, key: Key[Item], accept: Callable[[Item, Item], bool] = lambda old, new: True) -> None:
        """Each old item with the first new one that has its key and is accepted."""
        for old_indexes, new_indexes in self._groups(key):
            # Reversed, so that taking the first costs nothing.
            free = new_indexes[::-1]
            for old_index in old_indexes:
                for position in reversed(range(len(free))):
                    if accept(self.old[old_index], self.new[free[position]]):
                        self.pair(old_index, free.pop(position))
                        break

    def if_equally_many(self, key: Key[Item]) -> None:
        """In order, but only where both lists have as many with the key."""
        for old_indexes, new_indexes in self._groups(key):
            if len(old_indexes) == len(new_indexes):
                for old_index, new_index in zip(old_indexes, new_indexes, strict=True):
                    self.pair(old_index, new_index)

    def if_alone(self, key: Key[Item], accept: Callable[[Item, Item], bool] = lambda old, new: True) -> None:
        """Only where each list has just one with the key."""
        for (old_index, *other_old), (new_index, *other_new) in self._groups(key):
            if not other_old and not other_new and accept(self.old[old_index], self.new[new_index]):
                self.pair(old_index, new_index)

    def _groups(self, key: Key[Item]) -> Iterator[tuple[list[int], list[int]]]:
        if not self.old_left or not self.new_left:
            return
        groups: dict[Hashable, tuple[list[int], list[int]]] = {}
        for index in self.old_left:
            if (value := key(self.old[index])) is not None:
                groups.setdefault(value, ([], []))[0].append(index)
        for index in self.new_left:
            if (value := key(self.new[index])) in groups:
                groups[value][1].append(index)
        yield from (group for group in groups.values() if group[1])
