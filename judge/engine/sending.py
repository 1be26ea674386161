"""Send one model's jobs as direct calls. One loop decides what goes next, and when."""

import asyncio
from contextlib import suppress

from judge.engine.calling import TIMED_OUT, Caller, Clearance, Receipt
from judge.engine.cut_prompts import Reading
from judge.engine.jobs import Job
from judge.engine.ledger import Ledger
from judge.engine.ordering import Ordering, Turn
from judge.engine.requests import Replied
from judge.problems import StorageError
from judge.providers.calls import Answer, Call
from judge.providers.provider import Provider

_CLAIM_POLL_SECONDS = 0.5
_LONGEST_ALONE_SECONDS = 60.0
"""How long the others wait for the first reply, where it has something to teach."""
_FEW_CALLS = 16
"""So many go at once to a model that has answered before. To gather speed would delay every step of a reranker."""


class Sender:
    """Jobs that another process puts into a batch meanwhile are left open."""

    def __init__(self, provider: Provider, ledger: Ledger) -> None:
        self._ledger = ledger
        self._jobs = ledger.jobs
        self._model = ledger.model
        self._caller = Caller(provider, ledger)
        self._cache = ledger.resources.cache
        self._admission = ledger.resources.admission
        spacing = 0.0 if self._model.foreign_endpoint else self._model.service.prefix_spacing
        self._ordering = Ordering(self._jobs, spacing, lambda rank: self._admission.admits(self._jobs, rank))
        self._loop = asyncio.get_running_loop()
        self._alone_until = self._loop.time() + _LONGEST_ALONE_SECONDS
        self._changed = self._jobs.changed
        self._in_flight = 0
        self._delayed = 0

    async def run(self) -> None:
        """Calls in flight are finished even after a stop, as they are paid for."""
        if len(self._jobs.open) <= _FEW_CALLS and self._jobs.experience.has_answered_before:
            self._jobs.channel.pacer.skip_the_opening()
        alarm = self._loop.call_at(self._alone_until, self._changed.set)
        async with asyncio.TaskGroup() as calls:
            try:
                while not self._ledger.stopped and (self._ordering.has_jobs or self._in_flight or self._delayed):
                    await self._start_next(calls)
            except StorageError as error:
                self._ledger.resources.halt.because_of(error)
        alarm.cancel()

    async def _start_next(self, calls: asyncio.TaskGroup) -> None:
        if self._ordering.has_jobs and self._admission.is_hopeless(self._jobs):
            self._ledger.stop_at_cap()
            return
        goes_alone = self._goes_alone()
        has_slot = self._in_flight < (1 if goes_alone else self._model.concurrency)
        turn = self._ordering.take(self._loop.time(), spaced=not goes_alone) if has_slot else None
        if turn is None:
            await self._wait_for_a_change()
        elif self._claim(turn.job) and (clearance := await self._clear(turn)):
            self._in_flight += 1
            calls.create_task(self._call(turn, clearance))
        else:
            self._ordering.done(turn, answered=False)
            await asyncio.sleep(0)

    def _goes_alone(self) -> bool:
        """The first reply tells which output limit an unknown model needs, and what a call costs under a cap."""
        can_teach = self._ledger.resources.budget.is_capped or not self._model.is_listed
        return can_teach and not self._jobs.experience.limit_has_served and self._loop.time() < self._alone_until

    async def _wait_for_a_change(self) -> None:
        if self._admission.is_closed and not self._in_flight and not self._delayed:
            self._ledger.stop_at_cap()
            return
        self._changed.clear()
        await self._changed.wait()

    def _claim(self, job: Job) -> bool:
        """Whether the job is ours to send as it is. If not, it comes round again unless it is finished or batched."""
        key = job.key
        self._ledger.skip_if_too_long(job)
        if job.result or job.key != key:
            self._put_back(job)
            return False
        if not self._cache.claims.claim(key):
            self._put_back(job, _CLAIM_POLL_SECONDS)
            return False
        # Another process may have taken it since this one began. A batch's replies are stored before it ends.
        is_batched = self._cache.batches.holds(key)
        self._jobs.recall([job])
        if is_batched or job.result:
            self._cache.claims.release(key)
            self._admission.excuse(self._jobs, job)
            return False
        return True

    async def _clear(self, turn: Turn) -> Clearance | None:
        call = self._jobs.call_for(turn.job)
        clearance = await self._caller.clear(call, prefix_is_cached=turn.group.warm and call.cache_prefix)
        if clearance is None:
            self._cache.claims.release(turn.job.key)
        return clearance

    async def _call(self, turn: Turn, clearance: Clearance) -> None:
        job, key = turn.job, turn.job.key
        receipt = await self._caller.make(clearance, was_refused_before=job.rate_limits > 0)
        try:
            self._put_back(job, await self._act_on(job, clearance.call, receipt))
        except StorageError as error:
            self._ledger.resources.halt.because_of(error)
        # Storing a reply ends its claim.
        if not isinstance(job.result, Replied) or job.key != key:
            with suppress(StorageError):
                self._cache.claims.release(key)
        self._in_flight -= 1
        self._ordering.done(turn, answered=isinstance(receipt.outcome, Answer))
        self._changed.set()

    async def _act_on(self, job: Job, call: Call, receipt: Receipt) -> float:
        """Returns the seconds after which to ask again, if the job is still open."""
        outcome = receipt.outcome
        if outcome is TIMED_OUT:
            self._ledger.timed_out(job)
        elif not isinstance(outcome, Answer):
            return self._ledger.rejected(job, call, outcome)
        elif not self._model.may_cut_prompts or await self._was_read_whole(job, call, outcome):
            self._ledger.answered(job, call, outcome, receipt.cost)
        return 0.0

    async def _was_read_whole(self, job: Job, call: Call, answer: Answer) -> bool:
        """If not, the job has been dealt with."""
        channel = self._jobs.channel
        reading = await channel.cut_detector.reading(call, answer, self._caller.ask_aside)
        if not channel.cut_detector.has_a_true_count(call, answer):
            channel.warn_once("the server does not count tokens, so a prompt that it cuts would go unnoticed.")
        if reading is Reading.CUT:
            assert answer.usage is not None
            for reopened in self._ledger.prompts_were_cut(job, answer.usage.prompt):
                self._put_back(reopened)
        elif reading is Reading.UNKNOWN and not self._ledger.stopped:
            self._ledger.give_up(job, "the server may have cut the prompt, and a test of that got no answer")
        return reading is Reading.WHOLE

    def _put_back(self, job: Job, delay: float = 0.0) -> None:
        """A job that waits holds no slot."""

        def come_back() -> None:
            self._delayed -= 1
            self._ordering.put_back(job)
            self._changed.set()

        if job.result is None and delay:
            self._delayed += 1
            self._loop.call_later(delay, come_back)
        elif job.result is None:
            self._ordering.put_back(job)
