"""A command's engine, and putting a list of requests to one model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from judge.accounts import Account, Watch
from judge.engine.engine import Engine, EngineOptions
from judge.engine.requests import Replied, ReplyFormat, Request, Value
from judge.judges.choosing import choose_model
from judge.settings import Settings


def engine_for(settings: Settings, watch: Watch | None) -> Engine:
    options = EngineOptions(
        cache=settings.cache,
        max_cost=settings.max_cost,
        dry_run=settings.dry_run,
        offline=settings.offline,
        batch=settings.batch,
    )
    return Engine(options, watch)


@dataclass(frozen=True, slots=True)
class ModelReplies(Generic[Value]):
    """Each request's parsed reply, or None where there is none."""

    values: Sequence[Value | None]
    accounts: dict[str, Account]

    @property
    def unanswered(self) -> int:
        return sum(value is None for value in self.values)


async def ask_model(
    name: str, requests: Sequence[Request], reply_format: ReplyFormat[Value], settings: Settings, watch: Watch | None
) -> ModelReplies[Value]:
    model = choose_model(name, settings)
    async with engine_for(settings, watch) as engine:
        work = await engine.ask(model, requests, reply_format)
    if engine.failure:
        raise engine.failure
    values = [result.value if isinstance(result, Replied) else None for result in work.results()]
    return ModelReplies(values, {name: work.account()})
