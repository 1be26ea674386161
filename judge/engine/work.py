"""One model's requests, and what becomes of each outcome: it is kept, asked again or given up."""

import asyncio
import hashlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic

from judge import escaping
from judge.accounts import Account, Estimate, Tally, dollars
from judge.engine.budget import Budget, SpendingPlan
from judge.engine.cache import Cache, CachedReply
from judge.engine.costs import MIN_CACHED_TOKENS, Costs, usage_of
from judge.engine.requests import GivenUp, InvalidReply, NotAsked, Replied, ReplyFormat, Request, Result, Value
from judge.engine.retries import asks_too_long_a_wait
from judge.grouping import grouped
from judge.providers.calls import Answer, Call, Ending, Prefix, Prompt, Rejection, RejectionKind
from judge.providers.models import Model
from judge.quiet_repeats import warn_once

log = logging.getLogger(__name__)

_MOST_INVALID_REPLIES = 3
_MOST_FAILURES_IN_A_ROW = 100
"""After so many, the model is taken to be of no use."""
_CORRECTION = "\n\nThis is try {number}. Your last reply could not be used: {fault}. {advice}"
_ADVICE = "Give the whole answer as it is asked for above, and nothing else."
_ADVICE_TO_BE_BRIEF = "Give the whole answer as it is asked for above, in fewer words."
_ANOTHER_MODEL = (
    "{now} now answers under this name, where {before} did, and their verdicts are not mixed. "
    "If the name has passed to {now} for good, run again to have it judge the rest too. "
    "If the two answer in turn, running again costs money and will not finish: name a dated model instead."
)
_ASKED_AGAIN = "the newest replies under this name are from {}, so another model's in the cache are not used."
_LONGEST_FAULT = 300
_HEADROOM = 1.25
"""Of the output limit, over the longest reply seen."""
_THINKING_OUTPUT_LIMIT = 8192
"""For a model that used a whole lower limit without a word of its answer."""
# With less, an output limit would cut off too many replies, and it is better to show less of the document.
_LEAST_OUTPUT_IN_TYPICAL_REPLIES = 2
# Our count is an estimate, so a prefix that falls a little short by it may be long enough.
_WORTH_CACHING = 0.7 * MIN_CACHED_TOKENS


class Stopped(Exception):
    """The model is not to be asked any more."""


@dataclass(slots=True, eq=False)
class Job:
    """One distinct request. `copies` is how many requests were equal to it."""

    request: Request
    key: str
    rank: int
    copies: int = 0
    result: Replied[Any] | GivenUp | None = None
    invalid_replies: int = 0
    fault: str = ""
    """What was wrong with the last of them."""
    correction: str = ""
    """Is added to the prompt when it is asked again. The key stays the same."""
    raised_output_limit: int = 0

    @property
    def prefix(self) -> Prefix:
        return self.request.prompt.prefix


def group_by_prefix(jobs: Iterable[Job]) -> list[list[Job]]:
    return list(grouped(jobs, lambda job: job.prefix).values())


