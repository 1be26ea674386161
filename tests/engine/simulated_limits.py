"""Providers that enforce limits on a simulated clock, and a run of calls against them."""

import asyncio
import math
import random
import selectors
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from judge import Usage
from judge.engine.pacing import Pacer
from judge.engine.retries import Tries, retried
from judge.providers.calls import Rejection, RejectionKind

OUTPUT_LIMIT = 2048
COUNTINGS = {
    "openai": lambda usage, output_limit: max(usage.prompt, output_limit),
    "azure": lambda usage, output_limit: usage.prompt + output_limit,
    "anthropic": lambda usage, output_limit: usage.prompt - usage.cached,
}
_WINDOWS_IN_A_DOCUMENT = 22
_DOCUMENTS_BEGUN_AT_ONCE = 6
_CONCURRENCY = 64
_REFUSAL_SECONDS = 0.03
_ANSWER_SECONDS = 0.5
_MOST_NETWORK_SECONDS = 0.005


def amounts_of(usage, counting):
    return {"requests": 1, "tokens": COUNTINGS[counting](usage, OUTPUT_LIMIT), "output_tokens": usage.completion}


class Bucket:
    """Holds `seconds` of the limit, or one call if that is more."""

    def __init__(self, limit, seconds):
        self.limit = limit
        self._rate = limit / 60
        self._size = self._rate * seconds
        self._level = math.inf
        self._at = 0.0

    def wait(self, now, amount):
        return (amount - self._level_at(now, amount)) / self._rate

    def take(self, now, amount):
        self._level = self._level_at(now, amount) - amount
        self._at = now

    def _level_at(self, now, amount):
        return min(max(self._size, amount), self._level + (now - self._at) * self._rate)


class Window:
    def __init__(self, limit, seconds):
        self.limit = limit
        self._seconds = seconds
        self._calls = deque()
        self._total = 0

    def wait(self, now, amount):
        while self._calls and self._calls[0][0] <= now - self._seconds:
            self._total -= self._calls.popleft()[1]
        excess = self._total + amount - self.limit * self._seconds / 60
        wait = 0
        for at, earlier in self._calls:
            if excess <= 0:
                break
            excess -= earlier
            wait = at + self._seconds - now
        return wait

    def take(self, now, amount):
        self._calls.append((now, amount))
        self._total += amount


@dataclass
class Provider:
    """`enforced` maps each resource to its `Bucket` or `Window`."""

    enforced: dict
    counting: str = "openai"
    headers: bool = False
    retry_after: bool = True

    def amounts(self, usage):
        return amounts_of(usage, self.counting)

    def wait(self, now, usage):
        # Output is counted as it is written, so a call needs only that nothing is owed.
        needed = self.amounts(usage) | {"output_tokens": 0}
        return max((limit.wait(now, needed[resource]) for resource, limit in self.enforced.items()), default=0)

    def call(self, now, usage):
        """A rejection, or the headers of the answer."""
        if (wait := self.wait(now, usage)) > 0:
            return Rejection(RejectionKind.RATE_LIMIT, "", 429, math.ceil(wait) if self.retry_after else None)
        amounts = self.amounts(usage)
        for name, each in self.enforced.items():
            each.take(now, amounts[name])
        return {name: each.limit for name, each in self.enforced.items() if self.headers}


class Busy(Provider):
    """Besides keeping its limits, it refuses a `share` of all calls at random."""

    def __init__(self, enforced, share, wait, seed=0, headers=False):
        super().__init__(enforced, headers=headers)
        self._share = share
        self._wait = wait
        self._chance = random.Random(seed)

    def call(self, now, usage):
        if self._chance.random() < self._share:
            return Rejection(RejectionKind.RATE_LIMIT, "", 429, self._wait)
        return super().call(now, usage)


@dataclass(frozen=True)
class Job:
    expected: Usage
    usage: Usage


