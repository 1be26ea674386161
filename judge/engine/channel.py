"""An engine's line to one model. It outlives each `ask`, so what was learned of the model and its server stays."""

import asyncio
import inspect
import logging
import math

from asyncio_throttle import Throttler

from judge.engine.cut_prompts import CutDetector
from judge.engine.experience import Experience
from judge.engine.pacing import Pacer
from judge.providers.models import Model
from judge.providers.provider import Provider

log = logging.getLogger(__name__)

# `--rpm` is kept in periods of about half a second: one period of a minute would let all go at once.
_PERIODS_A_MINUTE = 120


class Channel:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.pacer = Pacer(model.tpm, model.service.counts_as)
        self.throttler = _throttler(model.rpm) if model.rpm else None
        self.experience: dict[str, Experience] = {}
        """By the name of the schema."""
        self.cut_detector = CutDetector(wary=not model.is_listed)
        self._warnings: set[str] = set()
        self._provider: Provider | None = None
        self._connecting = asyncio.Lock()

    async def provider(self) -> Provider:
        """Connects on first use."""
        async with self._connecting:
            if self._provider is None:
                provider = self.model.service.connect(self.model)
                self._provider = await provider if inspect.isawaitable(provider) else provider
            return self._provider

    def warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning("%s: %s", self.model.name, message)

    async def close(self) -> None:
        if self._provider:
            await self._provider.close()


def _throttler(rpm: int) -> Throttler:
    calls_a_period = math.ceil(rpm / _PERIODS_A_MINUTE)
    periods = rpm // calls_a_period
    return Throttler(calls_a_period, 60 / periods, retry_interval=0.005)
