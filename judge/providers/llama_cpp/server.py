"""Start llama.cpp's server, ask it, and stop it."""

import asyncio
import logging
import os
import secrets
import shutil
import socket
import sys
import tempfile
from asyncio.subprocess import Process
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any

from judge.problems import InputError
from judge.providers.calls import Answer, Call, Outcome
from judge.providers.chat_completions import ChatCompletions
from judge.providers.llama_cpp import watchdog
from judge.providers.llama_cpp.weights import weights_file, weights_identity
from judge.providers.models import Model, Service
from judge.providers.prices import FREE

log = logging.getLogger(__name__)

_START_SECONDS = 900
_POLL_SECONDS = 0.2
_LONGEST_STRING = 300


@dataclass(frozen=True, slots=True)
class LocalServer:
    model: Model
    process: Process
    chat: ChatCompletions

    async def send(self, call: Call) -> Outcome:
        bounded = _bounded(call.schema.json, self.model.max_items(call.schema))
        outcome = await self.chat.send(replace(call, schema=replace(call.schema, json=bounded)))
        # The server names its file. The weights themselves are in the cache key.
        return replace(outcome, model="") if isinstance(outcome, Answer) else outcome

    async def close(self) -> None:
        await _stop(self.process)
        await self.chat.close()


def _bounded(schema: Any, max_items: int | None) -> Any:
    """Under a grammar with no bounds, a small model can go on for ever."""
    if not isinstance(schema, dict):
        return schema
    bounded = {key: _bounded(value, max_items) for key, value in schema.items()}
    match schema.get("type"):
        case "string" if "enum" not in schema:
            return {"maxLength": _LONGEST_STRING} | bounded
        case "array":
            return {"maxItems": max_items} | bounded
        case "integer":
            return {"minimum": 0, "maximum": 100} | bounded
    return bounded


def _server_program() -> str:
    program = shutil.which(os.environ.get("JUDGE_LLAMA_SERVER") or "llama-server")
    if program is None:
        raise InputError(
            "local: needs llama.cpp's llama-server on the PATH, or in JUDGE_LLAMA_SERVER. "
            "Install it with: conda install -c conda-forge llama.cpp"
        )
    return program


async def _start(model: Model) -> LocalServer:
    weights = await asyncio.to_thread(weights_file, model.id)
    key = secrets.token_hex(16)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log.info("%s: starting llama.cpp.", model.name)
    with tempfile.TemporaryFile() as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", watchdog.__file__, _server_program(), "--model", str(weights)),
            *("--host", "127.0.0.1", "--port", str(port), "--no-context-shift"),
            *("--parallel", str(model.concurrency), "--ctx-size", str(model.concurrency * model.server_context)),
            stdin=asyncio.subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=os.environ | {"LLAMA_API_KEY": key},
            start_new_session=True,
        )
        try:
            if not await _comes_up(process, port):
                raise InputError(f"llama.cpp could not start on {weights}: {_complaint(output)}")
        except BaseException:
            await _stop(process)
            raise
    served = replace(model, base_url=f"http://127.0.0.1:{port}/v1", foreign_endpoint=True)
    return LocalServer(model, process, ChatCompletions(served, key))


async def _comes_up(process: Process, port: int) -> bool:
    for _ in range(round(_START_SECONDS / _POLL_SECONDS)):
        if process.returncode is not None:
            return False
        with suppress(OSError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"GET /health HTTP/1.0\r\n\r\n")
            status_line = await reader.readline()
            writer.close()
            if b" 200 " in status_line:
                return True
        await asyncio.sleep(_POLL_SECONDS)
    return False


def _complaint(output: IO[bytes]) -> str:
    output.seek(0)
    lines = output.read().decode(errors="replace").strip().split("\n")
    return next((line for line in lines if "error" in line.lower()), lines[-1])


async def _stop(process: Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    await process.wait()


SERVICE = Service(
    connect=_start,
    price=lambda model: FREE,
    takes_temperature=True,
    concurrency=1,
    may_cut_prompts=lambda model: False,
    reserves_context=True,
    bounds_lists=True,
    model_identity=weights_identity,
    check_installed=_server_program,
)
