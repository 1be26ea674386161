"""Ollama's own API."""

from typing import Any

from aiohttp import web

from loopback import tokeniser
from loopback.completions import complete, receive
from loopback.state import Refusal, State


class OllamaService:
    """`State.context` is what the model was trained for. An older version has `truncate` in `unknown_fields`."""

    def __init__(self, state: State) -> None:
        self.state = state

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/show", self.show), web.post("/api/chat", self.chat)]

    async def show(self, request: web.Request) -> web.Response:
        name = (await request.json())["model"]
        if "unknown" in name:
            raise Refusal(404, "not_found", f"model '{name}' not found")
        facts = {"general.architecture": "llama", "llama.context_length": self.state.context}
        return web.json_response({"model_info": facts})

    async def chat(self, request: web.Request) -> web.Response:
        state = self.state
        body = await request.json()
        options = body["options"]
        context = min(options["num_ctx"], state.context)
        is_too_long = tokeniser.prompt_tokens(body["messages"][0]["content"]) > context
        if is_too_long and body.get("truncate") is False and "truncate" not in state.unknown_fields:
            raise Refusal(400, "invalid_request_error", "the input length exceeds the context length")
        headers = {name.lower(): value for name, value in request.headers.items()}
        call = receive(body, headers, state)
        call.output_limit = min(options["num_predict"], max(1, context - call.tokens))
        return web.json_response(_native(complete(call, state, anthropic=False), context))


def _native(completion: dict[str, Any], context: int) -> dict[str, Any]:
    choice = completion["choices"][0]
    return {
        "message": {"role": "assistant", "content": choice["message"]["content"]},
        "done": True,
        "done_reason": choice["finish_reason"],
        "prompt_eval_count": min(context, completion["usage"]["prompt_tokens"]),
        "eval_count": completion["usage"]["completion_tokens"],
    }
