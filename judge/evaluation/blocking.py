"""Run a coroutine from plain code, whether or not an event loop is already running."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Value = TypeVar("Value")


def wait_for(coroutine: Coroutine[Any, Any, Value]) -> Value:
    values: list[Value] = []

    async def keep() -> None:
        # `asyncio.run` takes the repr of its task's result as it ends, which for a large one takes minutes.
        values.append(await coroutine)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        run: Callable[[Coroutine[Any, Any, None]], None] = asyncio.run
    else:
        run = _in_thread
    run(keep())
    return values[0]


def _in_thread(coroutine: Coroutine[Any, Any, Value]) -> Value:
    """A notebook's loop is busy running the caller, so the work gets a thread and a loop of its own."""
    started: Future[asyncio.Task[Value]] = Future()

    async def work() -> Value:
        started.set_result(asyncio.create_task(coroutine))
        return await started.result()

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(asyncio.run, work())
        try:
            return result.result()
        except KeyboardInterrupt:
            # Otherwise the thread would go on spending.
            with suppress(RuntimeError):
                started.result().get_loop().call_soon_threadsafe(started.result().cancel)
            raise
