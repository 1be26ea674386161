"""A user's function as a judge."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from typing import Any

from pydantic import TypeAdapter, ValidationError

from judge import escaping
from judge.accounts import Tally
from judge.assessments import Judgement
from judge.documents import Document, Window
from judge.judges.protocol import Assignment, Findings, Setup
from judge.methods.error_labels import label_in, plain_words
from judge.methods.grounding import ground
from judge.mqm import Failed, Judged, MqmError, Pending, Typology, Verdict
from judge.problems import validation_cause
from judge.samples import combine
from judge.signature import Signature, fingerprint

log = logging.getLogger(__name__)

JudgeFunction = Callable[[Document, Window], Iterable[MqmError] | Awaitable[Iterable[MqmError]]]

_DEFAULT_CONCURRENCY = 32
_LONGEST_REASON = 300
_ERROR = TypeAdapter(MqmError)


@dataclass(frozen=True, slots=True)
class FunctionJudge:
    """A plain function is called for one window at a time, in one thread; a coroutine function for many at once."""

    function: JudgeFunction
    name: str

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> "_FunctionJudging":
        return _FunctionJudging(self, assignments, setup)


def function_name(function: JudgeFunction) -> str:
    """Also of a `functools.partial`, and of an object that can be called."""
    inner = getattr(function, "func", function)
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


@dataclass(slots=True)
class _Question:
    document: Document
    window: Window
    verdict: Verdict


class _FunctionJudging:
    def __init__(self, judge: FunctionJudge, assignments: Sequence[Assignment], setup: Setup) -> None:
        self._judge = judge
        self._setup = setup
        self._typology = setup.prompter.method.typology
        self._questions = [[_Question(each.document, w, Pending()) for w in each.windows] for each in assignments]
        self._tally = Tally(judge.name, total=sum(map(len, self._questions)))

    async def run(self) -> None:
        self._setup.show_progress(self._tally)
        waiting = (question for on_document in self._questions for question in on_document)
        # A thread of its own, so that a slow function holds up no model's calls.
        thread = ThreadPoolExecutor(1)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(self._setup.settings.concurrency or _DEFAULT_CONCURRENCY):
                    workers.create_task(self._work_through(waiting, thread))
        finally:
            thread.shutdown(wait=False, cancel_futures=True)

    async def _work_through(self, waiting: Iterator[_Question], thread: ThreadPoolExecutor) -> None:
        for question in waiting:
            try:
                samples = [await self._sample(question, thread) for _ in range(self._setup.settings.repeats)]
                question.verdict = combine(samples)
            except Exception as error:
                question.verdict = self._failure(error)
            self._tally.done += 1

    async def _sample(self, question: _Question, thread: ThreadPoolExecutor) -> Judged:
        document, window = question.document, question.window
        returned = await asyncio.wrap_future(thread.submit(_call, self._judge.function, document, window))
        if inspect.isawaitable(returned):
            returned = await returned
        errors = [_checked(error, self._typology) for error in _listed(returned)]
        return Judged(ground(errors, document, window, self._typology))

    def _failure(self, error: Exception) -> Failed:
        reason = escaping.shortened(f"{type(error).__name__}: {error}", _LONGEST_REASON)
        if not self._tally.failed:
            log.warning("%s failed on a window: %s", self._judge.name, reason, exc_info=error)
        self._tally.failed += 1
        return Failed(reason)

    def findings(self) -> Findings:
        judgements = [[Judgement(each.window, each.verdict) for each in questions] for questions in self._questions]
        signature = Signature(
            judge=f"python:{self._judge.name}",
            code=_code_fingerprint(self._judge.function),
            repeats=self._setup.settings.repeats,
        )
        return Findings(judgements, signature, typology=self._typology)


def _call(function: JudgeFunction, document: Document, window: Window) -> object:
    try:
        returned = function(document, window)
    except StopIteration as error:
        # A future cannot carry this one, and its waiter would wait for ever.
        raise RuntimeError("the function raised StopIteration") from error
    return list(returned) if isinstance(returned, Iterator) else returned


def _listed(returned: Any) -> list[object]:
    # A forgotten `return` must not look like a clean window.
    if not isinstance(returned, list | tuple | set | frozenset | Iterator):
        raise TypeError(f"a judge returns a list of judge.MqmError, and this one returned {type(returned).__name__}")
    return list(returned)


def _checked(error: object, typology: Typology) -> MqmError:
    """The error with its labels spelt as a model's would be. A category of the function's own is kept."""
    if not isinstance(error, MqmError):
        raise TypeError(f"a judge returns a list of judge.MqmError, and this list holds {type(error).__name__}")
    values = {field.name: getattr(error, field.name) for field in fields(error)}
    values = {name: escaping.encodable(value) if isinstance(value, str) else value for name, value in values.items()}
    label = label_in(typology, values["category"], values["type"])
    is_own = label.category != plain_words(values["category"]).partition("/")[0].strip()
    category = values["category"] if values["category"] and is_own else label.category
    try:
        return _ERROR.validate_python(
            values | {"category": category, "type": label.type, "severity": plain_words(values["severity"])}
        )
    except ValidationError as invalid:
        raise ValueError(str(validation_cause(invalid))) from None


def _code_fingerprint(function: JudgeFunction) -> str | None:
    inner = getattr(function, "func", function)
    try:
        return fingerprint(inspect.getsource(inner if inspect.isroutine(inner) else type(inner)))
    except (OSError, TypeError):
        return None
