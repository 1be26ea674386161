"""One model's requests, and what has become of each."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from judge.accounts import Tally
from judge.engine.cache import Cache, CachedReply
from judge.engine.channel import Channel
from judge.engine.cut_prompts import Counted, is_usual_context_size
from judge.engine.experience import Experience
from judge.engine.requests import GivenUp, InvalidReply, Replied, ReplyFormat, Request
from judge.providers.calls import Call, Prefix, Prompt

MIN_CACHED_TOKENS = 1024
"""Providers cache no shorter prefix."""
# Our count is an estimate, so a prefix that falls a little short by it may be long enough.
_WORTH_CACHING = 0.7 * MIN_CACHED_TOKENS


@dataclass(slots=True, eq=False)
class Job:
    """One distinct request. `copies` is how many requests were equal to it."""

    request: Request
    key: str
    rank: int
    copies: int = 1
    result: Replied[Any] | GivenUp | None = None
    correction: str = ""
    """Is added to the prompt when it is asked again. The key stays the same."""
    raised_output_limit: int = 0
    invalid_replies: int = 0
    errors: int = 0
    timeouts: int = 0
    rate_limits: int = 0
    """Since another job last had an answer."""
    answers_at_last_rate_limit: int = 0

    @property
    def prefix(self) -> Prefix:
        return self.request.prompt.prefix


class Jobs:
    """Equal requests become one job, and those that the cache can answer are finished at once."""

    def __init__(self, channel: Channel, requests: Sequence[Request], reply_format: ReplyFormat[Any], cache: Cache):
        self.channel = channel
        self.model = channel.model
        self.reply_format = reply_format
        self.tally = Tally(self.model.name, total=len(requests), cost=0.0 if self.model.price else None)
        self.on_finish: Callable[[Job], object] | None = None
        self.output_ceilings: dict[Prefix, int] = {}
        """The most output tokens that the server has room for after a prefix, where it has said so."""
        self.changed = asyncio.Event()
        """Is set when a job that had to wait may be able to go."""
        self._cache = cache
        self._cut_counts = channel.cut_detector.cut_counts
        self._identity = self.model.identity(reply_format.schema)
        self._distinct: dict[str, Job] = {}
        self.by_request = [self._job_for(request) for request in requests]
        self._jobs = sorted(self._distinct.values(), key=lambda job: job.rank)
        self._released_counts: dict[Job, Counted] = {}
        self.recall(self._jobs)
        self._reopen_cut_prompts_of_format_1()
        self._jobs_by_prefix = Counter(job.prefix for job in self.open)

    @property
    def open(self) -> list[Job]:
        """By rank."""
        return [job for job in self._jobs if job.result is None]

    @cached_property
    def experience(self) -> Experience:
        schema, known = self.reply_format.schema, self.channel.experience
        if schema.name not in known:
            history = self._cache.history(self.model.label, schema.name)
            if not history.estimated:
                counts = self._released_counts.values()
                estimated, counted = sum(each.estimate for each in counts), sum(each.count for each in counts)
                history = replace(history, estimated=estimated, counted=counted)
            known[schema.name] = Experience(self.model, schema, history)
        return known[schema.name]

    def call_for(self, job: Job) -> Call:
        prompt = job.request.prompt
        if job.correction:
            prompt = Prompt(prompt.prefix, prompt.suffix + job.correction)
        limit = max(self.experience.output_limit, job.raised_output_limit)
        limit = min(limit, self.output_ceilings.get(job.prefix, limit))
        return Call(prompt, self.reply_format.schema, limit, self.shares_prefix(job))

    def shares_prefix(self, job: Job) -> bool:
        """Whether the provider should cache the job's prefix for other jobs."""
        return self._jobs_by_prefix[job.prefix] > 1 and job.prefix.tokens >= _WORTH_CACHING

    def finish(self, job: Job, result: Replied[Any] | GivenUp) -> None:
        job.result = result
        self.tally.done += job.copies
        if isinstance(result, GivenUp):
            self.tally.failed += job.copies
        if self.on_finish:
            self.on_finish(job)

    def reopen_counted_as(self, count: int) -> list[Job]:
        """Take back the replies whose prompts the server counted so, now that this is known to be a cut."""
        cut = [job for job in self._jobs if isinstance(job.result, Replied) and job.result.prompt_tokens == count]
        for job in cut:
            self._reopen(job)
        return cut

    def recall(self, jobs: Sequence[Job]) -> None:
        """Finish the jobs that the cache can answer."""
        self._recall_under(self._identity, (), jobs)
        for earlier in self.model.earlier_identities(self.reply_format.schema):
            self._recall_under(earlier.identity, earlier.left_out, [job for job in jobs if job.result is None])

    def shrink(self, job: Job) -> bool:
        """Give the job less context, if it has any to lose."""
        smaller = job.request.smaller()
        if smaller is None:
            return False
        job.request, job.key = smaller, _key(self._identity, smaller)
        self._jobs_by_prefix[job.prefix] += 1
        self.recall([job])
        return True

    def _job_for(self, request: Request) -> Job:
        key = _key(self._identity, request)
        job = self._distinct.get(key)
        if job is None:
            job = self._distinct[key] = Job(request, key, request.rank)
        else:
            job.copies += 1
            job.rank = min(job.rank, request.rank)
        return job

    def _recall_under(self, identity: str, left_out: tuple[str, ...], jobs: Sequence[Job]) -> None:
        """A note that a prompt was too long is followed only if it leads to a reply: it may be out of date."""
        requests = {job: job.request for job in jobs}
        while requests:
            keys = {job: _key(identity, request) for job, request in requests.items()}
            cached = self._cache.get(list(keys.values()))
            smaller_requests = {}
            for job, key in keys.items():
                reply = cached.get(key)
                if reply and reply.text is not None:
                    self._finish_from_cache(job, requests[job], reply, left_out)
                elif reply and (smaller := requests[job].smaller()):
                    smaller_requests[job] = smaller
            requests = smaller_requests

    def _finish_from_cache(self, job: Job, request: Request, reply: CachedReply, left_out: tuple[str, ...]) -> None:
        assert reply.text is not None
        if reply.prompt_tokens in self._cut_counts:
            return
        try:
            value = self.reply_format.parse(reply.text)
        except InvalidReply:
            # An earlier version took it for an answer. It is asked again.
            return
        if reply.estimated_tokens is None:
            self._released_counts[job] = Counted(request.prompt.tokens, reply.prompt_tokens)
        self.finish(job, Replied(reply.text, value, request, reply.prompt_tokens, reply.refused_fields + left_out))
        self.tally.from_cache += job.copies
        self.tally.reused += reply.cost

    def _reopen_cut_prompts_of_format_1(self) -> None:
        """Its replies were not tested for cuts. A whole document whose count stayed at a context's size was cut."""
        if not self.model.may_cut_prompts:
            return
        for members in group_by_prefix(self._released_counts).values():
            counts = {self._released_counts[job].count for job in members}
            if len(members) > 1 and len(counts) == 1:
                self._cut_counts.update(filter(is_usual_context_size, counts))
        for job, counted in list(self._released_counts.items()):
            if counted.count in self._cut_counts:
                del self._released_counts[job]
                self._reopen(job)
                self.tally.from_cache -= job.copies

    def _reopen(self, job: Job) -> None:
        job.result = None
        self.tally.done -= job.copies


def _key(identity: str, request: Request) -> str:
    return hashlib.sha256(b"%b%b%d" % (identity.encode(), request.prompt.digest, request.repeat)).hexdigest()


def group_by_prefix(jobs: Iterable[Job]) -> dict[Prefix, list[Job]]:
    groups: dict[Prefix, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.prefix, []).append(job)
    return groups
