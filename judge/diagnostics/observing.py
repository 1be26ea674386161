"""Watch what a provider does with each call."""

import time
from dataclasses import dataclass, replace

from judge.providers.calls import Call, Outcome
from judge.providers.models import Model
from judge.providers.provider import Provider


@dataclass(frozen=True, slots=True)
class Exchange:
    outcome: Outcome
    seconds: float


@dataclass(frozen=True, slots=True)
class _ObservedProvider:
    provider: Provider
    exchanges: list[Exchange]

    async def send(self, call: Call) -> Outcome:
        start = time.monotonic()
        outcome = await self.provider.send(call)
        self.exchanges.append(Exchange(outcome, time.monotonic() - start))
        return outcome

    async def close(self) -> None:
        await self.provider.close()


def observed(model: Model, exchanges: list[Exchange]) -> Model:
    """The same model, whose every direct call is added to `exchanges`."""

    async def connect(_: Model) -> Provider:
        return _ObservedProvider(await model.connect(), exchanges)

    return replace(model, service=replace(model.service, connect=connect))
