"""The engine: one cache and one budget, for any number of questions to any number of models."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Any, Self

from judge.accounts import Watch
from judge.engine.batch_files import BatchFiles
from judge.engine.batches import Batcher
from judge.engine.budget import Budget
from judge.engine.cache import Cache
from judge.engine.cut_prompts import CutDetector
from judge.engine.direct import Caller, Client, Sender
from judge.engine.pacing import Pacer
from judge.engine.requests import ReplyFormat, Request, Value
from judge.engine.spending_log import SpendingLog
from judge.engine.work import Work, group_by_prefix
from judge.options import CallOptions, default_cache
from judge.problems import InputError, StorageError
from judge.providers.calls import BatchProvider, ProviderError
from judge.providers.models import Model
from judge.providers.openai_batches import OpenAIBatches, OpenAIChat
from judge.providers.prices import FREE
from judge.quiet_repeats import each_notice_once, warn_once

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
"""Between looks at the jobs that another process is sending, or that wait for another model's share of the cap."""


class Engine:
    """Use it in `async with`. The cache is opened, and a provider connected, only when first needed.

    `files` stand in for every provider.
    """

    def __init__(
        self,
        options: CallOptions,
        watch: Watch | None = None,
        files: BatchFiles | None = None,
        spending_log: SpendingLog | None = None,
    ) -> None:
        self.failure: StorageError | None = None
        """What halted all sending. The caller saves what it has, and then raises it."""
        self._options = options
        self._watch = watch
        self._files = files
        self._sends = not (options.dry_run or options.offline or files)
        self._budget = Budget(options.max_cost, spending_log)
        self._clients: dict[str, Client] = {}
        self._connecting: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        self._opened.enter_context(each_notice_once(set()))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    def prepare(self, model: Model, requests: Sequence[Request], reply_format: ReplyFormat[Value]) -> Work[Value]:
        """Take what the cache has. Raises `InputError` or `StorageError` if the rest could not be sent."""
        for notice in model.notices():
            warn_once(log, notice)
        work = Work(model, requests, reply_format, self._cache, self._budget)
        if self._files:
            work.why_not_asked = "no reply in the files or the cache"
            self._files.exchange(work, self._batch_format(model))
            _say_if_stopped(work)
        elif self._options.offline:
            work.why_not_asked = "not in the cache"
        elif work.open:
            self._check(model)
        if self._options.dry_run:
            prompts = [[job.request.prompt for job in group] for group in group_by_prefix(work.open)]
            work.estimate = work.costs.estimate(prompts)
        return work

    async def send(self, work: Work[Any]) -> None:
        """Ask for what is still open. A failure raises nothing: it shows in the results, or in `failure`."""
        if not (self._sends and work.open):
            return
        if self._watch:
            self._watch(work.tally)
        in_batch = self._options.batch and work.model.service.has_batches
        try:
            self._plan(work, in_batch)
            # Work that is sent side by side is planned before any of it begins.
            await asyncio.sleep(0)
            await self._send(work, in_batch)
        except InputError as error:
            work.stop(str(error))
        except ProviderError as error:
            work.stop(f"its batch service failed: {error}")
        except StorageError as error:
            self.failure = self.failure or error
        finally:
            self._budget.leave(work.plan)
        if failure := self.failure or self._cache.failure:
            failure.after_sending = True
            self.failure = failure
        _say_if_stopped(work)

    async def caller_for(self, work: Work[Any]) -> Caller:
        """For calls on the work's account and under the engine's cap."""
        model = work.model
        async with self._connecting[model.name]:
            if model.name not in self._clients:
                provider = await model.connect()
                self._opened.push_async_callback(provider.close)
                self._clients[model.name] = Client(provider, Pacer(model.rpm, model.tpm), CutDetector(model.is_listed))
        return Caller(work, self._clients[model.name])

    def _batch_format(self, model: Model) -> OpenAIBatches:
        """It only writes and reads lines, so it gets no real key."""
        chat = OpenAIChat(model, key="nothing-is-sent")
        self._opened.push_async_callback(chat.close)
        return OpenAIBatches(chat)

    def _plan(self, work: Work[Any], in_batch: bool) -> None:
        """A batch is paid for all at once, so it needs the worst case. A model that costs nothing never waits."""
        if not self._budget.is_capped or work.model.price == FREE:
            return
        work.plan.is_worst_case = in_batch
        for job in work.open:
            call = work.call_for(job)
            work.plan.add(job, job.rank, work.costs.worst(call, batch=True) if in_batch else work.costs.expected(call))
        self._budget.plans.append(work.plan)

    async def _send(self, work: Work[Any], in_batch: bool) -> None:
        caller = await self.caller_for(work)
        provider, batcher = caller.client.provider, None
        if work.model.service.has_batches and isinstance(provider, BatchProvider):
            batcher = Batcher(work, provider.batches(), caller.client.cut_detector)
        try:
            # What another run submitted is paid for, so it is collected even without --batch.
            while (jobs := await batcher.collect() if batcher else work.open) and not work.is_stopped:
                if batcher and in_batch:
                    await batcher.submit(jobs)
                else:
                    await Sender(caller, jobs).run()
                if work.is_stopped and not in_batch:
                    break
                if work.open:
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            if batcher:
                batcher.close()

    @cached_property
    def _cache(self) -> Cache:
        takes_replies = self._files is not None and not self._options.dry_run
        cache = Cache(self._options.cache or default_cache(), write=self._sends or takes_replies)
        self._opened.callback(cache.close)
        return cache

    def _check(self, model: Model) -> None:
        if not self._options.dry_run:
            model.service.check_installed()
            model.key()
        if self._options.batch and not model.service.has_batches and model.price != FREE:
            warn_once(log, f"{model.name} has no batch service, so it is called directly, at the full price.")
        if model.price is None:
            message = f"{model.name} has no known price. {model.how_to_price}"
            if self._budget.is_capped and not self._options.dry_run:
                raise InputError(f"--max-cost cannot be kept: {message}")
            warn_once(log, message)


def _say_if_stopped(work: Work[Any]) -> None:
    if work.tally.stopped:
        log.warning("%s stopped: %s", work.model.name, work.tally.stopped)
