"""What a provider must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from judge.providers.calls import Call, Outcome


class Provider(Protocol):
    """An open connection to one model."""

    async def send(self, call: Call) -> Outcome:
        """Make exactly one request. Every failure comes back as a `Rejection`: the engine does the retrying."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class BatchState:
    """`queue_full`: the batch failed on the account's cap of queued tokens. `failure`: on anything else."""

    ended: bool
    cancelled: bool = False
    queue_full: bool = False
    failure: str | None = None


class Batches(Protocol):
    """A provider's batch service. Every coroutine can raise `ProviderError`."""

    max_requests: int

    @property
    def refused_fields(self) -> tuple[str, ...]:
        """What a line now goes without."""

    def line(self, key: str, call: Call) -> bytes: ...

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        """Returns the batch's id. `token` is our own name for it."""

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        """The id of a batch that was submitted without its id coming back. It is none of the `known` ids."""

    async def state(self, id: str) -> BatchState: ...

    async def delete(self, id: str) -> None:
        """Remove its requests and results, which hold the user's text."""

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        """By key. Its lines were like `example`, and went without `refused_fields`. Expired results are a 404."""


@runtime_checkable
class BatchProvider(Protocol):
    """A provider that also takes batches."""

    def batches(self) -> Batches: ...
