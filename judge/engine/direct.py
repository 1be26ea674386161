"""Direct calls: each with its money, its pace, its deadline and its tries, in the order that suits a prefix cache."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from judge.accounts import Account, Usage
from judge.engine.cut_prompts import CutDetector, Reading
from judge.engine.pacing import Pacer, Ticket
from judge.engine.retries import Tries, asks_too_long_a_wait, retried
from judge.engine.work import Job, Stopped, Work
from judge.problems import StorageError
from judge.providers.calls import Amounts, Answer, Call, Outcome, Prefix, Provider, Rejection, RejectionKind

_MOST_TIMEOUTS_IN_A_ROW = 10
_LONGEST_ALONE_SECONDS = 60.0
"""How long the others wait for the first reply, where it has something to teach."""
_FEW_CALLS = 16
"""So many go at once to a model that has answered before. To gather speed would delay every step of a reranker."""
_MOST_RESTING = 512
"""With more prefixes waiting their turn, the first would expire before its next call."""


@dataclass(frozen=True, slots=True)
class Client:
    """An engine's connection to one model. It outlives each `Work`, so what was learned of the server stays."""

    provider: Provider
    pacer: Pacer
    cut_detector: CutDetector


class Caller:
    """Makes calls on one work's account."""

    def __init__(self, work: Work[Any], client: Client) -> None:
        self.work = work
        self.client = client
        self.waiting = 0
        """How many calls wait for money or for their turn."""
        self._answers = 0
        self._timeouts_in_a_row = 0

    async def ask(self, call: Call, prefix_is_cached: bool = False) -> Outcome:
        """Try the call until it passes or is given up. Raises `Stopped` if the model stops first."""
        ticket = self.client.pacer.ticket()
        cached_tokens = call.prompt.prefix.tokens if prefix_is_cached else 0
        tries, answers_before = Tries(), self._answers

        async def attempt() -> Outcome:
            nonlocal answers_before
            # Anew for each try, as the first answer shows how far off our estimate of the tokens is.
            ticket.amounts = self._amounts(call, self.work.costs.expected_usage(call.prompt.tokens, cached_tokens))
            outcome = await self._try(call, ticket)
            # While others get through, the limit is one that passes.
            if self._answers > answers_before:
                del tries.failures[RejectionKind.RATE_LIMIT]
            answers_before = self._answers
            return outcome

        return await retried(attempt, tries, self._sleep)

    async def _try(self, call: Call, ticket: Ticket) -> Outcome:
        work, reserved = self.work, None
        try:
            self.waiting += 1
            try:
                async with work.unless_stopped():
                    reserved = await work.budget.reserve(lambda: work.costs.worst(call))
                    if reserved is None:
                        work.stop_at_cap(work.costs.worst(call))
                    else:
                        await self.client.pacer.wait_for_turn(ticket)
            finally:
                self.waiting -= 1
                work.budget.changed.set()
            return await self._send(call, ticket)
        finally:
            if reserved is not None:
                work.budget.release(reserved)

    async def _send(self, call: Call, ticket: Ticket) -> Outcome:
        work, pacer = self.work, self.client.pacer
        work.tally.account += Account(calls=1)
        try:
            outcome = await work.model.within_deadline(self.client.provider.send(call), RejectionKind.FATAL)
        except asyncio.CancelledError:
            work.costs.pay_unconfirmed(work.costs.worst(call))
            raise
        if isinstance(outcome, Answer):
            self._answers += 1
            self._timeouts_in_a_row = 0
            answer = self.client.cut_detector.believed(call, outcome)
            pacer.answered(ticket, self._amounts(call, answer.usage) if answer.usage else {}, answer.limits)
            work.costs.pay(call, answer)
            return answer
        if outcome.may_be_billed:
            work.costs.pay_unconfirmed(work.costs.worst(call))
        if outcome.kind is RejectionKind.TIMED_OUT:
            self._timeouts_in_a_row += 1
            if self._timeouts_in_a_row >= _MOST_TIMEOUTS_IN_A_ROW:
                work.stop(outcome.message)
        if outcome.kind is RejectionKind.RATE_LIMIT:
            work.tally.account += Account(rate_limited=1)
            if not asks_too_long_a_wait(outcome):
                pacer.refused(ticket, outcome.retry_after)
        return outcome

    def _amounts(self, call: Call, usage: Usage) -> Amounts:
        tokens = self.work.model.service.counts_as(usage, call.max_output_tokens)
        return {"requests": 1, "tokens": max(1, tokens), "output_tokens": usage.completion}

    async def _sleep(self, seconds: float) -> None:
        async with self.work.unless_stopped():
            await asyncio.sleep(seconds)


@dataclass(slots=True, eq=False)
class _Group:
    """The jobs that share a rank and a prefix. It is `warm` once its calls need not wait for each other."""

    rank: int
    warm: bool
    jobs: deque[Job] = field(default_factory=deque)
    in_flight: int = 0
    last_sent: float = 0.0


