"""Spread work on documents over the processor's cores."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from judge.documents import Document
from judge.engine.jobs import Tally

Item = TypeVar("Item")
Value = TypeVar("Value")

_WORTH_IT = 3_000_000
"""Characters. Below this, starting processes takes longer than they save."""
_CHUNK = 300_000


async def each(
    function: Callable[[Item], Value], items: Sequence[Item], documents: Sequence[Document], workers: int, tally: Tally
) -> list[Value]:
    """`function` of each item, in order. Each item is about the document at the same index."""
    sizes = [len(document.source) + len(document.translation) for document in documents]
    # Translations of one source stay together, as they share its sentences and terms.
    chunks: list[list[int]] = [[]]
    size = 0
    for index in sorted(range(len(items)), key=lambda index: (documents[index].direction, documents[index].doc)):
        if size > _CHUNK and documents[index].doc != documents[chunks[-1][-1]].doc:
            chunks.append([])
            size = 0
        chunks[-1].append(index)
        size += sizes[index]
    values: dict[int, Value] = {}
    waiting, helpers = deque(chunks), min(workers, len(chunks)) - 1 if sum(sizes) >= _WORTH_IT else 0
    pool = ProcessPoolExecutor(helpers, multiprocessing.get_context("spawn"), _begin) if helpers else None

    async def work_here() -> None:
        while waiting:
            for index in waiting.popleft():
                values[index] = function(items[index])
                tally.done += 1
                # Lets Ctrl-C through, and the other processes have their next chunks.
                await asyncio.sleep(0)

    async def work_elsewhere(pool: ProcessPoolExecutor) -> None:
        while waiting:
            chunk = waiting.pop()
            found = await asyncio.wrap_future(pool.submit(_apply, function, [items[index] for index in chunk]))
            values.update(zip(chunk, found, strict=True))
            tally.done += len(chunk)

    # Two chunks for each process, so that one is always on its way.
    tasks = [asyncio.create_task(work_elsewhere(pool)) for _ in range(2 * helpers) if pool]
    try:
        await work_here()
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)
    return [values[index] for index in range(len(items))]


def _apply(function: Callable[[Item], Value], items: list[Item]) -> list[Value]:
    return list(map(function, items))


def _begin() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)

    def follow() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
