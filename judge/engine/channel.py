"""An engine's line to one model. It outlives each `ask`, so what was learned of the provider's limits stays."""

import asyncio
import inspect
import math

from asyncio_throttle import Throttler

from judge.engine.pacing import Pacer
from judge.providers.models import Model
from judge.providers.provider import Provider

# `--rpm` is kept in periods of about half a second: one period of a minute would let all go at once.
_PERIODS_A_MINUTE = 120


class Channel:
    def __init__(self, model: Model) -> None:
        self.pacer = Pacer(model.tpm, model.service.counts_as)
        self.throttler = _throttler(model.rpm) if model.rpm else None
        self._model = model
        self._provider: Provider | None = None
        self._connecting = asyncio.Lock()

    async def provider(self) -> Provider:
        """Connects on first use."""
        async with self._connecting:
            if self._provider is None:
                provider = self._model.service.connect(self._model)
                self._provider = await provider if inspect.isawaitable(provider) else provider
            return self._provider

    async def close(self) -> None:
        if self._provider:
            await self._provider.close()


def _throttler(rpm: int) -> Throttler:
    calls_a_period = math.ceil(rpm / _PERIODS_A_MINUTE)
    periods = rpm // calls_a_period
    return Throttler(calls_a_period, 60 / periods, retry_interval=0.005)
