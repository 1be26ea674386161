"""One direct call from start to end: its money, its place in the provider's pace, its deadline and its bill."""

import asyncio
from dataclasses import dataclass

from judge.accounts import Usage
from judge.engine.budget import Reservation
from judge.engine.ledger import Ledger
from judge.engine.pacing import Ticket
from judge.providers.calls import Answer, Call, Outcome, Rejection, RejectionKind
from judge.providers.http_errors import redact
from judge.providers.provider import Provider

TIMED_OUT = Rejection(RejectionKind.LOST, "the deadline passed.")
# A long pause is slept in parts, so that a stop is noticed.
_LONGEST_SLEEP_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Clearance:
    """Leave to make a call now."""

    call: Call
    reservation: Reservation
    ticket: Ticket


@dataclass(frozen=True, slots=True)
class Receipt:
    """`cost` is that of an answer, and None for a model with no price."""

    outcome: Outcome
    cost: float | None = None


class Caller:
    def __init__(self, provider: Provider, ledger: Ledger) -> None:
        self._provider = provider
        self._ledger = ledger
        self._billing = ledger.billing
        self._budget = ledger.resources.budget
        self._channel = ledger.jobs.channel
        self._loop = asyncio.get_running_loop()

    async def clear(self, call: Call, prefix_is_cached: bool) -> Clearance | None:
        """Wait for the money and for the provider's time. None if the model has stopped."""
        reservation = await self._budget.reserve(lambda: self._billing.worst_cost(call))
        if reservation is None:
            self._ledger.stop_at_cap()
            return None
        cached = call.prompt.prefix.tokens if prefix_is_cached else 0
        expected = Usage(call.prompt.tokens, cached, completion=self._ledger.jobs.experience.reply_tokens)
        await self._wait_for_the_pace(expected, call.max_output_tokens)
        if self._ledger.stopped:
            self._budget.release(reservation)
            return None
        ticket = self._channel.pacer.send(self._loop.time(), expected, call.max_output_tokens)
        return Clearance(call, reservation, ticket)

    async def make(self, clearance: Clearance, was_refused_before: bool = False) -> Receipt:
        call = clearance.call
        try:
            outcome = await self._send(call)
        except asyncio.CancelledError:
            self._billing.pay_in_doubt(call)
            raise
        cost = self._pay(call, outcome)
        self._budget.release(clearance.reservation)
        pacer, retry = self._channel.pacer, self._ledger.resources.retry
        if isinstance(outcome, Answer):
            pacer.answered(clearance.ticket, outcome.usage, outcome.limits)
        elif outcome.kind is RejectionKind.RATE_LIMIT and not retry.asks_too_long_a_wait(outcome):
            pacer.refused(clearance.ticket, self._loop.time(), outcome, retried=was_refused_before)
        return Receipt(outcome, cost)

    async def ask_aside(self, call: Call) -> Outcome | None:
        """A call that belongs to no job, with its retries. None if the model has stopped."""
        retry, tries = self._ledger.resources.retry, 0
        while clearance := await self.clear(call, prefix_is_cached=False):
            outcome = (await self.make(clearance, was_refused_before=tries > 0)).outcome
            tries += 1
            if isinstance(outcome, Answer) or outcome is TIMED_OUT:
                return outcome
            is_adapted = outcome.kind is RejectionKind.ADAPTED and tries < retry.error_tries
            if not is_adapted and not retry.allows_another_try(outcome, tries):
                return outcome
            await asyncio.sleep(0 if is_adapted else retry.wait(outcome, tries))
        return None

    async def _wait_for_the_pace(self, expected: Usage, max_output_tokens: int) -> None:
        await self._wait_for_the_pacer(expected, max_output_tokens)
        if self._channel.throttler:
            await self._channel.throttler.acquire()
            # A 429 may have come meanwhile.
            await self._wait_for_the_pacer(expected, max_output_tokens)

    async def _wait_for_the_pacer(self, expected: Usage, max_output_tokens: int) -> None:
        pacer = self._channel.pacer
        while not self._ledger.stopped and (seconds := pacer.wait(self._loop.time(), expected, max_output_tokens)):
            await asyncio.sleep(min(seconds, _LONGEST_SLEEP_SECONDS))

    async def _send(self, call: Call) -> Outcome:
        model = self._ledger.model
        try:
            # The SDKs' own time-out is for each read, so a reply that trickles would never end.
            async with asyncio.timeout(model.timeout):
                return await self._provider.send(call)
        except TimeoutError:
            return TIMED_OUT
        except Exception as error:
            # A provider's own bug must not cancel the calls that other models have in flight.
            cause = redact(f"{type(error).__name__}: {error}", model.key())
            return Rejection(RejectionKind.FATAL, f"its provider raised {cause}")

    def _pay(self, call: Call, outcome: Outcome) -> float | None:
        if isinstance(outcome, Answer):
            return self._billing.pay(call, outcome)
        if outcome.kind is RejectionKind.LOST:
            self._billing.pay_in_doubt(call)
        else:
            self._ledger.jobs.tally.calls += 1
        return None
