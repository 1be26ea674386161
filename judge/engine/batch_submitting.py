"""Put one model's jobs into batches, each job once."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from judge.engine.batch_notes import OpenBatch
from judge.engine.budget import Reservation
from judge.engine.jobs import Job, group_by_prefix
from judge.engine.ledger import Ledger
from judge.providers.calls import ProviderError, Rejection, RejectionKind
from judge.providers.http_errors import redact
from judge.providers.provider import Batches

log = logging.getLogger(__name__)
Returned = TypeVar("Returned")

MAX_BYTES = 100 * 10**6
"""Half of the smaller provider's limit. A batch is built in memory, and a smaller one uploads more surely."""
SHOW_UP_SECONDS = 30.0
"""How long a batch may take to show in the provider's list after a submission that got no answer."""
_FIRST_LOOK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class _Line:
    job: Job
    content: bytes
    worst_cost: float


class Submitter:
    def __init__(self, service: Batches, ledger: Ledger) -> None:
        self._service = service
        self._ledger = ledger
        self._jobs = ledger.jobs
        self._cache = ledger.resources.cache
        self._budget = ledger.resources.budget
        self._most_lines = service.max_requests
        self._queue_is_capped = False
        self._has_told_of_the_queue = False
        self.reservations: dict[str, Reservation] = {}
        """For the open batches that this command submitted, by token."""
        self.submitted_twice: set[str] = set()
        """The tokens of those whose first submission may yet show up."""

    async def call(self, request: Callable[[], Awaitable[Returned]]) -> Returned:
        """A call to the batch service, with its deadline and its retries."""
        return await self._ledger.resources.retry.retried(lambda: self._within_deadline(request))

    async def _within_deadline(self, request: Callable[[], Awaitable[Returned]]) -> Returned:
        try:
            async with asyncio.timeout(self._ledger.model.timeout):
                return await request()
        except TimeoutError:
            raise ProviderError(Rejection(RejectionKind.LOST, "no whole answer came within --timeout.")) from None
        except ProviderError:
            raise
        except Exception as error:
            # The SDKs pass on whatever came with status 200, such as a gateway's page of HTML.
            cause = redact(f"{type(error).__name__}: {error}", self._ledger.model.key())
            raise ProviderError(Rejection(RejectionKind.LOST, f"its answer could not be read ({cause}).")) from None

    async def submit(self, jobs: Sequence[Job]) -> None:
        """Submit as many of the jobs as the budget and the account's queue allow."""
        for lines in self._batches_of_lines(jobs):
            if self._queue_is_capped and self.reservations:
                return
            if not await self._submit_batch(lines):
                return

    def queue_was_full(self, size: int) -> None:
        """From now on, one smaller batch at a time."""
        if size == 1 and self._queue_is_capped:
            self._ledger.stop("the account has no room for queued tokens. Use --flex, or go without --batch.")
        self._most_lines = max(1, min(self._most_lines, size // 2))
        self._queue_is_capped = True

    def queue_took(self, batch: OpenBatch) -> None:
        if self._queue_is_capped and not self._has_told_of_the_queue and batch.token in self.reservations:
            self._has_told_of_the_queue = True
            better = "--flex costs the same" if self._ledger.model.offers_flex else "A run without --batch costs more"
            log.warning(
                "%s: the account's queue takes about %s requests, so this will take %s batches, one after another and "
                "each up to 24 hours. %s, and needs no queue.",
                *(self._ledger.model.name, f"{self._most_lines:,}"),
                *(f"{math.ceil(len(self._jobs.open) / self._most_lines):,}", better),
            )

    def end(self, batch: OpenBatch) -> None:
        self._cache.batches.end(batch)
        if reservation := self.reservations.pop(batch.token, None):
            self._budget.release(reservation)

    def settle_unseen(self, token: str) -> None:
        """For a batch of ours whose bill this command will not see. Its money is not free for anything else."""
        reservation = self.reservations.pop(token)
        self._budget.spend(reservation.dollars)
        self._budget.release(reservation)

    async def find(self, batch: OpenBatch) -> str | None:
        """The id of a batch that was submitted under this note, other than those that the cache knows."""
        known = self._cache.batches.known_ids()
        return await self.call(lambda: self._service.find(batch.token, len(batch.keys), batch.created, known))

    async def wait_for_it_to_show(self, batch: OpenBatch, submitted_at: float) -> str | None:
        """A submission whose answer was lost may have arrived, and a gateway may still be passing it on."""
        pause = _FIRST_LOOK_SECONDS
        while not (id := await self.find(batch)) and (left := submitted_at + SHOW_UP_SECONDS - time.time()) > 0:
            await asyncio.sleep(min(pause, left))
            pause *= 2
        return id

    def _batches_of_lines(self, jobs: Sequence[Job]) -> Iterator[list[_Line]]:
        lines: list[_Line] = []
        size = 0
        for job in (job for members in group_by_prefix(jobs).values() for job in members):
            call = self._jobs.call_for(job)
            line = _Line(job, self._service.line(job.key, call), self._ledger.billing.worst_cost(call))
            if lines and (len(lines) >= self._most_lines or size + len(line.content) >= MAX_BYTES):
                yield lines
                lines, size = [], 0
            lines.append(line)
            size += len(line.content) + 1
        if lines:
            yield lines

    async def _submit_batch(self, lines: list[_Line]) -> bool:
        """Returns whether another batch can follow at once."""
        affordable = self._affordable(lines)
        if not affordable:
            return False
        reservation = await self._budget.reserve(lambda: sum(line.worst_cost for line in affordable))
        if reservation is None:
            self._ledger.stop_at_cap()
            return False
        batch = self._note(affordable)
        self.reservations[batch.token] = reservation
        contents = [line.content for line in affordable if line.job.key in batch.keys]
        id = await self._create(batch, contents) if contents else None
        if id is None:
            self.end(batch)
            return not contents
        self._cache.batches.confirm(batch, id)
        log.info("%s: submitted batch %s with %s requests.", self._ledger.model.name, id, f"{len(contents):,}")
        return len(affordable) == len(lines)

    def _affordable(self, lines: list[_Line]) -> list[_Line]:
        """With no batch of ours under way, at least the first: only `reserve` can tell that it never fits."""
        free = self._budget.free
        for count, line in enumerate(lines):
            free -= line.worst_cost
            if free < 0:
                return lines[: count if self.reservations else max(1, count)]
        return lines

    def _note(self, lines: Sequence[_Line]) -> OpenBatch:
        """Note a batch of those jobs that no other process is sending, has batched, or has had answered."""
        claims, model = self._cache.claims, self._ledger.model
        claimed = [line.job for line in lines if claims.claim(line.job.key)]
        free = [job for job in claimed if not self._cache.batches.holds(job.key)]
        self._jobs.recall(free)
        keys = [job.key for job in free if job.result is None]
        batch = self._cache.batches.begin(model.label, keys, model.key(), self._service.refused_fields)
        for job in claimed:
            claims.release(job.key)
        return batch

    async def _create(self, batch: OpenBatch, contents: list[bytes]) -> str | None:
        """The batch's id, or None if the account's queue has no room for it."""
        retry, tries = self._ledger.resources.retry, 0
        while True:
            try:
                return await self._within_deadline(lambda: self._service.submit(contents, batch.token))
            except ProviderError as error:
                rejection = error.rejection
            tries += 1
            if rejection.kind is RejectionKind.QUEUE_FULL:
                self.queue_was_full(len(contents))
                return None
            if rejection.kind in (RejectionKind.LOST, RejectionKind.TRANSIENT):
                if id := await self.wait_for_it_to_show(batch, time.time()):
                    return id
                self.submitted_twice.add(batch.token)
            if not retry.allows_another_try(rejection, tries) or not self._pays_for_a_twin(batch, rejection):
                # One that may yet show up stays noted, for the next run to look for.
                if batch.token not in self.submitted_twice:
                    self.end(batch)
                raise ProviderError(rejection)
            await asyncio.sleep(retry.wait(rejection, tries))

    def _pays_for_a_twin(self, batch: OpenBatch, rejection: Rejection) -> bool:
        """A lost submission may yet be run and billed. Under a cap it is repeated only if there is money for both."""
        if rejection.kind is not RejectionKind.LOST or not self._budget.is_capped:
            return True
        worst_cost = self.reservations[batch.token].dollars
        if worst_cost > self._budget.free:
            return False
        self._ledger.billing.spend_in_doubt(worst_cost)
        return True
