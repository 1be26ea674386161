"""Both providers' batch services. A batch is worked through when it is first asked after, unless it is held."""

import datetime
import json
import re
import time
from typing import Any

from aiohttp import web

from loopback.bodies import error_body
from loopback.checks import check
from loopback.completions import complete, receive
from loopback.state import Dropped, Refusal, State


class BatchService:
    """A line for which `State.answer` raises `Dropped` expires."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.files: dict[str, bytes] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/files", self.upload),
            web.get("/v1/files/{id}/content", self.content),
            web.get("/v1/messages/batches/{id}/results", self.content),
            *(web.post(f"/v1/{path}", self.create) for path in ("batches", "messages/batches")),
            *(web.get(f"/v1/{path}", self.listing) for path in ("batches", "messages/batches")),
            *(web.get(f"/v1/{path}/{{id}}", self.retrieve) for path in ("batches", "messages/batches")),
        ]

    async def upload(self, request: web.Request) -> web.Response:
        form = await request.post()
        assert form["purpose"] == "batch" and isinstance(form["file"], web.FileField)
        id = f"file-{len(self.files)}"
        with form["file"].file as file:
            self.files[id] = file.read()
        if len(self.files[id]) > 200 * 10**6:
            raise Refusal(400, "invalid_request_error", "The file is larger than 200 MB.")
        return web.json_response({"id": id, "object": "file"})

    async def content(self, request: web.Request) -> web.Response:
        return web.Response(body=self.files[request.match_info["id"]])

    async def create(self, request: web.Request) -> web.Response:
        body, anthropic = await request.json(), "messages" in request.path
        lines = (
            body["requests"] if anthropic else list(map(json.loads, self.files.pop(body["input_file_id"]).splitlines()))
        )
        if not anthropic:
            self.files[body["input_file_id"]] = b""
        ids = [line["custom_id"] for line in lines]
        valid = len(set(ids)) == len(ids) and all(re.fullmatch(r"[\w-]{1,64}", id) for id in ids)
        if not valid or not 0 < len(ids) <= (100_000 if anthropic else 50_000):
            raise Refusal(400, "invalid_request_error", "The batch has no lines, too many, or a bad custom_id.")
        queued = len(lines) + sum(
            each["count"] for each in self.state.batches.values() if each["status"] == "in_progress"
        )
        full = self.state.queue_limit is not None and queued > self.state.queue_limit
        batch: dict[str, Any] = {
            "id": f"batch_{len(self.state.batches)}",
            "anthropic": anthropic,
            "lines": lines,
            "count": len(lines),
        }
        batch |= {"status": "failed" if full else "in_progress", "metadata": body.get("metadata"), "at": time.time()}
        self.state.batches[batch["id"]] = batch
        if self.state.lose_batch_answers:
            self.state.lose_batch_answers -= 1
            raise Dropped
        return web.json_response(self._shown(batch))

    async def listing(self, request: web.Request) -> web.Response:
        found = [each for each in self.state.batches.values() if each["anthropic"] == ("messages" in request.path)]
        return web.json_response({"data": [self._shown(each) for each in reversed(found)], "has_more": False})

    async def retrieve(self, request: web.Request) -> web.Response:
        batch = self.state.batches.get(request.match_info["id"])
        if batch is None:
            raise Refusal(404, "not_found_error", "No such batch.")
        if batch["status"] == "in_progress" and not self.state.hold_batches:
            self._work(batch)
        return web.json_response(self._shown(batch))

    def _work(self, batch: dict[str, Any]) -> None:
        anthropic, batch["status"] = batch["anthropic"], "completed"
        outputs: dict[str, list[object]] = {batch["id"]: [], f"{batch['id']}-errors": []}
        for line in reversed(batch.pop("lines")):
            call = receive(line["params" if anthropic else "body"], {}, self.state)
            try:
                check(call, self.state, anthropic)
                status, body = 200, complete(call, self.state, anthropic)
                result: dict[str, Any] = {"type": "succeeded", "message": body}
            except Refusal as refusal:
                status, body = refusal.status, error_body(refusal, anthropic)
                result = {"type": "errored", "error": body}
            except Dropped:
                status, result, batch["status"] = 0, {"type": "expired"}, "expired"
            row: dict[str, Any] = (
                {"result": result} if anthropic else {"response": None, "error": {"code": "batch_expired"}}
            )
            if status and not anthropic:
                row = {"response": {"status_code": status, "body": body}, "error": None}
            outputs[batch["id"] + "-errors" * (status != 200 and not anthropic)].append(
                {"custom_id": line["custom_id"], **row}
            )
        self.files |= {
            id: "".join(json.dumps(row) + "\n" for row in rows).encode() for id, rows in outputs.items() if rows
        }

    def _shown(self, batch: dict[str, Any]) -> dict[str, Any]:
        id, ended = batch["id"], batch["status"] != "in_progress"
        if batch["anthropic"]:
            counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
            return {
                "id": id,
                "type": "message_batch",
                "processing_status": "ended" if ended else "in_progress",
                "created_at": datetime.datetime.fromtimestamp(batch["at"], datetime.UTC).isoformat(),
                "request_counts": counts | {"succeeded" if ended else "processing": batch["count"]},
                "results_url": f"{self.state.url}/v1/messages/batches/{id}/results" if ended else None,
            }
        files = {"output_file_id": id, "error_file_id": f"{id}-errors"}
        errors = [{"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}]
        return {
            "id": id,
            "object": "batch",
            "status": batch["status"],
            "metadata": batch["metadata"],
            **{name: file if file in self.files else None for name, file in files.items()},
            "created_at": int(batch["at"]),
            "errors": {"data": errors} if batch["status"] == "failed" else None,
        }