def jobs(seed):
    """The first few documents all begin before any answer has come, and then each is finished in turn."""
    chance = random.Random(seed)
    begun = [document(chance) for _ in range(_DOCUMENTS_BEGUN_AT_ONCE)]
    yield from map(next, begun)
    for rest in begun:
        yield from rest
    while True:
        yield from document(chance)


def document(chance):
    """Of 1,000 to 11,000 tokens. Its first call writes the prefix. Our estimate is up to a tenth off."""
    prefix = chance.randint(1000, 10_700)
    error = chance.uniform(0.9, 1.1)
    for window in range(_WINDOWS_IN_A_DOCUMENT):
        prompt = prefix + chance.randint(100, 300)
        cached = prefix if window else 0
        expected = Usage(round(prompt * error), round(cached * error), completion=200)
        yield Job(expected, Usage(prompt, cached, completion=chance.randint(20, 300)))


@dataclass
class Record:
    admitted: list = field(default_factory=list)
    """The time and the amounts of each call."""
    refused: int = 0
    given_up: int = 0

    @property
    def share_refused(self):
        return self.refused / (self.refused + len(self.admitted))

    def per_minute(self, resource, start, end):
        return sum(amounts[resource] for at, amounts in self.admitted if start <= at < end) / (end - start) * 60


class SkippingSelector(selectors.DefaultSelector):
    """Moves its clock on where a real one would sleep."""

    now = 0.0

    def select(self, timeout=None):
        self.now += timeout + 1e-9
        return []


def on_a_simulated_clock(coroutine):
    selector = SkippingSelector()
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner:
        runner.get_loop().time = lambda: selector.now
        runner.get_loop().run_until_complete(coroutine)
        selector.select = lambda timeout: []


def run(provider, seconds, counting="openai", tpm=None, seed=0):
    """`counting` is how the pacer is told that the provider counts."""
    record, chance = Record(), random.Random(seed)

    async def ask(pacer, job, has_gone):
        ticket, tries = pacer.ticket(), Tries()
        ticket.amounts = amounts_of(job.expected, counting)
        admitted_before = len(record.admitted)

        async def attempt():
            nonlocal admitted_before
            await pacer.wait_for_turn(ticket)
            has_gone.set()
            await asyncio.sleep(chance.uniform(0, _MOST_NETWORK_SECONDS))
            now = asyncio.get_running_loop().time()
            outcome = provider.call(now, job.usage)
            if isinstance(outcome, Rejection):
                record.refused += 1
                await asyncio.sleep(_REFUSAL_SECONDS)
                pacer.refused(ticket, outcome.retry_after)
                if len(record.admitted) > admitted_before:
                    tries.failures.clear()
                admitted_before = len(record.admitted)
            else:
                record.admitted.append((now, provider.amounts(job.usage)))
                await asyncio.sleep(_ANSWER_SECONDS * chance.uniform(0.8, 1.2))
                pacer.answered(ticket, amounts_of(job.usage, counting), outcome)
            return outcome

        if isinstance(await retried(attempt, tries), Rejection):
            record.given_up += 1

    async def send():
        pacer, slots = Pacer(None, tpm), asyncio.Semaphore(_CONCURRENCY)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
                for job in jobs(seed):
                    await slots.acquire()
                    has_gone = asyncio.Event()
                    tasks.create_task(ask(pacer, job, has_gone)).add_done_callback(lambda _: slots.release())
                    await has_gone.wait()

    on_a_simulated_clock(send())
    return record


def best_possible(provider, seconds, seed=0):
    """The run of a sender that knows all, and keeps the jobs' order. Few large calls cannot fill a window."""
    record, now = Record(), 0
    for job in jobs(seed):
        now += max(0, provider.wait(now, job.usage)) + 1e-6
        if now >= seconds:
            return record
        provider.call(now, job.usage)
        record.admitted.append((now, provider.amounts(job.usage)))
