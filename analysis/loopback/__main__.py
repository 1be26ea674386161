"""Print the server's URL, and serve until standard input closes."""

import asyncio
import sys

from loopback.server import Server
from loopback.state import State


async def serve() -> None:
    server = Server(State())
    runner = await server.start()
    print(server.state.url, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await runner.cleanup()


asyncio.run(serve())
