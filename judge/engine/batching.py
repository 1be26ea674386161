"""Send one model's jobs through its provider's batch service, and collect the batches of earlier runs."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from judge.engine.batch_notes import OpenBatch
from judge.engine.batch_submitting import Submitter
from judge.engine.jobs import Job
from judge.engine.ledger import Ledger
from judge.engine.requests import InvalidReply
from judge.providers.calls import Answer, Ending, Outcome, ProviderError, Rejection, RejectionKind
from judge.providers.provider import Batches, BatchState

log = logging.getLogger(__name__)

_FIRST_POLL_SECONDS = 0.25
_LONGEST_POLL_SECONDS = 60.0
_POLL_GROWTH = 1.5
_RESULTS_KEPT_SECONDS = 31 * 24 * 60 * 60
"""Neither provider keeps the results of a batch for longer."""
_NO_LINE = Rejection(RejectionKind.TRANSIENT, "the batch ended without this line")


class Batcher:
    def __init__(self, service: Batches, ledger: Ledger) -> None:
        self._service = service
        self._ledger = ledger
        self._jobs = ledger.jobs
        self._name = ledger.model.name
        self._notes = ledger.resources.cache.batches
        self._admission = ledger.resources.admission
        self._submitter = Submitter(service, ledger)
        self._out_of_reach: dict[str, OpenBatch] = {}
        """The batches that another key submitted and this one cannot see, by token."""

    def has_batches_to_collect(self) -> bool:
        return bool(self._awaited())

    async def run(self, submit: bool) -> None:
        """Collect every open batch that holds one of our jobs. With `submit`, go on until no job is left."""
        try:
            await self._collect_open()
            while submit and self._unbatched() and not self._ledger.stopped:
                await self._submit_what_is_admitted()
                await self._collect_open()
        except ProviderError as error:
            self._ledger.stop(f"its batch service failed: {error}")
        finally:
            for token in list(self._submitter.reservations):
                self._submitter.settle_unseen(token)

    def say_what_is_out_of_reach(self) -> None:
        for batch in self._out_of_reach.values():
            self._ledger.stop(
                f"batch {batch.id or batch.token} holds {len(batch.keys):,} of its requests, and this key cannot see "
                "it. Run again with the key that submitted it. To give it up and pay again: judge cache prune --batches"
            )

    def _unbatched(self) -> list[Job]:
        out_of_reach = {key for batch in self._out_of_reach.values() for key in batch.keys}
        for job in self._jobs.open:
            if job.key in out_of_reach:
                self._admission.excuse(self._jobs, job)
            else:
                self._ledger.skip_if_too_long(job)
        return [job for job in self._jobs.open if job.key not in out_of_reach]

    async def _submit_what_is_admitted(self) -> None:
        admitted = [job for job in self._unbatched() if self._admission.admits(self._jobs, job.rank)]
        if self._admission.is_closed and not admitted:
            self._ledger.stop_at_cap()
            return
        await self._submitter.submit(admitted)
        if not self._submitter.reservations:
            # It waits for another model's share of the cap, or for what another process is sending.
            await asyncio.sleep(_FIRST_POLL_SECONDS)

    async def _collect_open(self) -> None:
        pause = _FIRST_POLL_SECONDS
        if self._awaited():
            log.info("%s: waiting for batches. It is safe to stop, and to run this again.", self._name)
        while (batches := self._awaited()) and not self._ledger.resources.halt.failure:
            changes = [await self._poll(batch) for batch in batches]
            if not any(changes):
                await asyncio.sleep(pause)
                pause = min(_LONGEST_POLL_SECONDS, pause * _POLL_GROWTH)
        self._jobs.recall(self._jobs.open)
        # Another process may have collected one of ours.
        still_open = {batch.token for batch in self._notes.open_batches()}
        for token in self._submitter.reservations.keys() - still_open:
            self._submitter.settle_unseen(token)

    def _awaited(self) -> list[OpenBatch]:
        wanted = {job.key for job in self._jobs.open}
        within_reach = [batch for batch in self._notes.open_batches() if batch.token not in self._out_of_reach]
        return [batch for batch in within_reach if batch.keys & wanted or batch.token in self._submitter.reservations]

    async def _poll(self, batch: OpenBatch) -> bool:
        """Collect the batch if it has ended, and say whether anything changed."""
        id = batch.id
        if id is None:
            return await self._settle_unconfirmed(batch)
        try:
            state = await self._submitter.call(lambda: self._service.state(id))
        except ProviderError as error:
            if error.rejection.status != HTTPStatus.NOT_FOUND:
                raise
            self._not_found(batch)
            return True
        if batch.token in self._submitter.submitted_twice:
            await self._cancel_twin(batch)
        if state.running:
            self._submitter.queue_took(batch)
        if state.ended:
            await self._collect(batch, id, state)
        return state.ended

    async def _settle_unconfirmed(self, batch: OpenBatch) -> bool:
        claims = self._ledger.resources.cache.claims
        if batch.owner != claims.owner and claims.is_alive(batch.owner):
            return False
        if found := await self._submitter.wait_for_it_to_show(batch, batch.created):
            self._notes.confirm(batch, found)
        else:
            self._not_found(batch)
        return True

    def _not_found(self, batch: OpenBatch) -> None:
        """To another key or project, a live batch looks like one that is gone."""
        is_expired = time.time() - batch.created > _RESULTS_KEPT_SECONDS
        if not (batch.was_submitted_with(self._ledger.model.key()) or is_expired):
            self._out_of_reach[batch.token] = batch
            return
        if batch.token in self._submitter.reservations:
            self._ledger.stop(f"batch {batch.id} is gone. The next run asks for it again.")
            self._submitter.settle_unseen(batch.token)
        elif batch.id:
            log.warning("%s: batch %s is gone, so its requests are asked again.", self._name, batch.id)
        self._submitter.end(batch)

    async def _cancel_twin(self, batch: OpenBatch) -> None:
        if self._service.knows_its_own and (twin := await self._submitter.find(batch)):
            self._submitter.submitted_twice.discard(batch.token)
            log.warning("%s: batch %s arrived late and is there twice, so one is cancelled.", self._name, twin)
            with suppress(ProviderError):
                await self._submitter.call(lambda: self._service.cancel(twin))

    async def _collect(self, batch: OpenBatch, id: str, state: BatchState) -> None:
        if state.queue_full:
            self._submitter.queue_was_full(len(batch.keys))
        elif state.failure:
            self._ledger.stop(f"batch {id} failed: {state.failure}")
        else:
            self._submitter.queue_took(batch)
            await self._take_results(batch, id, state.cancelled)
        self._submitter.end(batch)

    async def _take_results(self, batch: OpenBatch, id: str, cancelled: bool) -> None:
        jobs = {job.key: job for job in self._jobs.open if job.key in batch.keys}
        example = next(map(self._jobs.call_for, jobs.values()), None)

        async def download() -> dict[str, Outcome]:
            return {line.key: line.outcome async for line in self._service.results(id, example)}

        try:
            outcomes = await self._submitter.call(download)
        except ProviderError as error:
            if error.rejection.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise
            self._results_expired(batch)
            return
        if cancelled:
            # Somebody wanted it stopped, so only what it had finished is taken.
            outcomes = {key: outcome for key, outcome in outcomes.items() if isinstance(outcome, Answer)}
            self._ledger.stop(f"batch {id} was cancelled. Run it again to ask for the rest.")
        for key in batch.keys & outcomes.keys() if cancelled else batch.keys:
            self._record(key, jobs.get(key), outcomes.get(key, _NO_LINE), batch)

    def _results_expired(self, batch: OpenBatch) -> None:
        if batch.token in self._submitter.reservations:
            self._ledger.stop(f"the results of batch {batch.id} cannot be fetched. The next run asks for them again.")
            self._submitter.settle_unseen(batch.token)
        else:
            log.warning("%s: the results of batch %s have expired, so it is asked again.", self._name, batch.id)

    def _record(self, key: str, job: Job | None, outcome: Outcome, batch: OpenBatch) -> None:
        call = self._jobs.call_for(job) if job else None
        if isinstance(outcome, Answer):
            answer = replace(outcome, refused_fields=batch.refused_fields)
            cost = self._ledger.billing.pay(call, answer)
            if job and call:
                self._ledger.answered(job, call, answer, cost)
            else:
                self._keep_for_another_run(key, answer, cost)
        elif job and call:
            self._jobs.tally.calls += 1
            self._ledger.rejected(job, call, outcome)

    def _keep_for_another_run(self, key: str, answer: Answer, cost: float | None) -> None:
        """It is paid for, so it is kept."""
        if answer.ending is Ending.COMPLETE and not self._ledger.resources.cache.get([key]):
            with suppress(InvalidReply):
                self._jobs.reply_format.parse(answer.text)
                self._ledger.store(key, None, answer, cost)
