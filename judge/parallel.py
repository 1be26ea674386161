"""Spread work on documents over the processor's cores."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from judge.accounts import Tally
from judge.documents import Document
from judge.garbage import collect_garbage_rarely

Item = TypeVar("Item")
Value = TypeVar("Value")

LEAST_CHARACTERS = 3_000_000
"""Below this, starting processes takes longer than they save."""
CHUNK_CHARACTERS = 300_000
# So that one chunk is always on its way to each process.
_CHUNKS_A_PROCESS = 2


async def map_documents(
    function: Callable[[Item], Value], items: Sequence[Item], documents: Sequence[Document], workers: int, tally: Tally
) -> list[Value]:
    """`function` of each item, in order. Each item is about the document at the same index."""
    waiting = deque(_chunks(documents))
    other_processes = min(workers, len(waiting)) - 1 if sum(map(_size, documents)) >= LEAST_CHARACTERS else 0
    values: dict[int, Value] = {}

    async def work_here() -> None:
        while waiting:
            for index in waiting.popleft():
                values[index] = function(items[index])
                tally.done += 1
                # Lets Ctrl-C through, and the other processes have their next chunks.
                await asyncio.sleep(0)

    async def work_in(pool: ProcessPoolExecutor) -> None:
        while waiting:
            chunk = waiting.pop()
            found = await asyncio.wrap_future(pool.submit(_apply, function, [items[index] for index in chunk]))
            values.update(zip(chunk, found, strict=True))
            tally.done += len(chunk)

    if other_processes > 0:
        pool = ProcessPoolExecutor(other_processes, multiprocessing.get_context("spawn"), _start_worker)
        feeders = [asyncio.create_task(work_in(pool)) for _ in range(_CHUNKS_A_PROCESS * other_processes)]
        try:
            await work_here()
            await asyncio.gather(*feeders)
        finally:
            for feeder in feeders:
                feeder.cancel()
            pool.shutdown(wait=False, cancel_futures=True)
    else:
        await work_here()
    return [values[index] for index in range(len(items))]


def _size(document: Document) -> int:
    return len(document.source) + len(document.translation)


def _chunks(documents: Sequence[Document]) -> list[list[int]]:
    """Indexes. Translations of one source stay together, as they share its sentences and terms."""
    by_source = sorted(range(len(documents)), key=lambda index: (documents[index].direction, documents[index].doc))
    chunks: list[list[int]] = [[]]
    size = 0
    for index in by_source:
        if size > CHUNK_CHARACTERS and documents[index].doc != documents[chunks[-1][-1]].doc:
            chunks.append([])
            size = 0
        chunks[-1].append(index)
        size += _size(documents[index])
    return chunks


def _apply(function: Callable[[Item], Value], items: list[Item]) -> list[Value]:
    return list(map(function, items))


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
