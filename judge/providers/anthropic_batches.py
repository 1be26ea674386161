"""Anthropic's Message Batches."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from judge.providers.calls import Call, Outcome, ProviderError, Rejection, RejectionKind
from judge.providers.provider import BatchState

if TYPE_CHECKING:
    from judge.providers.anthropic_messages import AnthropicMessages

# A line's error has a type and no HTTP status.
_STATUSES = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "not_found_error": 404}
_CLOCK_ERROR_SECONDS = 60


class AnthropicBatches:
    max_requests = 100_000
    knows_its_own = False
    refused_fields: tuple[str, ...] = ()

    def __init__(self, messages: "AnthropicMessages") -> None:
        self._messages = messages
        self._connection = messages.connection
        self._batches = messages.connection.client.messages.batches

    def line(self, key: str, call: Call) -> bytes:
        return to_json({"custom_id": key, "params": self._messages.body(call)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        response = await self._connection.post("/v1/messages/batches", b'{"requests":[%b]}' % b",".join(lines))
        return str(response.body["id"])

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        # A batch has no metadata. Taking another for ours costs only time: its lines would match no request.
        with self._connection.as_provider_errors():
            async for batch in self._batches.list(limit=100):
                if batch.created_at.timestamp() < since - _CLOCK_ERROR_SECONDS:
                    break
                if batch.id not in known and sum(batch.request_counts.to_dict().values()) == count:
                    return str(batch.id)
        return None

    async def state(self, id: str) -> BatchState:
        with self._connection.as_provider_errors():
            batch = await self._batches.retrieve(id)
        ended = batch.processing_status == "ended"
        return BatchState(ended=ended, running=not ended, cancelled=batch.cancel_initiated_at is not None)

    async def cancel(self, id: str) -> None:
        with self._connection.as_provider_errors():
            await self._batches.cancel(id)

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        outcomes = {}
        sent = self._messages.body(example) if example else {}
        with self._connection.as_provider_errors():
            if not (await self._batches.retrieve(id)).results_url:
                raise ProviderError(Rejection(RejectionKind.FATAL, "its results are archived.", HTTPStatus.GONE))
            async for line in await self._batches.results(id):
                outcome = self._outcome(line.result.to_dict(warnings=False))
                if isinstance(outcome, Rejection):
                    outcome = self._messages.adapt(outcome, sent)
                outcomes[line.custom_id] = outcome
        return outcomes

    def _outcome(self, result: dict[str, Any]) -> Outcome:
        if result["type"] == "succeeded":
            return self._messages.outcome(result["message"])
        if result["type"] == "errored":
            error_type = result["error"].get("error", {}).get("type")
            return self._connection.rejection(_STATUSES.get(error_type, 500), result["error"])
        return Rejection(RejectionKind.TRANSIENT, f"the batch line ended as {result['type']}")
