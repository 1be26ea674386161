"""The HTTP server."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic_core import from_json, to_json

from loopback.batches import BatchService
from loopback.checks import admit, check
from loopback.completions import complete, error_body, receive
from loopback.state import KEY, Dropped, Refusal, State


class Server:
    def __init__(self, state: State) -> None:
        self.state, self._in_flight = state, 0

    async def start(self) -> web.AppRunner:
        app = web.Application(middlewares=[self._guard], client_max_size=256 * 2**20)
        app.add_routes([web.post(path, self._completion) for path in ("/v1/chat/completions", "/v1/messages")])
        app.add_routes(
            [*BatchService(self.state).routes(), web.post("/reset", self._reset), web.get("/figures", self._figures)]
        )
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        self.state.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        return runner

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        anthropic = "/messages" in request.path
        key = request.headers.get("x-api-key") or request.headers.get("authorization", "").removeprefix("Bearer ")
        try:
            if self.state.needs_key and key != KEY and request.path.startswith("/v1"):
                self.state.figures["unauthorised"] += 1
                raise Refusal(401, "authentication_error", f"Incorrect API key provided: {key}")
            return await handler(request)
        except Refusal as refusal:
            return web.json_response(error_body(refusal, anthropic), status=refusal.status, headers=refusal.headers)
        except (Dropped, ConnectionError):
            if request.transport:
                request.transport.abort()
            return web.Response()

    async def _completion(self, request: web.Request) -> web.Response:
        state, anthropic = self.state, "/messages" in request.path
        assert request.content_type == "application/json"
        sent = {name.lower(): value for name, value in request.headers.items()} if state.keep_calls else {}
        call = receive(from_json(await request.read()), sent, state)
        check(call, state, anthropic)
        headers = admit(call, state, anthropic)
        self._in_flight += 1
        state.figures["most_in_flight"] = max(state.figures["most_in_flight"], self._in_flight)
        try:
            if state.latency:
                await asyncio.sleep(state.latency)
        finally:
            self._in_flight -= 1
        return web.Response(
            body=to_json(complete(call, state, anthropic)), content_type="application/json", headers=headers
        )

    async def _reset(self, request: web.Request) -> web.Response:
        vars(self.state).update(vars(State(url=self.state.url, **await request.json())))
        return web.json_response({})

    async def _figures(self, request: web.Request) -> web.Response:
        """`seconds` runs from the first call's arrival to the last reply."""
        times = self.state.times
        seconds = times[-1] - times[0] + self.state.latency if times else 0
        counts = {name: self.state.figures[name] for name in ("calls", "answered", "rate_limited", *self.state.figures)}
        return web.json_response(counts | {"distinct": len(self.state.tries), "seconds": seconds})
