"""OpenAI's Batch API."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from pydantic_core import to_json

from judge.judges import wire
from judge.judges.protocol import BatchState, Outcome, Rejection, Request
from judge.judges.sdk import Connection, parse_body

_URL = "/v1/chat/completions"


class OpenAIBatches:
    max_requests = 50_000

    def __init__(
        self, connection: Connection, body: Callable[[Request, int, bool], object], outcome: Callable[[Any], Outcome]
    ) -> None:
        self._connection, self._client, self._body, self._outcome = connection, connection.client, body, outcome

    def line(self, key: str, request: Request, room: int, shared: bool) -> bytes:
        return to_json({"custom_id": key, "method": "POST", "url": _URL, "body": self._body(request, room, shared)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        with self._connection.translated():
            file = await self._client.files.create(file=(f"judge-{token}.jsonl", b"\n".join(lines)), purpose="batch")
            batch = await self._client.batches.create(
                input_file_id=file.id, endpoint=_URL, completion_window="24h", metadata={"judge": token}
            )
        return str(batch.id)

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        with self._connection.translated():
            async for batch in self._client.batches.list(limit=100):
                if (batch.metadata or {}).get("judge") == token:
                    return str(batch.id)
                # The newest come first. The hour allows for a clock that is off.
                if batch.created_at < since - 3600:
                    break
        return None

    async def state(self, id: str) -> BatchState:
        with self._connection.translated():
            batch = await self._client.batches.retrieve(id)
        if batch.status != "failed":
            return BatchState(ended=batch.status in ("completed", "expired", "cancelled"))
        errors = (batch.errors.data if batch.errors else None) or []
        if any(error.code == "token_limit_exceeded" for error in errors):
            return BatchState(ended=True, queue_full=True)
        return BatchState(True, failure=wire.redact(errors[0].message if errors else "no reason", self._connection.key))

    async def results(self, id: str) -> AsyncIterator[tuple[str, Outcome]]:
        with self._connection.translated():
            batch = await self._client.batches.retrieve(id)
            for file in filter(None, (batch.output_file_id, batch.error_file_id)):
                content = (await self._client.files.content(file)).content
                for line in filter(bytes.strip, content.split(b"\n")):
                    row = parse_body(line)
                    yield row["custom_id"], self._result(row)

    def _result(self, row: dict[str, Any]) -> Outcome:
        response = row.get("response") or {}
        status, body = response.get("status_code"), response.get("body")
        if row.get("error") or not body:
            return Rejection(
                "transient", wire.redact(f"the batch line failed: {row.get('error')}", self._connection.key)
            )
        # A line can have `error: null` and the error in its body.
        if status != 200 or body.get("error"):
            return wire.rejection(500 if status in (200, None) else status, body, {}, self._connection.key)
        return self._outcome(body)
