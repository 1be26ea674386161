"""Send a judge's jobs as direct calls. One loop decides what goes next, and when."""

import asyncio
import math
from contextlib import suppress

from asyncio_throttle import Throttler

from judge.engine.jobs import Job
from judge.engine.ledger import LONGEST_WAIT, Ledger
from judge.engine.ordering import Group, Ordering
from judge.engine.pacing import Pacer, Ticket
from judge.judges.protocol import Answer, Provider
from judge.problems import StorageError

DEFAULT_CONCURRENCY = 32
_CLAIM_POLL = 0.5
# OpenAI's cache starts to miss past about 15 calls a minute on one prefix.
_OPENAI_SPACING = 4.0


def _throttler(rpm: int) -> Throttler:
    """Short periods that add up to at most `rpm`: one period of a minute would let all go at once."""
    count = math.ceil(rpm / 120)
    return Throttler(count, 60 / (rpm // count), retry_interval=0.005)


class Sender:
    def __init__(self, provider: Provider, ledger: Ledger) -> None:
        spec = ledger.spec
        self._provider, self._ledger, self._cache = provider, ledger, ledger.jobs.cache
        self._slots = spec.concurrency or (1 if spec.provider == "local" else DEFAULT_CONCURRENCY)
        self._throttler = _throttler(spec.rpm) if spec.rpm else None
        self._pacer = Pacer(spec.tpm)
        # Under a cap, finishing documents matters more: half a document has no score.
        spaced = spec.provider == "openai" and not spec.compatible and ledger.budget.cap == math.inf
        self._ordering = Ordering(ledger.jobs.open, _OPENAI_SPACING if spaced else 0.0)
        self._loop, self._changed = asyncio.get_running_loop(), asyncio.Event()
        self._in_flight = self._delayed = 0

    async def run(self) -> None:
        """Calls in flight are finished even after a stop, as they are paid for."""
        async with asyncio.TaskGroup() as calls:
            try:
                while not self._ledger.stopped and (self._ordering or self._in_flight or self._delayed):
                    taken = self._ordering.take(self._loop.time()) if self._in_flight < self._slots else None
                    if taken is None:
                        self._changed.clear()
                        await self._changed.wait()
                    elif cleared := await self._clear(taken[0]):
                        self._in_flight += 1
                        calls.create_task(self._call(*taken, *cleared))
                    else:
                        self._ordering.done(taken[1], answered=False)
                        await asyncio.sleep(0)
            except StorageError as error:
                self._ledger.budget.failure = error

    async def _clear(self, job: Job) -> tuple[Ticket, float] | None:
        """Get the claim, the money and the provider's time for a call. None if it is not to be sent now."""
        ledger = self._ledger
        key = job.key
        ledger.skip_if_too_long(job)
        if job.result or job.key != key or not self._cache.claim(key):
            self._again(job, _CLAIM_POLL if job.key == key else 0)
            return None
        # Another process may have answered it since the run began.
        ledger.jobs.recall([job])
        if job.result or job.key != key:
            self._cache.release(key)
            self._again(job, 0)
            return None
        reserved = ledger.most(job)
        if not await ledger.budget.reserve(reserved):
            ledger.stop_at_cap()
            self._cache.release(key)
            return None
        await self._pace()
        if self._throttler:
            await self._throttler.acquire()
            await self._pace()
        if ledger.stopped:
            ledger.budget.settle(reserved, 0.0)
            self._cache.release(key)
            return None
        return self._pacer.send(self._loop.time(), job.request.tokens), reserved

    async def _pace(self) -> None:
        while not self._ledger.stopped and (delay := self._pacer.wait(self._loop.time())):
            await asyncio.sleep(min(delay, 0.5))

    async def _call(self, job: Job, group: Group, ticket: Ticket, reserved: float) -> None:
        key = job.key
        outcome, limits = await self._provider.send(job.request, job.room, job.shared)
        if isinstance(outcome, Answer):
            self._pacer.answered(
                ticket, outcome.usage.prompt + outcome.usage.completion if outcome.usage else 0, limits
            )
        elif outcome.kind == "rate limit" and (outcome.retry_after or 0) <= LONGEST_WAIT:
            self._pacer.refused(ticket, self._loop.time(), outcome.retry_after, retried=job.refusals > 0)
        try:
            delay = self._ledger.record(job, outcome, reserved)
            if delay is not None:
                self._again(job, delay)
        except StorageError as error:
            self._ledger.budget.failure = error
        if not job.answered:
            with suppress(StorageError):
                self._cache.release(key)
        self._in_flight -= 1
        self._ordering.done(group, answered=isinstance(outcome, Answer))
        self._changed.set()

    def _again(self, job: Job, delay: float) -> None:
        """A job that waits holds no slot."""

        def put_back() -> None:
            self._delayed -= 1
            self._ordering.put_back(job)
            self._changed.set()

        if job.result is None:
            self._delayed += 1
            self._loop.call_later(delay, put_back)
