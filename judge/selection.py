"""Which documents a command judges, and in which order, so that every start of it is a fair sample."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.documents import Document, check_distinct, separate_variants
from judge.grouping import grouped
from judge.problems import InputError


def listed_documents(documents: Iterable[Document]) -> list[Document]:
    """A single document counts as a list of one. Raises `InputError` for anything but documents."""
    given = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(each, Document) for each in given):
        raise InputError("The input is not a list of judge.Document. Read files with judge.read first.")
    return given


def checked_documents(documents: Iterable[Document]) -> list[Document]:
    """With variants of a language kept apart. Raises `InputError` unless there are some, each with its own id."""
    given = listed_documents(documents)
    if not given:
        raise InputError("There are no documents to judge.")
    separated = separate_variants(given)
    check_distinct(separated)
    return separated


def shard_of(documents: Sequence[Document], shard: str | None) -> Sequence[Document]:
    """All the documents, or one shard. Every translation of a source falls in the same shard."""
    if shard is None:
        return documents
    index, count = map(int, shard.split("/"))
    sources = sorted(set(map(source_of, documents)))
    if count > len(sources):
        raise InputError(f"--shard {shard}: there are only {len(sources)} source documents. Use fewer shards.")
    mine = set(sources[index - 1 :: count])
    return [document for document in documents if source_of(document) in mine]


class Source(NamedTuple):
    """A source document, whichever systems and modes translated it."""

    direction: str
    doc: str


def source_of(document: Document) -> Source:
    return Source(document.direction, document.doc)


def source_ranks(documents: Iterable[Document], seed: int) -> dict[Source, int]:
    """Each source's place in the order, from 0. It depends on the sources' names and the seed alone."""
    by_direction = grouped(sorted(set(map(source_of, documents))), lambda source: source.direction)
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
