"""The engine: one cache, one budget and one retry policy, for any number of questions to any number of models."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self

from judge.accounts import Account, Estimate, Watch
from judge.engine.admission import Admission
from judge.engine.batching import Batcher
from judge.engine.budget import Budget
from judge.engine.cache import Cache
from judge.engine.calling import Caller
from judge.engine.channel import Channel
from judge.engine.estimates import estimate
from judge.engine.jobs import Jobs
from judge.engine.ledger import Ledger
from judge.engine.requests import NotAsked, ReplyFormat, Request, Result, Value
from judge.engine.resources import Halt, Resources
from judge.engine.retrying import RetryPolicy
from judge.engine.sending import Sender
from judge.problems import InputError, StorageError
from judge.providers.models import Model
from judge.providers.prices import FREE
from judge.providers.provider import BatchProvider

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class EngineOptions:
    cache: Path
    max_cost: float | None = None
    dry_run: bool = False
    offline: bool = False
    batch: bool = False
    retry: RetryPolicy = field(default_factory=RetryPolicy)

    @property
    def sends(self) -> bool:
        return not (self.dry_run or self.offline)


@dataclass(frozen=True, slots=True)
class Work(Generic[Value]):
    """Requests to one model, as far as they have come. Only a dry run has an `estimate`."""

    jobs: Jobs
    estimate: Estimate | None
    why_not_asked: str

    def results(self) -> list[Result[Value]]:
        """One for each request, in their order."""
        not_asked = NotAsked(self.jobs.tally.stopped or self.why_not_asked)
        if self.estimate:
            return [not_asked] * len(self.jobs.by_request)
        return [job.result or not_asked for job in self.jobs.by_request]

    def account(self) -> Account:
        return self.jobs.tally.account(self.estimate)


class Engine:
    """Use it in `async with`. The cache is opened, and a provider connected, only when first needed."""

    def __init__(self, options: EngineOptions, watch: Watch | None = None) -> None:
        self._options = options
        self._watch = watch
        self._halt = Halt()
        self._channels: dict[str, Channel] = {}
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    @property
    def failure(self) -> StorageError | None:
        """What halted all sending. The caller saves what it has, and then raises it."""
        return self._halt.failure

    async def ask(self, model: Model, requests: Sequence[Request], reply_format: ReplyFormat[Value]) -> Work[Value]:
        """`prepare` and `send` in one."""
        work = self.prepare(model, requests, reply_format)
        await self.send(work)
        return work

    def prepare(self, model: Model, requests: Sequence[Request], reply_format: ReplyFormat[Value]) -> Work[Value]:
        """Take what the cache has. Raises `InputError` or `StorageError` if the rest could not be sent."""
        jobs = Jobs(self._channel(model), requests, reply_format, self._resources.cache)
        if jobs.open and not self._options.offline:
            self._check(model)
        why_not_asked = "not in the cache" if self._options.offline else "not asked yet"
        return Work(jobs, estimate(jobs) if self._options.dry_run else None, why_not_asked)

    async def send(self, work: Work[Any]) -> None:
        """Ask for what is still open. A failure raises nothing: it shows in the results, or in `failure`."""
        jobs = work.jobs
        if not (self._options.sends and jobs.open):
            return
        if self._watch:
            self._watch(jobs.tally)
        in_batch = self._options.batch and jobs.model.service.has_batches
        ledger = Ledger(jobs, self._resources, in_batch)
        self._resources.admission.join(jobs, ledger.billing.planned_cost, learns=not in_batch)
        try:
            # Work that is sent side by side joins before any of it is admitted.
            await asyncio.sleep(0)
            await self._send(ledger, in_batch)
        except InputError as error:
            jobs.tally.stopped = jobs.tally.stopped or str(error)
        except StorageError as error:
            self._halt.because_of(error)
        finally:
            self._resources.admission.leave(jobs)
        if jobs.tally.stopped:
            log.warning("%s stopped: %s", jobs.model.name, jobs.tally.stopped)

    async def caller_for(self, work: Work[Any]) -> Caller:
        """For calls that are not cached, on the work's account and under the engine's cap."""
        return Caller(await work.jobs.channel.provider(), Ledger(work.jobs, self._resources, batch=False))

    async def _send(self, ledger: Ledger, in_batch: bool) -> None:
        jobs = ledger.jobs
        provider = await jobs.channel.provider()
        if not (jobs.model.service.has_batches and isinstance(provider, BatchProvider)):
            await Sender(provider, ledger).run()
            return
        batcher = Batcher(provider.batches(), ledger if in_batch else Ledger(jobs, self._resources, batch=True))
        # What another run submitted is paid for, so it is collected even without --batch.
        await batcher.run(submit=in_batch)
        while not in_batch and not ledger.stopped:
            await Sender(provider, ledger).run()
            jobs.recall(jobs.open)
            if ledger.stopped or not batcher.has_batches_to_collect():
                break
            await batcher.run(submit=False)
        batcher.say_what_is_out_of_reach()

    @cached_property
    def _resources(self) -> Resources:
        cache = Cache(self._options.cache, write=self._options.sends)
        self._opened.callback(cache.close)
        budget = Budget(self._options.max_cost)
        return Resources(cache, budget, Admission(budget), self._options.retry, self._halt)

    def _channel(self, model: Model) -> Channel:
        if model.name not in self._channels:
            for notice in model.notices():
                log.warning("%s", notice)
            self._channels[model.name] = Channel(model)
            self._opened.push_async_callback(self._channels[model.name].close)
        return self._channels[model.name]

    def _check(self, model: Model) -> None:
        if not self._options.dry_run:
            model.service.check_installed()
            model.key()
        if self._options.batch and not model.service.has_batches and model.price != FREE:
            log.warning("%s has no batch service, so it is called directly, at the full price.", model.name)
        if model.price is None:
            message = (
                f"{model.name} has no known price. Give it one in judge.toml: "
                f'under [judges."{model.name}"], price = {{ input = 2.5, output = 10 }}, in dollars a million tokens.'
            )
            if self._options.max_cost is not None and not self._options.dry_run:
                raise InputError(f"--max-cost cannot be kept: {message}")
            log.warning("%s", message)
