"""OpenAI's Batch API."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from pydantic_core import to_json

from judge.providers.calls import Batches, BatchState, Call, Outcome, ProviderError, Rejection, RejectionKind
from judge.providers.chat_completions import ChatCompletions
from judge.providers.connection import parse_body

_URL = "/v1/chat/completions"
_ENDED = ("completed", "expired", "cancelled")
_CLOCK_ERROR_SECONDS = 3600
_EXPIRY = {"anchor": "created_at", "seconds": 30 * 24 * 60 * 60}
"""For files that no command comes back to delete. It is the longest allowed, as the results are paid for."""


class OpenAIBatches:
    max_requests = 50_000

    def __init__(self, chat: ChatCompletions) -> None:
        self._chat = chat
        self._client = chat.client
        self._expiry: object = _EXPIRY
        """None once the server has refused it."""

    @property
    def refused_fields(self) -> tuple[str, ...]:
        return self._chat.refused_fields

    def line(self, key: str, call: Call) -> bytes:
        return to_json({"custom_id": key, "method": "POST", "url": _URL, "body": self._chat.body(call, batch=True)})

    async def submit(self, lines: Sequence[bytes], token: str) -> str:
        upload, expiry, file = (f"judge-{token}.jsonl", b"\n".join(lines)), self._expiry, None
        try:
            with self._chat.as_provider_errors():
                file = await self._client.files.create(
                    file=upload, purpose="batch", **({"expires_after": expiry} if expiry else {})
                )
                batch = await self._client.batches.create(
                    input_file_id=file.id,
                    endpoint=_URL,
                    completion_window="24h",
                    metadata={"judge": token},
                    **({"output_expires_after": expiry} if expiry else {}),
                )
        except ProviderError as error:
            rejection = error.rejection
            # A submission that was not plainly refused may yet run, and needs its file.
            if file and not rejection.may_be_billed:
                with suppress(ProviderError):
                    await self._delete_file(file.id)
            if expiry and "expires_after" in rejection.message:
                self._expiry = None
                raise ProviderError(replace(rejection, kind=RejectionKind.ADAPTED)) from None
            raise
        return str(batch.id)

    async def find(self, token: str, count: int, since: float, known: set[str]) -> str | None:
        with self._chat.as_provider_errors():
            # The newest come first.
            async for batch in self._client.batches.list(limit=100):
                if (batch.metadata or {}).get("judge") == token and batch.id not in known:
                    return str(batch.id)
                if batch.created_at < since - _CLOCK_ERROR_SECONDS:
                    break
        return None

    async def state(self, id: str) -> BatchState:
        with self._chat.as_provider_errors():
            batch = await self._client.batches.retrieve(id)
        if batch.status != "failed":
            return BatchState(ended=batch.status in _ENDED, cancelled=batch.status == "cancelled")
        errors = (batch.errors.data if batch.errors else None) or []
        if any(error.code == "token_limit_exceeded" for error in errors):
            return BatchState(ended=True, queue_full=True)
        return BatchState(ended=True, failure=self._chat.quoted(errors[0].message if errors else "no reason"))

    async def cancel(self, id: str) -> None:
        with self._chat.as_provider_errors():
            await self._client.batches.cancel(id)

    async def delete(self, id: str) -> None:
        with self._chat.as_provider_errors():
            batch = await self._client.batches.retrieve(id)
        for file in filter(None, (batch.input_file_id, batch.output_file_id, batch.error_file_id)):
            await self._delete_file(file)

    async def _delete_file(self, id: str) -> None:
        import openai

        with self._chat.as_provider_errors(), suppress(openai.NotFoundError):
            await self._client.files.delete(id)

    async def results(self, id: str, example: Call | None, refused_fields: tuple[str, ...]) -> dict[str, Outcome]:
        # The calls may have adapted since. With a prefix to cache, this has every field that any line had.
        as_then = self._chat.as_before(refused_fields)
        sent = as_then.body(replace(example, cache_prefix=True), batch=True) if example else None
        outcomes = {}
        with self._chat.as_provider_errors():
            batch = await self._client.batches.retrieve(id)
            for file in filter(None, (batch.output_file_id, batch.error_file_id)):
                response = await self._client.files.content(file)
                for line in filter(bytes.strip, response.content.split(b"\n")):
                    row = parse_body(line)
                    outcome = self.outcome(row)
                    if sent and isinstance(outcome, Rejection):
                        outcome = self._chat.adapt(outcome, sent)
                    outcomes[row["custom_id"]] = outcome
        return outcomes

    def outcome(self, row: dict[str, Any]) -> Outcome:
        """Of one line of a batch's output."""
        response = row.get("response") or {}
        status, body = response.get("status_code"), response.get("body")
        if row.get("error") and isinstance(status, int) and status >= HTTPStatus.BAD_REQUEST:
            # vLLM gives the status in the response, and its complaint beside it.
            return self._chat.rejection(status, row["error"])
        if row.get("error") or not isinstance(body, dict) or not body:
            message = f"the batch line failed: {self._chat.quoted(row.get('error'))}"
            return Rejection(RejectionKind.TRANSIENT, message)
        # A line can have `error: null` and the error in its body.
        if status != 200 or body.get("error"):
            return self._chat.rejection(status if isinstance(status, int) and status != 200 else 500, body)
        return self._chat.outcome(body, headers={})


class OpenAIChat(ChatCompletions):
    def batches(self) -> Batches:
        return OpenAIBatches(self)
