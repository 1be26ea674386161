"""One model's requests, and what has become of each."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from judge.accounts import Tally
from judge.engine.cache import Cache, CachedReply
from judge.engine.requests import GivenUp, InvalidReply, Replied, ReplyFormat, Request
from judge.providers.calls import Call, Prefix
from judge.providers.models import Model

MIN_CACHED_TOKENS = 1024
"""Providers cache no shorter prefix."""
# Our count is an estimate, so a prefix that falls a little short by it may be long enough.
_WORTH_CACHING = 0.7 * MIN_CACHED_TOKENS


@dataclass(slots=True, eq=False)
class Job:
    """One distinct request. `copies` is how many requests were equal to it."""

    request: Request
    key: str
    max_output_tokens: int
    copies: int = 1
    result: Replied[Any] | GivenUp | None = None
    invalid_replies: int = 0
    errors: int = 0
    rate_limits: int = 0

    @property
    def prefix(self) -> Prefix:
        return self.request.prompt.prefix


class Jobs:
    """Equal requests become one job, and those that the cache can answer are finished at once."""

    def __init__(self, model: Model, requests: Sequence[Request], reply_format: ReplyFormat[Any], cache: Cache) -> None:
        self.model = model
        self.reply_format = reply_format
        self.tally = Tally(model.name, total=len(requests), cost=0.0 if model.price else None)
        self._cache = cache
        self._identity = model.identity(reply_format.schema).encode()
        self._distinct: dict[str, Job] = {}
        self._first_output_limit = model.first_output_limit(reply_format.schema)
        self.by_request = [self._job_for(request) for request in requests]
        self.recall(list(self._distinct.values()))
        self._jobs_by_prefix = Counter(job.prefix for job in self.open)

    @property
    def open(self) -> list[Job]:
        return [job for job in self._distinct.values() if job.result is None]

    def call_for(self, job: Job) -> Call:
        return Call(job.request.prompt, self.reply_format.schema, job.max_output_tokens, self.shares_prefix(job))

    def shares_prefix(self, job: Job) -> bool:
        """Whether the provider should cache the job's prefix for other jobs."""
        return self._jobs_by_prefix[job.prefix] > 1 and job.prefix.tokens >= _WORTH_CACHING

    def finish(self, job: Job, result: Replied[Any] | GivenUp) -> None:
        job.result = result
        self.tally.done += job.copies
        if isinstance(result, GivenUp):
            self.tally.failed += job.copies

    def recall(self, jobs: Sequence[Job]) -> None:
        """Finish the jobs that the cache can answer, following any that it knows to be too long."""
        while jobs:
            cached = self._cache.get([job.key for job in jobs])
            known = [(job, cached[job.key]) for job in jobs if job.key in cached]
            for job, reply in known:
                self._finish_from_cache(job, reply)
            jobs = [job for job, reply in known if reply.text is None and self._use_smaller_request(job)]

    def shrink(self, job: Job) -> bool:
        """Give the job less context, if it has any to lose."""
        if not self._use_smaller_request(job):
            return False
        self.recall([job])
        self._jobs_by_prefix[job.prefix] += 1
        return True

    def _job_for(self, request: Request) -> Job:
        key = self._key(request)
        if key in self._distinct:
            self._distinct[key].copies += 1
        else:
            self._distinct[key] = Job(request, key, self._first_output_limit)
        return self._distinct[key]

    def _finish_from_cache(self, job: Job, reply: CachedReply) -> None:
        if reply.text is None:
            return
        try:
            value = self.reply_format.parse(reply.text)
        except InvalidReply:
            # An earlier version took it for an answer. It is asked again.
            return
        self.finish(job, Replied(reply.text, value, job.request, reply.refused_fields))
        self.tally.from_cache += job.copies

    def _use_smaller_request(self, job: Job) -> bool:
        smaller = job.request.smaller()
        if smaller is None:
            return False
        job.request, job.key = smaller, self._key(smaller)
        return True

    def _key(self, request: Request) -> str:
        return hashlib.sha256(b"%b%b%d" % (self._identity, request.prompt.digest, request.repeat)).hexdigest()


def group_by_prefix(jobs: Iterable[Job]) -> dict[Prefix, list[Job]]:
    groups: dict[Prefix, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.prefix, []).append(job)
    return groups
