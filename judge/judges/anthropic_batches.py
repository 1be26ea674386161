"""Anthropic's Message Batches."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from pydantic_core import to_json

from judge.judges import wire
from judge.judges.protocol import BatchState, Outcome, Rejection, Request
from judge.judges.sdk import Connection

_STATUS = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "not_found_error": 404}


class AnthropicBatches:
    max_requests = 100_000

    def __init__(
        self, connection: Connection, body: Callable[[Request, int, bool], object], outcome: Callable[[Any], Outcome]
    ) -> None:
        self._connection, self._body, self._outcome = connection, body, outcome
        self._batches = connection.client.messages.batches

    def line(self, key: str, request: Request, room: int, shared: bool) -> bytes:
        return to_json({"custom_id": key, "params": self._body(request, room, shared)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        batch, _ = await self._connection.post("/v1/messages/batches", b'{"requests":[%b]}' % b",".join(lines))
        return str(batch["id"])

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        # A batch has no metadata. Taking another for ours costs only time: its lines would match no request.
        with self._connection.translated():
            async for batch in self._batches.list(limit=100):
                if batch.created_at.timestamp() < since - 60:
                    break
                if batch.id not in known and sum(batch.request_counts.to_dict().values()) == count:
                    return str(batch.id)
        return None

    async def state(self, id: str) -> BatchState:
        with self._connection.translated():
            return BatchState(ended=(await self._batches.retrieve(id)).processing_status == "ended")

    async def results(self, id: str) -> AsyncIterator[tuple[str, Outcome]]:
        with self._connection.translated():
            async for line in await self._batches.results(id):
                result = line.result.to_dict(warnings=False)
                if result["type"] == "succeeded":
                    yield line.custom_id, self._outcome(result["message"])
                elif result["type"] == "errored":
                    status = _STATUS.get(result["error"].get("error", {}).get("type"), 500)
                    yield line.custom_id, wire.rejection(status, result["error"], {}, self._connection.key)
                else:
                    yield line.custom_id, Rejection("transient", f"the batch line ended as {result['type']}")
