"""Run a coroutine from plain code, whether or not an event loop is already running."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")


def blocking(function: Callable[Arguments, Coroutine[Any, Any, Value]]) -> Callable[Arguments, Value]:
    """The blocking form of a coroutine function, with its arguments and docstring, and its name without `_async`."""

    @functools.wraps(function)
    def blocking_call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        values: list[Value] = []

        async def keep() -> None:
            # `asyncio.run` takes the repr of its task's result as it ends, which for a large one takes minutes.
            values.append(await function(*args, **kwargs))

        try:
            asyncio.get_running_loop()
            run: Callable[[Coroutine[Any, Any, None]], None] = _run_in_a_thread
        except RuntimeError:
            run = asyncio.run
        run(keep())
        return values[0]

    blocking_call.__name__ = blocking_call.__qualname__ = function.__name__.removesuffix("_async")
    return blocking_call


def _run_in_a_thread(coroutine: Coroutine[Any, Any, None]) -> None:
    """A notebook's loop is busy running the caller, so the work gets a thread and a loop of its own."""
    started: Future[asyncio.Task[None]] = Future()

    async def work() -> None:
        started.set_result(asyncio.create_task(coroutine))
        await started.result()

    with ThreadPoolExecutor(1) as thread:
        finished = thread.submit(asyncio.run, work())
        try:
            finished.result()
        except KeyboardInterrupt:
            # Otherwise the thread would go on spending.
            task = started.result()
            with suppress(RuntimeError):
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise
