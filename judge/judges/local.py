"""`local:MODEL`: a llama.cpp server that lives as long as the run."""

import asyncio
import hashlib
import logging
import os
import re
import secrets
import shutil
import socket
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from judge.judges import watchdog
from judge.judges.protocol import Batches, Limits, Outcome, Provider, Request, Task
from judge.judges.specs import Spec
from judge.problems import InputError

log = logging.getLogger(__name__)

_START_SECONDS = 900


def server_program() -> str:
    program = shutil.which(os.environ.get("JUDGE_LLAMA_SERVER") or "llama-server")
    if program is None:
        raise InputError(
            "local: needs llama.cpp's llama-server on the PATH, or in JUDGE_LLAMA_SERVER. "
            "Install it with: conda install -c conda-forge llama.cpp"
        )
    return program


def _file(model: str) -> Path | None:
    path = Path(model).expanduser()
    if path.is_file():
        return path
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:[\w.-]+)?", model) or (model.endswith(".gguf") and ":" not in model):
        raise InputError(f"local:{model}: no such GGUF file. A Hugging Face name looks like OWNER/NAME[:QUANTISATION].")
    return None


def model_identity(model: str) -> str:
    """The name, or for a file a hash of its size and both ends: reading gigabytes at each start is too slow."""
    if (path := _file(model)) is None:
        return model
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(2**24)
        file.seek(max(0, size - 2**24))
        return f"{size}:{hashlib.sha256(head + file.read()).hexdigest()}"


def _weights(model: str) -> Path:
    if path := _file(model):
        return path
    try:
        from judge.judges.hub import fetch
    except ImportError:
        raise InputError(f"local:{model} needs the local extra. In the checkout, run: pip install '.[local]'") from None
    return fetch(model)


def _bounded(schema: Any, errors: int) -> Any:
    """Under a grammar with no bounds, a small model can go on for ever."""
    if not isinstance(schema, dict):
        return schema
    bounds: dict[str, dict[str, int]] = {
        "string": {} if "enum" in schema else {"maxLength": 300},
        "array": {"maxItems": 100 if "target" in schema.get("items", {}).get("properties", {}) else errors},
        "integer": {"minimum": 0, "maximum": 100},
    }
    return {key: _bounded(value, errors) for key, value in schema.items()} | bounds.get(str(schema.get("type")), {})


@dataclass(frozen=True, slots=True)
class LocalServer:
    process: asyncio.subprocess.Process
    chat: Provider

    @classmethod
    async def start(cls, spec: Spec, task: Task) -> Self:
        from judge.judges.openai_chat import OpenAIChat

        weights = await asyncio.to_thread(_weights, spec.model)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        slots, key = spec.concurrency or 1, secrets.token_hex(16)
        # Room for the instructions, for a tokeniser less thrifty than our estimate, and for the reply.
        tokens = 2048 + round(1.5 * (spec.context or 0)) + spec.room(task.typical_tokens)
        log.info("%s: starting llama.cpp.", spec.name)
        with tempfile.TemporaryFile() as output:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", watchdog.__file__, server_program(), "--model", str(weights)),
                *("--host", "127.0.0.1", "--port", str(port), "--no-context-shift"),
                *("--parallel", str(slots), "--ctx-size", str(slots * tokens)),
                stdin=asyncio.subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=os.environ | {"LLAMA_API_KEY": key},
                start_new_session=True,
            )
            try:
                if not await _comes_up(process, port):
                    output.seek(0)
                    lines = output.read().decode(errors="replace").strip().split("\n")
                    cause = next((line for line in lines if "error" in line.lower()), lines[-1])
                    raise InputError(f"llama.cpp could not start on {weights}: {cause}")
            except BaseException:
                await _stop(process)
                raise
        served = spec.model_copy(update={"base_url": f"http://127.0.0.1:{port}/v1", "compatible": True})
        # Where the room for a reply is fixed, the longest reply must fit in it.
        errors = max(1, spec.max_tokens // 400) if spec.max_tokens else 12
        return cls(process, OpenAIChat(served, replace(task, schema=_bounded(task.schema, errors)), key))

    async def send(self, request: Request, room: int, shared: bool) -> tuple[Outcome, Limits]:
        return await self.chat.send(request, room, shared)

    def batches(self) -> Batches:
        raise InputError("llama.cpp has no batch service.")

    async def close(self) -> None:
        await _stop(self.process)
        await self.chat.close()


async def _comes_up(process: asyncio.subprocess.Process, port: int) -> bool:
    for _ in range(_START_SECONDS * 5):
        if process.returncode is not None:
            return False
        with suppress(OSError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"GET /health HTTP/1.0\r\n\r\n")
            status = await reader.readline()
            writer.close()
            if b" 200 " in status:
                return True
        await asyncio.sleep(0.2)
    return False


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    await process.wait()
