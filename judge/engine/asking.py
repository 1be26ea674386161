"""The engine's entry: ask several judges side by side."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from judge.engine.batching import Batcher
from judge.engine.budget import Budget
from judge.engine.cache import Cache
from judge.engine.direct import Sender
from judge.engine.estimates import Estimate, estimate
from judge.engine.jobs import Jobs, Result, Tally
from judge.engine.ledger import Ledger
from judge.judges import providers
from judge.judges.protocol import Request, Task
from judge.judges.specs import Spec
from judge.mqm import Pending
from judge.problems import InputError, StorageError
from judge.settings import Settings

log = logging.getLogger(__name__)

Watch = Callable[[Tally], object]
"""Is given each tally as its work begins. The tally changes in place."""


@dataclass(frozen=True, slots=True)
class Answers:
    """One judge's result for each request, what it spent, and what was expected before it began."""

    results: list[Result]
    tally: Tally
    estimate: Estimate


@dataclass(frozen=True, slots=True)
class Asked:
    """`ended_by` is the cancellation or storage failure that cut the work short. The caller saves, then raises it."""

    answers: dict[str, Answers]
    ended_by: BaseException | None = None


async def ask(
    specs: Sequence[Spec],
    requests: Mapping[str, Sequence[Request]],
    task: Task,
    settings: Settings,
    watch: Watch | None,
) -> Asked:
    """`requests` is keyed by judge name. Raises `InputError` or `StorageError` only before anything is sent."""
    if not specs:
        return Asked({})
    sending = not (settings.dry_run or settings.offline)
    budget, ended_by = Budget(settings.max_cost), None
    with Cache(settings.cache, write=sending) as cache:
        ledgers = []
        for spec in specs:
            tally = Tally(spec.name, cost=0.0 if spec.cost_per_token() else None)
            identity, room = providers.identity(spec, task), spec.room(task.typical_tokens)
            ledgers.append(Ledger(spec, Jobs(requests[spec.name], identity, task, room, cache, tally), budget))
        estimates = [estimate(ledger.spec, ledger.jobs) for ledger in ledgers]
        busy = [ledger for ledger in ledgers if ledger.jobs.open and not settings.offline]
        for ledger in busy:
            _check(ledger.spec, settings)
        if sending:
            try:
                async with asyncio.TaskGroup() as judges:
                    for ledger in busy:
                        if watch:
                            watch(ledger.tally)
                        judges.create_task(_work(ledger, settings.batch))
            except asyncio.CancelledError as cancelled:
                ended_by = cancelled
    if budget.failure:
        budget.failure.after_sending = True
    answers = {}
    for ledger, expected in zip(ledgers, estimates, strict=True):
        waiting = Pending("not in the cache" if settings.offline else ledger.tally.stopped or Pending().reason)
        results = [job.result or waiting for job in ledger.jobs.by_request]
        answers[ledger.spec.name] = Answers(results, ledger.tally, expected)
    return Asked(answers, ended_by or budget.failure)


def _check(spec: Spec, settings: Settings) -> None:
    if not settings.dry_run:
        providers.check(spec)
    if spec.cost_per_token() is None:
        message = (
            f"{spec.name} has no known price. Give it one in judge.toml: "
            f'under [judges."{spec.name}"], price = {{ input = 2.5, output = 10 }}, in dollars a million tokens.'
        )
        if settings.max_cost is not None and not settings.dry_run:
            raise InputError(f"--max-cost cannot be kept: {message}")
        log.warning("%s", message)


async def _work(ledger: Ledger, batch: bool) -> None:
    spec, jobs = ledger.spec, ledger.jobs
    try:
        provider = await providers.connect(spec, jobs.task)
        try:
            batch = batch and spec.provider != "local"
            wanted = {job.key for job in jobs.open}
            # What an earlier run submitted is paid for, so it is collected even without --batch.
            if batch or any(open_batch.keys & wanted for open_batch in jobs.cache.open_batches()):
                await Batcher(provider.batches(), ledger).run(submit=batch)
            if not batch:
                await Sender(provider, ledger).run()
        finally:
            await provider.close()
    except InputError as error:
        ledger.stop(str(error))
    except StorageError as error:
        ledger.budget.failure = error
    if ledger.tally.stopped:
        log.warning("%s stopped: %s", spec.name, ledger.tally.stopped)