class Sender:
    """Sends jobs once through. Those that another process is sending, or has put into a batch, are left open.

    A provider's cache entry can be read only after the first reply that wrote it, and lasts minutes. So a prefix's
    first call goes alone while other prefixes fill the slots, and a prefix that has begun comes before one that has
    not. Prefixes begin in the order of their ranks.
    """

    def __init__(self, caller: Caller, jobs: Sequence[Job]) -> None:
        self._caller = caller
        self._work = work = caller.work
        self._loop = asyncio.get_running_loop()
        self._alone_until = self._loop.time() + _LONGEST_ALONE_SECONDS
        self._spacing = 0.0 if work.model.foreign_endpoint else work.model.service.prefix_spacing
        self._in_flight = 0
        self._jobs = set(jobs)
        self._groups: dict[tuple[int, Prefix], _Group] = {}
        for job in jobs:
            self._group_of(job, warm=not work.shares_prefix(job)).jobs.append(job)
        # Dictionaries as ordered sets. A begun group with jobs left is idle or, with a call in flight, busy.
        self._new = OrderedDict.fromkeys(self._groups.values())
        self._idle: dict[_Group, None] = {}
        self._busy: dict[_Group, None] = {}
        if len(jobs) <= _FEW_CALLS and work.costs.history.replies:
            caller.client.pacer.opening_gap = 0.0

    async def run(self) -> None:
        """Calls in flight are finished even after a stop, as they are paid for."""
        work, budget = self._work, self._work.budget
        alarm = self._loop.call_at(self._alone_until, budget.changed.set)
        async with asyncio.TaskGroup() as tasks:
            while not work.is_stopped and (self._new or self._idle or self._busy or self._in_flight):
                if group := self._next_group():
                    tasks.create_task(self._send_next_of(group))
                    # Lets it take its job and its place in the line.
                    await asyncio.sleep(0)
                elif budget.is_used_up and not self._in_flight:
                    work.stop_at_cap()
                else:
                    await budget.wait_for_a_change()
        alarm.cancel()

    def _next_group(self) -> _Group | None:
        """None if no call can go now, so that each is chosen as late as can be."""
        work, now = self._work, self._loop.time()
        # The first reply tells which output limit an unknown model needs, and what a call costs under a cap.
        can_teach = work.budget.is_capped or not work.model.is_listed
        goes_alone = can_teach and not work.limit_has_served and now < self._alone_until
        if self._caller.waiting or self._in_flight >= (1 if goes_alone else work.model.concurrency):
            return None
        idle, new = next(iter(self._idle), None), next(iter(self._new), None)
        # A prefix rests between its calls while there are others to begin.
        rests = idle and not goes_alone and now - idle.last_sent < self._spacing and len(self._idle) < _MOST_RESTING
        if new and (idle is None or rests) and work.budget.admits(work.plan, new.rank):
            del self._new[new]
            return new
        return idle or next((busy for busy in self._busy if busy.warm), None)

    async def _send_next_of(self, group: _Group) -> None:
        job = group.jobs.popleft()
        group.last_sent = self._loop.time()
        self._count(group, +1)
        # The cache keeps a failure to store, which stops all work.
        with suppress(Stopped, StorageError):
            if self._work.shrink_if_too_long(job):
                self._put_back(job)
            elif self._work.claim(job):
                key = job.key
                try:
                    await self._ask(job, group)
                finally:
                    self._work.cache.release(key)
                self._put_back(job)
            else:
                self._work.leave_out_of_plan(job)
        self._count(group, -1)

    async def _ask(self, job: Job, group: _Group) -> None:
        work, call = self._work, self._work.call_for(job)
        outcome = await self._caller.ask(call, prefix_is_cached=group.warm and call.cache_prefix)
        if isinstance(outcome, Rejection):
            work.rejected(job, call, outcome)
            return
        group.warm = True
        if not work.model.may_cut_prompts or await self._was_read_whole(job, call, outcome):
            work.answered(job, call, outcome)

    async def _was_read_whole(self, job: Job, call: Call, answer: Answer) -> bool:
        """If not, the job has been dealt with."""
        work, detector = self._work, self._caller.client.cut_detector
        reading = await detector.reading(call, answer, self._caller.ask)
        if reading is Reading.CUT:
            replies = work.replies()
            if answer.usage and detector.counts_tokens:
                alike = [each for each, reply in replies.items() if reply.prompt_tokens == answer.usage.prompt]
                complaint = f"the server truncated the prompt to {answer.usage.prompt:,} tokens"
            else:
                # Replies from the cache were tested when they came.
                alike = [each for each in replies if each in self._jobs and detector.is_in_doubt(each.request.prompt)]
                complaint = "the server does not count tokens, and did not show that it reads the prompt whole"
            work.prompt_was_cut(job, alike, f"{complaint}. Give it a longer context.")
            for taken_back in alike:
                self._put_back(taken_back)
        elif reading is Reading.UNKNOWN and not work.is_stopped:
            work.give_up(job, "the server may have cut the prompt, and a test of that got no answer")
        return reading is Reading.WHOLE

    def _group_of(self, job: Job, warm: bool) -> _Group:
        return self._groups.setdefault((job.rank, job.prefix), _Group(job.rank, warm))

    def _put_back(self, job: Job) -> None:
        """If it is still open. One whose context has shrunk joins the others with its new prefix."""
        if job.result is None:
            group = self._group_of(job, warm=False)
            group.jobs.appendleft(job)
            if group not in self._new:
                self._count(group, 0)

    def _count(self, group: _Group, more_in_flight: int) -> None:
        self._in_flight += more_in_flight
        group.in_flight += more_in_flight
        self._idle.pop(group, None)
        self._busy.pop(group, None)
        if group.jobs:
            begun = self._busy if group.in_flight else self._idle
            begun[group] = None
        self._work.budget.changed.set()
