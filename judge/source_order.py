"""The order in which source documents are judged, so that every start of it is a fair sample."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.documents import Document


class Source(NamedTuple):
    """A source document, whichever systems and modes translated it."""

    direction: str
    doc: str


def source_of(document: Document) -> Source:
    return Source(document.direction, document.doc)


def source_ranks(documents: Iterable[Document], seed: int) -> dict[Source, int]:
    """Each source's place in the order, from 0. It depends on the sources' names and the seed alone."""
    by_direction: dict[str, list[Source]] = {}
    for source in sorted(set(map(source_of, documents))):
        by_direction.setdefault(source.direction, []).append(source)
    # Each direction has its own draw, so that its order is the same with or without the others.
    orders = [_spread(sources, random.Random(f"{seed} {direction}")) for direction, sources in by_direction.items()]
    return {source: rank for rank, source in enumerate(_interleaved(orders, random.Random(seed)))}


def _spread(sources: Sequence[Source], chance: random.Random) -> list[Source]:
    """A random order that takes from both halves in turn, and within each from both its halves, and so on."""
    if len(sources) < 2:
        return list(sources)
    middle = len(sources) // 2
    return _interleaved([_spread(sources[:middle], chance), _spread(sources[middle:], chance)], chance)


def _interleaved(orders: Sequence[Sequence[Source]], chance: random.Random) -> list[Source]:
    """Every start of the result has about the same share of each order."""
    shares: dict[Source, float] = {}
    for order in orders:
        offset = chance.random()
        shares |= {source: (position + offset) / len(order) for position, source in enumerate(order)}
    return sorted(shares, key=shares.__getitem__)
