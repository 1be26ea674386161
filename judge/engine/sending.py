"""Send one model's jobs as direct calls. One loop decides what goes next, and when."""

import asyncio
import logging
from contextlib import suppress

from judge.accounts import Usage
from judge.engine.budget import Reservation
from judge.engine.channel import Channel
from judge.engine.jobs import Job
from judge.engine.ledger import Ledger
from judge.engine.ordering import Ordering, Turn
from judge.engine.pacing import Ticket
from judge.engine.requests import Replied
from judge.problems import StorageError
from judge.providers.calls import Answer, Outcome, Rejection, RejectionKind
from judge.providers.http_errors import redact
from judge.providers.provider import Provider

log = logging.getLogger(__name__)

_CLAIM_POLL_SECONDS = 0.5
# A long pause is slept in parts, so that a stop is noticed.
_LONGEST_SLEEP_SECONDS = 0.5


class Sender:
    def __init__(self, provider: Provider, channel: Channel, ledger: Ledger) -> None:
        self._provider = provider
        self._channel = channel
        self._ledger = ledger
        self._claims = ledger.resources.cache.claims
        self._budget = ledger.resources.budget
        self._ordering = Ordering(ledger.jobs, self._prefix_spacing())
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._in_flight = 0
        self._delayed = 0

    def _prefix_spacing(self) -> float:
        model = self._ledger.model
        # Under a cap, finishing what was begun matters more.
        return 0.0 if model.foreign_endpoint or self._budget.is_capped else model.service.prefix_spacing

    async def run(self) -> None:
        """Calls in flight are finished even after a stop, as they are paid for."""
        async with asyncio.TaskGroup() as calls:
            try:
                while not self._ledger.stopped and (self._ordering.has_jobs or self._in_flight or self._delayed):
                    await self._start_next(calls)
            except StorageError as error:
                self._ledger.resources.halt.because_of(error)

    async def _start_next(self, calls: asyncio.TaskGroup) -> None:
        has_slot = self._in_flight < self._ledger.model.concurrency
        turn = self._ordering.take(self._loop.time()) if has_slot else None
        if turn is None:
            self._changed.clear()
            await self._changed.wait()
        elif self._claim(turn.job) and (reservation := await self._clear_to_send(turn.job)):
            self._in_flight += 1
            ticket = self._channel.pacer.send(self._loop.time(), self._expected(turn), turn.job.max_output_tokens)
            calls.create_task(self._call(turn, ticket, reservation))
        else:
            self._ordering.done(turn, answered=False)
            await asyncio.sleep(0)

    def _expected(self, turn: Turn) -> Usage:
        jobs, prompt = self._ledger.jobs, turn.job.request.prompt
        cached = prompt.prefix.tokens if turn.group.warm and jobs.shares_prefix(turn.job) else 0
        return Usage(prompt.tokens, cached, completion=jobs.reply_format.schema.typical_tokens)

    def _claim(self, job: Job) -> bool:
        """Whether the job is ours to send as it is. If not, it comes round again unless it is finished."""
        key = job.key
        self._ledger.skip_if_too_long(job)
        if job.result or job.key != key:
            self._put_back(job, 0)
            return False
        if not self._claims.claim(key):
            self._put_back(job, _CLAIM_POLL_SECONDS)
            return False
        # Another process may have answered it since this one began.
        self._ledger.jobs.recall([job])
        if job.result or job.key != key:
            self._claims.release(key)
            self._put_back(job, 0)
            return False
        return True

    async def _clear_to_send(self, job: Job) -> Reservation | None:
        """Get the money and the provider's time for a call. None if the model has stopped."""
        reservation = await self._budget.reserve(self._ledger.worst_cost(job))
        if reservation is None:
            self._ledger.stop_at_cap()
        else:
            await self._wait_for_the_pace()
            if not self._ledger.stopped:
                return reservation
            self._budget.release(reservation)
        self._claims.release(job.key)
        return None

    async def _wait_for_the_pace(self) -> None:
        await self._wait_for_the_pacer()
        if self._channel.throttler:
            await self._channel.throttler.acquire()
            # A 429 may have come meanwhile.
            await self._wait_for_the_pacer()

    async def _wait_for_the_pacer(self) -> None:
        while not self._ledger.stopped and (seconds := self._channel.pacer.wait(self._loop.time())):
            await asyncio.sleep(min(seconds, _LONGEST_SLEEP_SECONDS))

    async def _call(self, turn: Turn, ticket: Ticket, reservation: Reservation) -> None:
        job, key = turn.job, turn.job.key
        outcome = await self._send(job)
        self._tell_the_pacer(job, ticket, outcome)
        try:
            self._put_back(job, self._ledger.record(job, outcome))
        except StorageError as error:
            self._ledger.resources.halt.because_of(error)
        self._budget.release(reservation)
        # Storing a reply ends its claim.
        if not isinstance(job.result, Replied):
            with suppress(StorageError):
                self._claims.release(key)
        self._in_flight -= 1
        self._ordering.done(turn, answered=isinstance(outcome, Answer))
        self._changed.set()

    async def _send(self, job: Job) -> Outcome:
        try:
            return await self._provider.send(self._ledger.jobs.call_for(job))
        except Exception as error:
            # A provider's own bug must not cancel the calls that other models have in flight.
            log.debug("%s raised an exception.", self._ledger.model.name, exc_info=error)
            cause = redact(f"{type(error).__name__}: {error}", self._ledger.model.key())
            return Rejection(RejectionKind.FATAL, f"its provider raised {cause}")

    def _tell_the_pacer(self, job: Job, ticket: Ticket, outcome: Outcome) -> None:
        pacer, retry = self._channel.pacer, self._ledger.resources.retry
        if isinstance(outcome, Answer):
            pacer.answered(ticket, outcome.usage, outcome.limits)
        elif outcome.kind is RejectionKind.RATE_LIMIT and not retry.asks_too_long_a_wait(outcome):
            pacer.refused(ticket, self._loop.time(), outcome, retried=job.rate_limits > 0)

    def _put_back(self, job: Job, delay: float) -> None:
        """A job that waits holds no slot."""

        def come_back() -> None:
            self._delayed -= 1
            self._ordering.put_back(job)
            self._changed.set()

        if job.result is None:
            self._delayed += 1
            self._loop.call_later(delay, come_back)
