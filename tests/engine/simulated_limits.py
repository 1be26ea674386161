"""Providers that enforce limits on a simulated clock, and a run of calls against them."""

import heapq
import math
import random
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count

from judge import Usage
from judge.providers.calls import Allowance, Rejection, RejectionKind

OUTPUT_LIMIT = 2048
COUNTINGS = {
    "openai": lambda usage, output_limit: max(usage.prompt, output_limit),
    "azure": lambda usage, output_limit: usage.prompt + output_limit,
    "anthropic": lambda usage, output_limit: usage.prompt - usage.cached,
}
_WINDOWS_IN_A_DOCUMENT = 22
_CONCURRENCY = 64
_REFUSAL_SECONDS = 0.03
_ANSWER_SECONDS = 0.5
_MOST_NETWORK_SECONDS = 0.005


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
        """Returns what remains of the limit."""
        self._level = self._level_at(now, amount) - amount
        self._at = now
        return self.limit - max(self._size, amount) + self._level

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
        return self.limit - self._total


@dataclass
class Provider:
    """`enforced` maps each resource to its `Bucket` or `Window`."""

    enforced: dict
    counting: str = "openai"
    headers: bool = False
    retry_after: bool = True

    def amounts(self, usage):
        tokens = COUNTINGS[self.counting](usage, OUTPUT_LIMIT)
        return {"requests": 1, "tokens": tokens, "output_tokens": usage.completion}

    def wait(self, now, usage):
        # Output is counted as it is written, so a call needs only that nothing is owed.
        needed = self.amounts(usage) | {"output_tokens": 0}
        return max((limit.wait(now, needed[resource]) for resource, limit in self.enforced.items()), default=0)

    def call(self, now, usage):
        """A rejection, or the headers of the answer."""
        if (wait := self.wait(now, usage)) > 0:
            return Rejection(RejectionKind.RATE_LIMIT, "", 429, math.ceil(wait) if self.retry_after else None)
        amounts = self.amounts(usage)
        limits = {name: Allowance(each.limit, each.take(now, amounts[name])) for name, each in self.enforced.items()}
        return limits if self.headers else {}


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
    refusals: int = 0
    """In a row, with no answer to any job in between."""
    answers_before: int = 0


def jobs(seed):
    """Documents of 1,000 to 11,000 tokens, whose first call writes the prefix. Our estimate is up to a tenth off."""
    chance = random.Random(seed)
    while True:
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
    most_refused_in_a_row: int = 0
    """Of one job, with no answer to any job in between."""

    @property
    def share_refused(self):
        return self.refused / (self.refused + len(self.admitted))

    def per_minute(self, resource, start, end):
        return sum(amounts[resource] for at, amounts in self.admitted if start <= at < end) / (end - start) * 60


def run(pacer, provider, seconds, seed=0, describes_next=True):
    record, chance, order = Record(), random.Random(seed), count()
    new_jobs, waiting, in_flight = jobs(seed), deque(), []
    now = arrival = answers = 0
    while now < seconds:
        if not waiting:
            waiting.append(next(new_jobs))
        description = (waiting[0].expected, OUTPUT_LIMIT) if describes_next else ()
        ready = now + pacer.wait(now, *description) if len(in_flight) < _CONCURRENCY else math.inf
        if in_flight and in_flight[0][0] <= ready:
            now, _, job, ticket, outcome = heapq.heappop(in_flight)
            if isinstance(outcome, Rejection):
                pacer.refused(ticket, now, outcome, retried=job.refusals > 0)
                in_a_row = job.refusals + 1 if job.answers_before == answers else 1
                record.most_refused_in_a_row = max(record.most_refused_in_a_row, in_a_row)
                waiting.appendleft(replace(job, refusals=in_a_row, answers_before=answers))
            else:
                answers += 1
                pacer.answered(ticket, job.usage, outcome)
            continue
        now, job = ready, waiting.popleft()
        ticket = pacer.send(now, job.expected, OUTPUT_LIMIT)
        arrival = max(arrival, now + chance.uniform(0, _MOST_NETWORK_SECONDS))
        outcome = provider.call(arrival, job.usage)
        if isinstance(outcome, Rejection):
            record.refused += 1
            latency = _REFUSAL_SECONDS
        else:
            record.admitted.append((now, provider.amounts(job.usage)))
            latency = _ANSWER_SECONDS * chance.uniform(0.8, 1.2)
        heapq.heappush(in_flight, (now + latency, next(order), job, ticket, outcome))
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
