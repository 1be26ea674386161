"""A user's function as a judge."""

import asyncio
import functools
import inspect
import logging
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from judge import escaping
from judge.accounts import Tally
from judge.assessments import Judgement
from judge.documents import Document, Window
from judge.judges.protocol import Assignment, Findings, Setup
from judge.methods.grounding import ground
from judge.methods.user_errors import checked_errors, failure_reason
from judge.mqm import Failed, Judged, MqmError, Pending, Verdict
from judge.quiet_repeats import warn_once
from judge.samples import combine
from judge.signature import Signature, fingerprint

log = logging.getLogger(__name__)

JudgeFunction = Callable[[Document, Window], Iterable[MqmError] | Awaitable[Iterable[MqmError]]]

_DEFAULT_CONCURRENCY = 32


@dataclass(frozen=True, slots=True)
class FunctionJudge:
    """A plain function is called for one window at a time, in one thread; a coroutine function for many at once."""

    function: JudgeFunction
    name: str

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> "_FunctionJudging":
        return _FunctionJudging(self, assignments, setup)


def function_name(function: JudgeFunction) -> str:
    """Also of a `functools.partial`, and of an object that can be called."""
    inner = _without_partial(function)
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _without_partial(function: JudgeFunction) -> JudgeFunction:
    return function.func if isinstance(function, functools.partial) else function


class _FunctionJudging:
    def __init__(self, judge: FunctionJudge, assignments: Sequence[Assignment], setup: Setup) -> None:
        self._judge = judge
        self._assignments = assignments
        self._setup = setup
        self._typology = setup.prompter.method.typology
        # Taken now, as the calls may change what the function holds.
        code = _code_fingerprint(judge.function)
        self._signature = Signature(judge=f"python:{judge.name}", code=code, repeats=setup.settings.repeats)
        self._judgements = [[Judgement(window, Pending()) for window in each.windows] for each in assignments]
        self._tally = Tally(judge.name, total=sum(map(len, self._judgements)))

    def findings(self) -> Findings:
        return Findings(self._judgements, self._signature, typology=self._typology)

    async def run(self) -> None:
        self._setup.show_progress(self._tally)
        waiting = ((row, column) for row, own in enumerate(self._judgements) for column in range(len(own)))
        # A thread of its own, so that a slow function holds up no model's calls.
        thread = ThreadPoolExecutor(1)

        async def work() -> None:
            for row, column in waiting:
                document, window = self._assignments[row].document, self._assignments[row].windows[column]
                self._judgements[row][column] = Judgement(window, await self._verdict(document, window, thread))
                self._tally.done += 1

        try:
            await asyncio.gather(*(work() for _ in range(self._setup.settings.concurrency or _DEFAULT_CONCURRENCY)))
        finally:
            thread.shutdown(wait=False, cancel_futures=True)

    async def _verdict(self, document: Document, window: Window, thread: ThreadPoolExecutor) -> Verdict:
        samples = []
        try:
            for _ in range(self._setup.settings.repeats):
                returned = await asyncio.wrap_future(thread.submit(_call, self._judge.function, document, window))
                errors = checked_errors(await returned if inspect.isawaitable(returned) else returned, self._typology)
                samples.append(Judged(ground(errors, document, window, self._typology)))
        except (Exception, asyncio.CancelledError) as error:
            # A task that the function awaits can be cancelled while the run goes on.
            if is_being_cancelled():
                raise
            warn_once(log, f"{self._judge.name} failed on a window: ", failure_reason(error), error)
            self._tally.failed += 1
            return Failed(failure_reason(error))
        return combine(samples)


def is_being_cancelled() -> bool:
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


def _call(function: JudgeFunction, document: Document, window: Window) -> object:
    try:
        returned = function(document, window)
    except StopIteration as error:
        # A future cannot carry this one, and its waiter would wait for ever.
        raise RuntimeError("the function raised StopIteration") from error
    return list(returned) if isinstance(returned, Iterator) else returned


def _code_fingerprint(function: JudgeFunction) -> str | None:
    """Of its source and the constants that it is bound to. Runs are joined only where this is the same."""
    inner = _without_partial(function)
    source = ""
    # What is typed at a prompt has no source to be found.
    with suppress(OSError, TypeError):
        source = inspect.getsource(inner if inspect.isroutine(inner) else type(inner))
    constants = [f"{name}={value!r}" for name, value in _bound_values(function).items() if _is_constant(value)]
    described = source + ",".join(sorted(constants))
    return fingerprint(escaping.encodable(described)) if described else None


def _bound_values(function: JudgeFunction) -> dict[str, object]:
    """A partial's arguments, a closure's variables, default arguments, and the attributes of an object."""
    if isinstance(function, functools.partial):
        positional = {str(position): value for position, value in enumerate(function.args)}
        return _bound_values(function.func) | positional | function.keywords
    if not inspect.isfunction(function):
        owner = function.__self__ if inspect.ismethod(function) else function
        return dict(getattr(owner, "__dict__", {}))
    parameters = inspect.signature(function, follow_wrapped=False).parameters
    values = {name: parameter.default for name, parameter in parameters.items()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        # A variable that has not been assigned yet has no value.
        with suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def _is_constant(value: object) -> bool:
    """Whether it cannot change, and reads the same in every process."""
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return value is None or isinstance(value, str | int | float | re.Pattern)
