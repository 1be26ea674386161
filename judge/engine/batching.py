"""Send a judge's jobs through its provider's batch service, and collect the batches of earlier runs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from judge.engine.cache import OpenBatch
from judge.engine.jobs import Job
from judge.engine.ledger import ERROR_TRIES, Ledger
from judge.engine.ordering import group_by_prefix
from judge.judges.protocol import Answer, Batches, InvalidReply, Outcome, ProviderError, Rejection, Usage

log = logging.getLogger(__name__)
Value = TypeVar("Value")

MAX_BYTES = 100 * 10**6
"""Half of the smaller provider's limit. A batch is built in memory, and a smaller one uploads more surely."""
_PASSING = ("transient", "unreachable", "lost", "rate limit")


class Batcher:
    def __init__(self, service: Batches, ledger: Ledger) -> None:
        self._service, self._ledger, self._jobs, self._cache = service, ledger, ledger.jobs, ledger.jobs.cache
        self._size, self._one_at_a_time = service.max_requests, False
        self._reserved: dict[str, float] = {}

    async def run(self, submit: bool) -> None:
        """Collect every open batch that holds one of our jobs. With `submit`, go on until no job is left."""
        try:
            while True:
                await self._collect_open()
                self._jobs.recall(self._jobs.open)
                if not submit or not self._jobs.open or self._ledger.stopped:
                    return
                for part in self._parts():
                    if not await self._submit(part) or self._one_at_a_time:
                        break
        except ProviderError as error:
            self._ledger.stop(f"its batch service failed: {error}")
        finally:
            for token in list(self._reserved):
                self._release(token)

    def _parts(self) -> Iterator[dict[str, tuple[Job, bytes]]]:
        for job in self._jobs.open:
            self._ledger.skip_if_too_long(job)
        part: dict[str, tuple[Job, bytes]] = {}
        size = 0
        for jobs in group_by_prefix(self._jobs.open).values():
            for job in jobs:
                line = self._service.line(job.key, job.request, job.room, job.shared)
                if part and (len(part) >= self._size or size + len(line) >= MAX_BYTES):
                    yield part
                    part, size = {}, 0
                part[job.key] = (job, line)
                size += len(line) + 1
        if part:
            yield part

    async def _submit(self, part: dict[str, tuple[Job, bytes]]) -> bool:
        """Submit as much of the part as the budget allows, and say whether that was all."""
        budget, keys, amount = self._ledger.budget, list[str](), 0.0
        for key, (job, _) in part.items():
            most = self._ledger.most(job, batch=True)
            if amount + most > budget.free and (keys or self._reserved):
                break
            keys.append(key)
            amount += most
        if not keys:
            return False
        if not await budget.reserve(amount):
            self._ledger.stop_at_cap()
            return False
        batch = self._cache.begin_batch(self._ledger.model, keys)
        self._reserved[batch.token] = amount
        if not batch.keys:
            self._end(batch)
            return True
        lines = [part[key][1] for key in keys if key in batch.keys]
        tried = False

        async def submit_once() -> str:
            nonlocal tried
            # A submission whose answer was lost may have arrived.
            found = await self._find(batch) if tried else None
            tried = True
            return found or await self._service.submit(lines, batch.token)

        try:
            id = await _retried(submit_once)
        except ProviderError as error:
            if error.rejection.kind not in _PASSING:
                self._end(batch)
            raise
        self._cache.confirm_batch(batch.token, id)
        log.info("%s: submitted batch %s with %s requests.", self._ledger.spec.name, id, f"{len(lines):,}")
        return len(keys) == len(part)

    async def _find(self, batch: OpenBatch) -> str | None:
        return await self._service.find(batch.token, len(batch.keys), batch.created, self._cache.batch_ids())

    async def _collect_open(self) -> None:
        pause, announced = 0.25, False
        while True:
            wanted = {job.key for job in self._jobs.open}
            batches = [b for b in self._cache.open_batches() if b.keys & wanted or b.token in self._reserved]
            if not batches or self._ledger.budget.failure:
                return
            if not announced:
                announced = True
                log.info("%s: waiting for batches. It is safe to stop, and to run this again.", self._ledger.spec.name)
            if not any([await self._poll(batch) for batch in batches]):
                await asyncio.sleep(pause)
                pause = min(60.0, pause * 1.5)

    async def _poll(self, batch: OpenBatch) -> bool:
        """Collect the batch if it has ended, and say whether anything changed."""
        if (id := batch.id) is None:
            if batch.owner != self._cache.owner and self._cache.is_alive(batch.owner):
                return False
            if found := await _retried(lambda: self._find(batch)):
                self._cache.confirm_batch(batch.token, found)
            else:
                self._end(batch)
            return True
        try:
            state = await _retried(lambda: self._service.state(id))
        except ProviderError as error:
            if error.rejection.message.startswith("404"):
                self._end(batch)
                raise ProviderError(
                    Rejection("fatal", f"batch {id} is gone. The next run asks for it again.")
                ) from None
            raise
        if not state.ended:
            return False
        if state.queue_full and (len(batch.keys) > 1 or not self._one_at_a_time):
            self._size, self._one_at_a_time = max(1, min(self._size, len(batch.keys) // 2)), True
        elif state.queue_full or state.failure:
            self._ledger.stop(f"batch {id} failed: {state.failure or 'the account has no room for queued tokens'}")
        else:
            self._record(batch, await _retried(lambda: self._results(id)))
        self._end(batch)
        return True

    async def _results(self, id: str) -> dict[str, Outcome]:
        return {key: outcome async for key, outcome in self._service.results(id)}

    def _record(self, batch: OpenBatch, outcomes: dict[str, Outcome]) -> None:
        jobs = {job.key: job for job in self._jobs.open}
        for key in batch.keys:
            outcome = outcomes.get(key) or Rejection("transient", "the batch ended without this line")
            if key in jobs:
                self._ledger.record(jobs[key], outcome, None, batch=True)
            elif isinstance(outcome, Answer) and not outcome.fault and not self._cache.get([key]):
                # Another run asked for this line. It is paid for, so it is kept.
                with suppress(InvalidReply):
                    self._jobs.task.parse(outcome.text)
                    self._cache.put(key, self._ledger.model, outcome.text, outcome.usage or Usage(), None)

    def _end(self, batch: OpenBatch) -> None:
        self._cache.end_batch(batch.token)
        self._release(batch.token)

    def _release(self, token: str) -> None:
        self._ledger.budget.settle(self._reserved.pop(token, None), 0.0)


async def _retried(call: Callable[[], Awaitable[Value]]) -> Value:
    for tries in range(1, ERROR_TRIES + 2):
        try:
            return await call()
        except ProviderError as error:
            if error.rejection.kind not in _PASSING:
                raise
            await asyncio.sleep(min(60.0, error.rejection.retry_after or 0.25 * 2**tries))
    return await call()
