"""Send one model's jobs through its provider's batch service, and collect the batches of earlier runs."""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from judge.accounts import Account
from judge.engine.cache import OpenBatch
from judge.engine.cut_prompts import CutDetector
from judge.engine.requests import InvalidReply
from judge.engine.retries import Returned, Tries, retried
from judge.engine.work import Job, Work, group_by_prefix
from judge.providers.calls import (
    Answer,
    Batches,
    Ending,
    NamedBatches,
    Outcome,
    ProviderError,
    Rejection,
    RejectionKind,
)
from judge.quiet_repeats import warn_once

log = logging.getLogger(__name__)

MAX_BYTES = 100 * 10**6
"""Half of the smaller provider's limit. A batch is built in memory, and a smaller one uploads more surely."""
SHOW_UP_SECONDS = 30.0
"""How long a batch may take to show in the provider's list after a submission that got no answer."""
FIRST_POLL_SECONDS = 0.25
_LONGEST_POLL_SECONDS = 60.0
_POLL_GROWTH = 1.5
_RESULTS_KEPT_SECONDS = 31 * 24 * 60 * 60
"""Neither provider keeps the results of a batch for longer."""
_NO_LINE = Rejection(RejectionKind.TRANSIENT, "the batch ended without this line")


class Batcher:
    """Its coroutines raise `ProviderError` when the service fails for good."""

    def __init__(self, work: Work[Any], service: Batches, cut_detector: CutDetector) -> None:
        self._work = work
        self._service = service
        self._cut_detector = cut_detector
        self._cache = work.cache
        self._name = work.model.name
        self._tries: defaultdict[Job, Tries] = defaultdict(Tries)
        self._reserved: dict[str, float] = {}
        """The dollars of the open batches that this command submitted, by token."""
        self._unanswered: set[str] = set()
        """The tokens of those with a submission that got no answer, and may yet show up."""
        self._out_of_reach: dict[str, OpenBatch] = {}
        """The batches that another key submitted and this one cannot see, by token."""
        self._queue_size: int | None = None
        """The lines that the account's queue is thought to take, once it has refused a batch."""

    async def submit(self, jobs: Sequence[Job]) -> None:
        """Submit as many of the jobs as the budget and the account's queue allow."""
        work, budget = self._work, self._work.budget
        for job in jobs:
            work.shrink_if_too_long(job)
        admitted = [job for job in jobs if job.result is None and budget.admits(work.plan, job.rank)]
        if budget.is_used_up and not admitted:
            work.stop_at_cap()
        unsent = [job for group in group_by_prefix(admitted) for job in group]
        # A small queue takes one batch at a time.
        while unsent and not work.is_stopped and not (self._queue_size and self._reserved):
            chosen = self._next_batch(unsent)
            if not chosen or not await self._submit_batch(chosen):
                break
            unsent = unsent[len(chosen) :]

    async def collect(self) -> list[Job]:
        """Wait for every open batch that holds one of our jobs. Returns the jobs that are left to send."""
        pause = FIRST_POLL_SECONDS
        if self._awaited():
            log.info("%s: waiting for batches. It is safe to stop, and to run this again.", self._name)
        while (batches := self._awaited()) and not self._cache.failure:
            changes = [await self._poll(batch) for batch in batches]
            if not any(changes):
                await asyncio.sleep(pause)
                pause = min(_LONGEST_POLL_SECONDS, pause * _POLL_GROWTH)
        # Another process may have collected some of ours.
        self._work.recall(self._work.open)
        self._write_off(*self._reserved)
        out_of_reach = {key for batch in self._out_of_reach.values() for key in batch.keys}
        for job in self._work.open:
            if job.key in out_of_reach:
                self._work.leave_out_of_plan(job)
        return [job for job in self._work.open if job.key not in out_of_reach]

    def close(self) -> None:
        self._write_off(*self._reserved)
        for batch in self._out_of_reach.values():
            self._work.stop(
                f"batch {batch.id or batch.token} holds {len(batch.keys):,} of its requests, and this key cannot see "
                "it. Run again with the key that submitted it. To give it up and pay again: judge cache prune --batches"
            )

    async def _call(self, request: Callable[[], Awaitable[Returned]]) -> Returned | Rejection:
        """A call to the service, with its tries. Only a 404 or a 410 comes back as a rejection."""
        result = await retried(lambda: self._try(request()), Tries())
        if isinstance(result, Rejection) and result.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise ProviderError(result)
        return result

    async def _try(self, request: Awaitable[Returned]) -> Returned | Rejection:
        # The SDKs raise anything on what came with status 200, such as a gateway's page of HTML.
        return await self._work.model.within_deadline(request, RejectionKind.LOST)

    def _next_batch(self, jobs: Sequence[Job]) -> dict[Job, float]:
        """The first jobs that fit into a batch and the free money, with their worst costs."""
        work = self._work
        chosen: dict[Job, float] = {}
        size, free = 0, work.budget.free
        for job in jobs[: self._queue_size or self._service.max_requests]:
            call = work.call_for(job)
            cost = work.costs.worst(call, batch=True)
            size += len(self._service.line(job.key, call)) + 1
            free -= cost
            # With no batch of ours under way, the first is taken: only `reserve` can tell that it never fits.
            if (chosen and size > MAX_BYTES) or (free < 0 and (chosen or self._reserved)):
                break
            chosen[job] = cost
        return chosen

    async def _submit_batch(self, costs: dict[Job, float]) -> bool:
        """Returns whether another batch can follow at once."""
        work, model = self._work, self._work.model
        dollars = await work.budget.reserve(lambda: sum(costs.values()))
        if dollars is None:
            work.stop_at_cap()
            return False
        jobs = [job for job in costs if work.claim(job)]
        batch = self._cache.begin_batch(
            model.label, [job.key for job in jobs], model.key(), self._service.refused_fields
        )
        self._reserved[batch.token] = dollars
        for job in jobs:
            self._cache.release(job.key)
        if not jobs:
            self._end(batch)
            return True
        lines = [self._service.line(job.key, work.call_for(job)) for job in jobs]
        id = await retried(lambda: self._create(batch, lines), Tries())
        if isinstance(id, str):
            self._cache.confirm_batch(batch, id)
            log.info("%s: submitted batch %s with %s requests.", self._name, id, f"{len(jobs):,}")
            return True
        # One that may yet show up stays noted, for the next run to look for.
        if id.kind is RejectionKind.QUEUE_FULL or batch.token not in self._unanswered:
            self._end(batch)
        if id.kind is not RejectionKind.QUEUE_FULL:
            raise ProviderError(id)
        self._queue_was_full(batch)
        return False

    async def _create(self, batch: OpenBatch, lines: list[bytes]) -> str | Rejection:
        work, dollars = self._work, self._reserved[batch.token]
        id = await self._try(self._service.submit(lines, batch.token))
        if isinstance(id, str) or not id.may_be_billed:
            return id
        if found := await self._find(batch, until=time.time() + SHOW_UP_SECONDS):
            return found
        self._unanswered.add(batch.token)
        # It may yet be run and billed. Under a cap it is repeated only with money for both.
        if dollars > work.budget.free:
            raise ProviderError(id)
        if work.budget.is_capped:
            work.costs.pay_unconfirmed(dollars)
        return id

    async def _find(self, batch: OpenBatch, until: float) -> str | None:
        """The id of a batch that was submitted under this note, other than those that the cache knows.

        It is looked for until the given time, as a gateway may still be passing the submission on.
        """
        pause = FIRST_POLL_SECONDS
        while True:
            id = await self._call(
                lambda: self._service.find(batch.token, len(batch.keys), batch.created, self._cache.batch_ids())
            )
            if isinstance(id, Rejection):
                raise ProviderError(id)
            if id or time.time() >= until:
                return id
            await asyncio.sleep(min(pause, until - time.time()))
            pause *= _POLL_GROWTH

    def _awaited(self) -> list[OpenBatch]:
        wanted = {job.key for job in self._work.open}
        within_reach = [batch for batch in self._cache.open_batches() if batch.token not in self._out_of_reach]
        return [batch for batch in within_reach if batch.keys & wanted or batch.token in self._reserved]

    async def _poll(self, batch: OpenBatch) -> bool:
        """Collect the batch if it has ended, and say whether anything changed."""
        id = batch.id
        if id is None:
            return await self._look_for_unconfirmed(batch)
        state = await self._call(lambda: self._service.state(id))
        if isinstance(state, Rejection):
            self._not_found(batch)
            return True
        await self._cancel_duplicate(batch)
        if not state.ended:
            return False
        is_ours = True
        if state.queue_full:
            self._queue_was_full(batch)
        elif state.failure:
            self._work.stop(f"batch {id} failed: {state.failure}")
        else:
            is_ours = await self._take_results(batch, id, state.cancelled)
        # First, so that another process that then misses the results knows that they are in the cache.
        self._end(batch)
        if is_ours:
            await self._delete(id)
        return True

    async def _cancel_duplicate(self, batch: OpenBatch) -> None:
        service = self._service
        if batch.token in self._unanswered and isinstance(service, NamedBatches):
            if duplicate := await self._find(batch, until=0):
                self._unanswered.discard(batch.token)
                log.warning("%s: batch %s arrived late and is there twice, so one is cancelled.", self._name, duplicate)
                with suppress(ProviderError):
                    await self._call(lambda: service.cancel(duplicate))
                await self._delete(duplicate)

    async def _delete(self, id: str) -> None:
        try:
            await self._call(lambda: self._service.delete(id))
        except ProviderError as error:
            log.warning("%s: batch %s could not be deleted (%s). Delete it at the provider.", self._name, id, error)

    async def _look_for_unconfirmed(self, batch: OpenBatch) -> bool:
        if batch.owner != self._cache.owner and self._cache.is_alive(batch.owner):
            return False
        if id := await self._find(batch, until=batch.created + SHOW_UP_SECONDS):
            self._cache.confirm_batch(batch, id)
        else:
            self._not_found(batch)
        return True

    def _not_found(self, batch: OpenBatch) -> None:
        """To another key or project, a live batch looks like one that is gone."""
        is_expired = time.time() - batch.created > _RESULTS_KEPT_SECONDS
        if is_expired or batch.was_submitted_with(self._work.model.key()):
            if batch.id:
                self._lose(batch, f"batch {batch.id} is gone")
            self._end(batch)
        else:
            self._out_of_reach[batch.token] = batch

    def _lose(self, batch: OpenBatch, cause: str) -> None:
        """If this command submitted it, submitting it again would most likely end the same way."""
        if all(each.token != batch.token for each in self._cache.open_batches()):
            # Another process has collected and deleted it.
            self._write_off(*self._reserved.keys() & {batch.token})
        elif batch.token in self._reserved:
            self._write_off(batch.token)
            self._work.stop(f"{cause}. The next run asks for its requests again.")
        else:
            log.warning("%s: %s, so its requests are asked again.", self._name, cause)

    async def _take_results(self, batch: OpenBatch, id: str, cancelled: bool) -> bool:
        """Returns whether they answer our requests. A batch that was found by its size alone can be anyone's."""
        jobs = {job.key: job for job in self._work.open if job.key in batch.keys}
        example = next(map(self._work.call_for, jobs.values()), None)
        outcomes = await self._call(lambda: self._service.results(id, example, batch.refused_fields))
        if isinstance(outcomes, Rejection):
            self._lose(batch, f"the results of batch {id} have expired")
            return False
        if cancelled:
            self._work.stop(f"batch {id} was cancelled. Run it again to ask for the rest.")
        for key in batch.keys:
            outcome = outcomes.get(key, _NO_LINE)
            # Somebody wanted it stopped, so only what it had finished is taken.
            if isinstance(outcome, Answer) or not cancelled:
                self._take_line(key, jobs.get(key), outcome, batch)
        return outcomes.keys() <= batch.keys

    def _take_line(self, key: str, job: Job | None, outcome: Outcome, batch: OpenBatch) -> None:
        work = self._work
        if job is None and any(reply.text is not None for reply in self._cache.get([key]).values()):
            # A command that was stopped while it collected has paid for it.
            return
        work.tally.account += Account(calls=1)
        if isinstance(outcome, Rejection):
            # The next batch is its next try.
            if job and self._tries[job].wait_after(outcome) is None:
                work.rejected(job, work.call_for(job), outcome)
            return
        answer = replace(outcome, refused_fields=batch.refused_fields)
        if job:
            call = work.call_for(job)
            answer = self._cut_detector.believed(call, answer)
            work.costs.pay(call, answer, batch=True)
            work.answered(job, call, answer, batch=True)
            return
        # It is another run's, and paid for, so it is kept.
        work.costs.pay(None, answer, batch=True)
        if answer.ending is Ending.COMPLETE:
            with suppress(InvalidReply):
                work.reply_format.parse(answer.text)
                work.store(key, None, answer, batch=True)

    def _queue_was_full(self, batch: OpenBatch) -> None:
        if len(batch.keys) == 1 and self._queue_size:
            self._work.stop("the account has no room for queued tokens. Use --flex, or go without --batch.")
            return
        half = max(1, len(batch.keys) // 2)
        self._queue_size = min(self._queue_size or half, half)
        batches = math.ceil(len(self._work.open) / self._queue_size)
        better = "--flex costs the same" if self._work.model.offers_flex else "A run without --batch costs more"
        warn_once(
            log,
            f"{self._name}: the account's queue is small, so this will take {batches:,} batches or more, one after "
            f"another and each up to 24 hours. {better}, and needs no queue.",
        )

    def _end(self, batch: OpenBatch) -> None:
        self._cache.end_batch(batch)
        if batch.token in self._reserved:
            self._work.budget.release(self._reserved.pop(batch.token))

    def _write_off(self, *tokens: str) -> None:
        """For batches of ours whose bill this command will not see. Their money is not free for anything else."""
        for token in tokens:
            dollars = self._reserved.pop(token)
            self._work.budget.spent += dollars
            self._work.budget.release(dollars)
