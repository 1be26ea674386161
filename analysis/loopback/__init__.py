"""A stand-in for the hosted providers on 127.0.0.1, for tests and benchmarks.

It checks requests, limits rates, caches prefixes, bills and runs batches as they do. Its errors are made up from a
hash of the text: its scores say nothing about any translation or any model.
"""

import asyncio
import json
import subprocess
import sys
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from loopback.server import Server
from loopback.state import KEY, Call, State

__all__ = ["KEY", "Call", "Remote", "State", "environment", "in_process", "in_thread"]


def environment(url: str) -> dict[str, str]:
    """The variables that send every provider's calls to the server at `url`."""
    variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "AZURE_OPENAI_API_KEY": KEY}
    variables |= {"AZURE_BASE_URL": f"{url}/v1", "OLLAMA_BASE_URL": url}
    for provider in ("OPENAI", "GEMINI", "OPENROUTER", "VLLM"):
        variables |= {f"{provider}_BASE_URL": f"{url}/v1", f"{provider}_API_KEY": KEY}
    return variables


@contextmanager
def in_thread() -> Iterator[State]:
    """For tests, which change the state and read its calls directly."""
    loop = asyncio.new_event_loop()
    server = Server(State(keep_calls=True))
    runner = loop.run_until_complete(server.start())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield server.state
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class Remote:
    def __init__(self, url: str) -> None:
        self.url = url

    def reset(self, **settings: Any) -> None:
        """Start afresh with these fields of `State`."""
        self._get(urllib.request.Request(f"{self.url}/reset", json.dumps(settings).encode()))

    def figures(self) -> dict[str, float]:
        return dict(self._get(urllib.request.Request(f"{self.url}/figures")))

    def _get(self, request: urllib.request.Request) -> Any:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)


@contextmanager
def in_process() -> Iterator[Remote]:
    """For benchmarks: the server has a processor of its own. It ends when its standard input closes."""
    command = [sys.executable, "-m", "loopback"]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout is not None
        yield Remote(process.stdout.readline().decode().strip())
