"""Send one model's jobs through its provider's batch service, and collect the batches of earlier runs."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from judge.accounts import Usage
from judge.engine.batch_notes import OpenBatch
from judge.engine.budget import Reservation
from judge.engine.cache import CachedReply
from judge.engine.jobs import Job, group_by_prefix
from judge.engine.ledger import Ledger
from judge.engine.requests import InvalidReply
from judge.providers.calls import Answer, Ending, Outcome, ProviderError, Rejection, RejectionKind
from judge.providers.provider import Batches, BatchState

log = logging.getLogger(__name__)

MAX_BYTES = 100 * 10**6
"""Half of the smaller provider's limit. A batch is built in memory, and a smaller one uploads more surely."""
_FIRST_POLL_SECONDS = 0.25
_LONGEST_POLL_SECONDS = 60.0
_POLL_GROWTH = 1.5
_NO_LINE = Rejection(RejectionKind.TRANSIENT, "the batch ended without this line")


@dataclass(frozen=True, slots=True)
class _Line:
    job: Job
    content: bytes


class Batcher:
    def __init__(self, service: Batches, ledger: Ledger) -> None:
        self._service = service
        self._ledger = ledger
        self._jobs = ledger.jobs
        self._cache = ledger.resources.cache
        self._budget = ledger.resources.budget
        self._retried = ledger.resources.retry.retried
        self._most_lines = service.max_requests
        self._one_at_a_time = False
        self._reservations: dict[str, Reservation] = {}
        """For the batches that this run submitted, by token."""

    async def run(self, submit: bool) -> None:
        """Collect every open batch that holds one of our jobs. With `submit`, go on until no job is left."""
        try:
            await self._collect_open()
            while submit and self._jobs.open and not self._ledger.stopped:
                for lines in self._batches_of_lines():
                    if not await self._submit(lines) or self._one_at_a_time:
                        break
                await self._collect_open()
        except ProviderError as error:
            self._ledger.stop(f"its batch service failed: {error}")
        finally:
            for reservation in self._reservations.values():
                self._budget.release(reservation)

    def _batches_of_lines(self) -> Iterator[list[_Line]]:
        for job in self._jobs.open:
            self._ledger.skip_if_too_long(job)
        lines: list[_Line] = []
        size = 0
        for jobs in group_by_prefix(self._jobs.open).values():
            for job in jobs:
                line = _Line(job, self._service.line(job.key, self._jobs.call_for(job)))
                if lines and (len(lines) >= self._most_lines or size + len(line.content) >= MAX_BYTES):
                    yield lines
                    lines, size = [], 0
                lines.append(line)
                size += len(line.content) + 1
        if lines:
            yield lines

    async def _submit(self, lines: list[_Line]) -> bool:
        """Submit as many of the lines as the budget allows, and say whether that was all."""
        affordable = self._affordable(lines)
        if not affordable:
            return False
        reservation = await self._budget.reserve(sum(self._ledger.worst_cost(line.job) for line in affordable))
        if reservation is None:
            self._ledger.stop_at_cap()
            return False
        batch = self._cache.batches.begin(self._ledger.model.label, [line.job.key for line in affordable])
        self._reservations[batch.token] = reservation
        if not batch.keys:
            self._end(batch)
            return True
        contents = {line.job.key: line.content for line in affordable if line.job.key in batch.keys}
        id = await self._create(batch, list(contents.values()))
        self._cache.batches.confirm(batch, id)
        log.info("%s: submitted batch %s with %s requests.", self._ledger.model.name, id, f"{len(contents):,}")
        return len(affordable) == len(lines)

    def _affordable(self, lines: list[_Line]) -> list[_Line]:
        """With no batch of ours under way, at least the first: only `reserve` can tell that it never fits."""
        free = self._budget.free
        for count, line in enumerate(lines):
            free -= self._ledger.worst_cost(line.job)
            if free < 0:
                return lines[: count if self._reservations else max(1, count)]
        return lines

    async def _create(self, batch: OpenBatch, contents: list[bytes]) -> str:
        tried = False

        async def create_once() -> str:
            nonlocal tried
            # A submission whose answer was lost may have arrived.
            found = await self._find(batch) if tried else None
            tried = True
            return found or await self._service.submit(contents, batch.token)

        try:
            return await self._retried(create_once)
        except ProviderError as error:
            if not error.rejection.passes:
                self._end(batch)
            raise

    async def _find(self, batch: OpenBatch) -> str | None:
        return await self._service.find(batch.token, len(batch.keys), batch.created, self._cache.batches.known_ids())

    async def _collect_open(self) -> None:
        pause = _FIRST_POLL_SECONDS
        if self._awaited():
            log.info("%s: waiting for batches. It is safe to stop, and to run this again.", self._ledger.model.name)
        while (batches := self._awaited()) and not self._ledger.resources.halt.failure:
            changes = [await self._poll(batch) for batch in batches]
            if not any(changes):
                await asyncio.sleep(pause)
                pause = min(_LONGEST_POLL_SECONDS, pause * _POLL_GROWTH)
        self._jobs.recall(self._jobs.open)

    def _awaited(self) -> list[OpenBatch]:
        wanted = {job.key for job in self._jobs.open}
        batches = self._cache.batches.open_batches()
        return [batch for batch in batches if batch.keys & wanted or batch.token in self._reservations]

    async def _poll(self, batch: OpenBatch) -> bool:
        """Collect the batch if it has ended, and say whether anything changed."""
        id = batch.id
        if id is None:
            return await self._settle_unconfirmed(batch)
        state = await self._state(batch, id)
        if not state.ended:
            return False
        if state.queue_full and (len(batch.keys) > 1 or not self._one_at_a_time):
            self._most_lines = max(1, min(self._most_lines, len(batch.keys) // 2))
            self._one_at_a_time = True
        elif state.queue_full or state.failure:
            self._ledger.stop(f"batch {id} failed: {state.failure or 'the account has no room for queued tokens'}")
        else:
            self._record(batch, await self._retried(lambda: self._outcomes(id)))
        self._end(batch)
        return True

    async def _settle_unconfirmed(self, batch: OpenBatch) -> bool:
        claims = self._cache.claims
        if batch.owner != claims.owner and claims.is_alive(batch.owner):
            return False
        if found := await self._retried(lambda: self._find(batch)):
            self._cache.batches.confirm(batch, found)
        else:
            self._end(batch)
        return True

    async def _state(self, batch: OpenBatch, id: str) -> BatchState:
        try:
            return await self._retried(lambda: self._service.state(id))
        except ProviderError as error:
            if error.rejection.status != HTTPStatus.NOT_FOUND:
                raise
        self._end(batch)
        raise ProviderError(Rejection(RejectionKind.FATAL, f"batch {id} is gone. The next run asks for it again."))

    async def _outcomes(self, id: str) -> dict[str, Outcome]:
        return {line.key: line.outcome async for line in self._service.results(id)}

    def _record(self, batch: OpenBatch, outcomes: dict[str, Outcome]) -> None:
        jobs = {job.key: job for job in self._jobs.open}
        for key in batch.keys:
            outcome = outcomes.get(key, _NO_LINE)
            if key in jobs:
                self._ledger.record(jobs[key], outcome)
            elif isinstance(outcome, Answer):
                self._keep_for_another_run(key, outcome)

    def _keep_for_another_run(self, key: str, answer: Answer) -> None:
        """It is paid for, so it is kept."""
        if answer.ending is Ending.COMPLETE and not self._cache.get([key]):
            with suppress(InvalidReply):
                self._jobs.reply_format.parse(answer.text)
                self._cache.put(key, self._ledger.model.label, CachedReply(answer.text), answer.usage or Usage(), None)

    def _end(self, batch: OpenBatch) -> None:
        self._cache.batches.end(batch)
        if reservation := self._reservations.pop(batch.token, None):
            self._budget.release(reservation)