class Work(Generic[Value]):
    """Equal requests become one job, and those that the cache can answer are finished at once."""

    def __init__(
        self, model: Model, requests: Sequence[Request], reply_format: ReplyFormat[Value], cache: Cache, budget: Budget
    ) -> None:
        self.model = model
        self.reply_format = reply_format
        self.cache = cache
        self.budget = budget
        self.tally = Tally(model.name, total=len(requests), account=Account(cost=0.0 if model.price else None))
        self.plan = SpendingPlan(self.tally)
        self.estimate: Estimate | None = None
        """Only a dry run has one."""
        self.why_not_asked = "not asked yet"
        self.limit_has_served = False
        """Whether a reply has come that was not cut off."""
        self.served: str | None = None
        """The one model whose replies count: that of the newest. A provider can serve a name with another."""
        self._identity = model.identity(reply_format.schema)
        self.jobs_by_key: dict[str, Job] = {}
        self._job_of_each_request = [self._job_for(request) for request in requests]
        self.jobs = sorted(self.jobs_by_key.values(), key=lambda job: job.rank)
        self.recall(self.jobs)
        self._jobs_by_prefix = Counter(job.prefix for job in self.open)
        self._output_ceilings: dict[Prefix, int] = {}
        """The most output tokens that the server has room for after a prefix, where it has said so."""
        self._too_long: set[Prefix] = set()
        self._failures_in_a_row = 0
        self._waits: list[asyncio.Timeout] = []

    def results(self) -> list[Result[Value]]:
        """One for each request, in their order."""
        not_asked = NotAsked(self.tally.stopped or self.why_not_asked)
        return [job.result if job.result and not self.estimate else not_asked for job in self._job_of_each_request]

    def account(self) -> Account:
        return replace(self.tally.account, stopped=self.tally.stopped, estimate=self.estimate)

    @property
    def open(self) -> list[Job]:
        """By rank."""
        return [job for job in self.jobs if job.result is None]

    def replies(self) -> dict[Job, Replied[Value]]:
        return {job: job.result for job in self.jobs if isinstance(job.result, Replied)}

    @cached_property
    def costs(self) -> Costs:
        schema = self.reply_format.schema
        return Costs(self.model, schema, self.cache.history(self.model.label, schema.name), self.tally, self.budget)

    @cached_property
    def _output_limit(self) -> int:
        limit = self.model.first_output_limit(self.reply_format.schema)
        longest = self.costs.history.longest_completion
        return limit if self.model.fixed_output_limit or longest <= limit else round(longest * _HEADROOM)

    def call_for(self, job: Job) -> Call:
        prompt = job.request.prompt
        if job.correction:
            prompt = Prompt(prompt.prefix, prompt.suffix + job.correction)
        limit = max(self._output_limit, job.raised_output_limit)
        limit = min(limit, self._output_ceilings.get(job.prefix, limit))
        return Call(prompt, self.reply_format.schema, limit, self.shares_prefix(job))

    def shares_prefix(self, job: Job) -> bool:
        """Whether the provider should cache the job's prefix for other jobs."""
        return self._jobs_by_prefix[job.prefix] > 1 and job.prefix.tokens >= _WORTH_CACHING

    def recall(self, jobs: Sequence[Job]) -> None:
        """Finish the jobs that the cache can answer.

        A note that a prompt was too long is followed only if it leads to a reply: it may be out of date.
        """
        requests = {job: job.request for job in jobs}
        while requests:
            keys = {job: self._key(request) for job, request in requests.items()}
            cached = self.cache.get(list(keys.values()))
            if self.served is None:
                self.served = self._model_of_the_newest(cached.values())
            smaller_requests = {}
            for job, request in requests.items():
                reply = cached.get(keys[job])
                if reply and reply.text is not None and self.is_another_model(reply.model):
                    warn_once(log, f"{self.model.name}: {_ASKED_AGAIN.format(self.served)}")
                elif reply and reply.text is not None:
                    # One that the method no longer takes for an answer is asked again.
                    with suppress(InvalidReply):
                        value = self._valid(reply.text, request)
                        replied = Replied(reply.text, value, request, reply.prompt_tokens, reply.refused_fields)
                        self._finish(job, replied)
                        self.tally.account += Account(from_cache=job.copies, reused=reply.cost or 0.0)
                elif reply and (smaller := request.smaller()):
                    smaller_requests[job] = smaller
            requests = smaller_requests

    def is_another_model(self, reported: str) -> bool:
        return self.served is not None and self.model.served_as(reported) not in (None, self.served)

    def shrink_if_too_long(self, job: Job) -> bool:
        """Once one prompt has proved too long, the others with its prefix need not try. Returns whether it shrank."""
        key = job.key
        while job.result is None and job.prefix in self._too_long and self._shrink(job):
            pass
        return job.key != key

    def shrink_if_noted(self, job: Job) -> bool:
        """Where no server can be tried, a note that the prompt was too long is believed. Returns whether it shrank."""
        noted = self.cache.get([job.key]).get(job.key)
        return noted is not None and noted.text is None and self._shrink(job)

    def claim(self, job: Job) -> bool:
        """Whether the job is ours to send. If so, the caller releases its key afterwards."""
        if job.result is None and self.cache.claim(job.key):
            # Another process may have had it answered since this one began.
            self.recall([job])
            if job.result is None:
                return True
            self.cache.release(job.key)
        return False

    def answered(self, job: Job, call: Call, answer: Answer, batch: bool = False) -> None:
        """The answer has been paid for. If the job is still open afterwards, it can be asked again at once."""
        if answer.ending is Ending.OUTPUT_LIMIT:
            self._cut_off(job, call, answer)
            return
        self.limit_has_served = True
        self._output_limit = max(self._output_limit, call.max_output_tokens)
        if answer.ending is Ending.CONTEXT_LIMIT:
            self._shorten(job, answer.ending.value)
        elif answer.ending is not Ending.COMPLETE:
            self._invalid(job, answer, answer.ending.value, _ADVICE)
        else:
            self._parse(job, call, answer, batch)

    def rejected(self, job: Job, call: Call, rejection: Rejection) -> None:
        """For a rejection that trying the same call again has not cured, or cannot cure."""
        if asks_too_long_a_wait(rejection):
            self.stop(f"the provider asks for a wait of {(rejection.retry_after or 0) / 60:,.0f} minutes: {rejection}")
        elif rejection.kind is RejectionKind.FATAL:
            self.stop(str(rejection))
        elif rejection.kind is RejectionKind.TOO_LONG:
            self._shorten(job, str(rejection))
        elif rejection.kind is RejectionKind.OUTPUT_TOO_LARGE:
            self._lower_output_limit(job, call, rejection)
        else:
            if rejection.kind is RejectionKind.UNREACHABLE:
                self.stop(str(rejection))
            self.give_up(job, str(rejection))

    def prompt_was_cut(self, job: Job, taken_back: Sequence[Job], complaint: str) -> None:
        """`taken_back` are the jobs whose replies are in the same doubt. They may be open again afterwards."""
        self._take_back(taken_back)
        for each in (job, *taken_back):
            # Also where there is no less context to try, so that no reply to the cut prompt stays in the cache.
            self.cache.note_too_long(each.key, self.model.label)
            self._shorten(each, complaint)

    def give_up(self, job: Job, reason: str, text: str | None = None, may_stop: bool = True) -> None:
        self._finish(job, GivenUp(reason, text))
        self.tally.failed += job.copies
        self._failures_in_a_row += 1
        if may_stop and self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self.stop(f"{self._failures_in_a_row} requests in a row failed, the last with: {reason}")

    def store(self, key: str, call: Call | None, answer: Answer, batch: bool) -> None:
        usage, cost = usage_of(answer, call), self.costs.of(call, answer, batch)
        reply = CachedReply(answer.text, usage.prompt, usage.completion, cost, answer.refused_fields, answer.model)
        estimated_tokens = call.prompt.tokens if call and answer.usage else 0
        self.cache.put(key, reply, self.model.label, self.reply_format.schema.name, estimated_tokens)

    def leave_out_of_plan(self, job: Job) -> None:
        """The job is finished or out of this command's hands, so its rank should not wait for it."""
        self.plan.finish(job, job.rank)
        self.budget.changed.set()

    @property
    def is_stopped(self) -> bool:
        """Once a reply cannot be stored, no model is paid for another."""
        return self.tally.stopped is not None or self.cache.failure is not None

    def stop(self, reason: str) -> None:
        self.tally.stopped = self.tally.stopped or reason
        self.budget.changed.set()
        while self._waits:
            self._waits.pop().reschedule(0)

    def stop_at_cap(self, worst_call: float | None = None) -> None:
        self.budget.is_used_up = True
        cause = f", as one call can cost {dollars(worst_call)}" if worst_call else ""
        self.stop(f"to go on could take the cost past --max-cost {self.budget.cap:g}{cause}.")

    @asynccontextmanager
    async def unless_stopped(self) -> AsyncIterator[None]:
        """For a wait that a stop should cut short. Raises `Stopped` then."""
        if self.is_stopped:
            raise Stopped
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as wait:
                self._waits.append(wait)
                try:
                    yield
                finally:
                    with suppress(ValueError):
                        self._waits.remove(wait)
        if self.is_stopped:
            raise Stopped

    def _key(self, request: Request) -> str:
        return hashlib.sha256(b"%b%b%d" % (self._identity.encode(), request.prompt.digest, request.repeat)).hexdigest()

    def _job_for(self, request: Request) -> Job:
        key = self._key(request)
        job = self.jobs_by_key.setdefault(key, Job(request, key, request.rank))
        job.copies += 1
        job.rank = min(job.rank, request.rank)
        return job

    def _finish(self, job: Job, result: Replied[Value] | GivenUp) -> None:
        job.result = result
        self.tally.done += job.copies
        self.leave_out_of_plan(job)

    def _model_of_the_newest(self, cached: Iterable[CachedReply]) -> str | None:
        replies = sorted((reply for reply in cached if reply.text is not None), key=lambda reply: -reply.created)
        return next(filter(None, (self.model.served_as(reply.model) for reply in replies)), None)

    def _take_back(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            job.result = None
            self.tally.done -= job.copies

    def _valid(self, text: str, request: Request) -> Value:
        value = self.reply_format.parse(text)
        request.check(value)
        return value

    def _parse(self, job: Job, call: Call, answer: Answer, batch: bool) -> None:
        try:
            value = self._valid(answer.text, job.request)
        except InvalidReply as fault:
            self._invalid(job, answer, str(fault), _ADVICE)
            return
        self._failures_in_a_row = 0
        served = self.model.served_as(answer.model)
        if self.is_another_model(answer.model):
            self._take_back(self.replies())
            self.stop(_ANOTHER_MODEL.format(now=served, before=self.served))
        self.served = served or self.served
        counted = answer.usage.prompt if answer.usage else 0
        # It is finished first, so that a reply that cannot be stored is still used.
        self._finish(job, Replied(answer.text, value, job.request, counted, answer.refused_fields))
        self.store(job.key, call, answer, batch)

    def _cut_off(self, job: Job, call: Call, answer: Answer) -> None:
        if call.max_output_tokens == self._output_ceilings.get(job.prefix) and job.request.smaller():
            self._shorten(job, Ending.CONTEXT_LIMIT.value)
        elif self.model.fixed_output_limit:
            self._invalid(job, answer, answer.ending.value, _ADVICE_TO_BE_BRIEF)
        else:
            only_thought = not answer.text.strip() or answer.text.lstrip().startswith("<think>")
            # A reply from a file may answer a request whose limit was raised already.
            reached = max(call.max_output_tokens, answer.usage.completion if answer.usage else 0)
            job.raised_output_limit = max(2 * reached, _THINKING_OUTPUT_LIMIT if only_thought else 0)
            self._invalid(job, answer, answer.ending.value, advice=None)

    def _invalid(self, job: Job, answer: Answer, fault: str, advice: str | None) -> None:
        """The same question would get the same reply, so the model is told what was wrong."""
        job.invalid_replies += 1
        job.fault = fault
        if job.invalid_replies >= _MOST_INVALID_REPLIES:
            self.give_up(job, fault, answer.text)
        elif advice:
            # The fault can quote the model, whose words must not open a tag.
            quoted = escaping.shortened(fault, _LONGEST_FAULT).replace("<", "&lt;").rstrip(".")
            job.correction = _CORRECTION.format(number=job.invalid_replies + 1, fault=quoted, advice=advice)

    def _lower_output_limit(self, job: Job, call: Call, rejection: Rejection) -> None:
        offered = rejection.max_output_tokens
        limit = offered if offered is not None and offered < call.max_output_tokens else call.max_output_tokens // 2
        if limit < _LEAST_OUTPUT_IN_TYPICAL_REPLIES * call.schema.typical_tokens:
            self._shorten(job, str(rejection))
        else:
            self._output_ceilings[job.prefix] = limit

    def _shorten(self, job: Job, complaint: str) -> None:
        prefix = job.prefix
        if self._shrink(job):
            self._too_long.add(prefix)
        else:
            self.give_up(job, f"too long even with the least context: {complaint}")

    def _shrink(self, job: Job) -> bool:
        """Note that the prompt is too long and give it less context, if it has any to lose."""
        smaller = job.request.smaller()
        if smaller is None:
            return False
        if self.cache.is_writable:
            self.cache.note_too_long(job.key, self.model.label)
        job.request, job.key = smaller, self._key(smaller)
        self._jobs_by_prefix[job.prefix] += 1
        self.recall([job])
        return True
