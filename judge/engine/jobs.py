"""A judge's requests and what has become of each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from judge.engine.cache import Cache
from judge.judges.protocol import InvalidReply, Request, Task, Usage
from judge.mqm import Failed, Pending


@dataclass(frozen=True, slots=True)
class Replied:
    """A valid reply, parsed, and the request that it answers, which may have less context than the first."""

    text: str
    value: Any
    request: Request


Result = Replied | Failed | Pending


@dataclass(slots=True, eq=False)
class Job:
    """One distinct request. `weight` is how many requests were equal to it."""

    request: Request
    key: str
    room: int
    weight: int = 1
    shared: bool = False
    result: Result | None = None
    invalid: int = 0
    errors: int = 0
    refusals: int = 0

    @property
    def answered(self) -> bool:
        return isinstance(self.result, Replied)


@dataclass(slots=True)
class Tally:
    """A judge's progress and spending in this run. `cost` is None for a model with no price."""

    judge: str
    total: int = 0
    done: int = 0
    failed: int = 0
    from_cache: int = 0
    calls: int = 0
    rate_limited: int = 0
    usage: Usage = field(default_factory=Usage)
    cost: float | None = 0.0
    saved: float = 0.0
    stopped: str | None = None


class Jobs:
    """Equal requests become one job, and those that the cache can answer are finished at once."""

    def __init__(self, requests: Sequence[Request], identity: str, task: Task, room: int, cache: Cache, tally: Tally):
        self.task, self.cache, self.tally, self._identity = task, cache, tally, identity.encode()
        distinct: dict[str, Job] = {}
        self.by_request: list[Job] = []
        for request in requests:
            key = self._key(request)
            if key in distinct:
                distinct[key].weight += 1
            else:
                distinct[key] = Job(request, key, room)
            self.by_request.append(distinct[key])
        self._all = list(distinct.values())
        tally.total += len(requests)
        self.recall(self._all)

    @property
    def open(self) -> list[Job]:
        return [job for job in self._all if job.result is None]

    def finish(self, job: Job, result: Replied | Failed) -> None:
        job.result = result
        self.tally.done += job.weight
        self.tally.failed += job.weight * isinstance(result, Failed)

    def recall(self, jobs: Sequence[Job]) -> None:
        """Finish the jobs that the cache can answer, following any that it knows to be too long."""
        while jobs:
            found, shrunk = self.cache.get([job.key for job in jobs]), []
            for job in jobs:
                if job.key not in found:
                    continue
                if (text := found[job.key]) is None:
                    if self.shrink(job):
                        shrunk.append(job)
                    continue
                try:
                    self.finish(job, Replied(text, self.task.parse(text), job.request))
                except InvalidReply:
                    continue
                self.tally.from_cache += job.weight
            jobs = shrunk

    def shrink(self, job: Job) -> bool:
        """Give the job less context, if it has any to lose."""
        smaller = job.request.smaller()
        if smaller:
            job.request, job.key = smaller, self._key(smaller)
        return smaller is not None

    def _key(self, request: Request) -> str:
        return hashlib.sha256(b"%b%b%d" % (self._identity, request.digest, request.repeat)).hexdigest()
