"""`ollama:MODEL`: Ollama's own API, which unlike its OpenAI-compatible one can be told not to cut a prompt."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from judge.accounts import Usage
from judge.problems import InputError
from judge.providers.calls import Answer, Call, Ending, ProviderError, Rejection, RejectionKind
from judge.providers.connection import Body, HttpProvider, for_the_user
from judge.providers.models import OUTPUT_LIMIT_FIELDS, Model, Service
from judge.providers.prices import FREE

_USUAL_PORT = 11434
# Every other parameter is one of the model's `options`.
_REQUEST_FIELDS = {"think", "keep_alive"}
# Ollama works on few calls at once, and the deadline of the others runs while they wait.
_CONCURRENCY = 2


class OllamaChat(HttpProvider):
    path = "/api/chat"
    context: int
    """The same for every call, as Ollama loads the model again whenever it changes."""

    def body(self, call: Call) -> Body:
        return self._plain_body(call.prompt.text, call.max_output_tokens) | {"format": call.schema.json}

    def answer(self, reply: Any) -> Answer:
        usage = Usage(int(reply.get("prompt_eval_count") or 0), completion=int(reply.get("eval_count") or 0))
        is_full = usage.prompt + usage.completion >= self.context
        endings = {"stop": Ending.COMPLETE, "length": Ending.CONTEXT_LIMIT if is_full else Ending.OUTPUT_LIMIT}
        return Answer(reply["message"]["content"], usage, endings.get(reply.get("done_reason"), Ending.OTHER))

    def adapt(self, rejection: Rejection, body: Body) -> Rejection:
        # Some of these come with status 500.
        complaints = ("invalid JSON schema", "does not support", "must be of type")
        return for_the_user(rejection) if any(words in rejection.message for words in complaints) else rejection

    async def choose_context(self) -> None:
        """What the calls need, or the user's `num_ctx`, up to what the model was trained for."""
        wanted = self.model.parameters.get("num_ctx", self.model.server_context)
        if not isinstance(wanted, int) or wanted < 1:
            raise InputError("num_ctx in judge.toml must be a whole number of tokens.")
        shown, _ = await self.post("/api/show", {"model": self.model.id})
        try:
            facts = shown["model_info"]
            self.context = min(wanted, int(facts[f"{facts['general.architecture']}.context_length"]))
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{self.model.endpoint} does not tell the model's context length. Is it Ollama?") from None

    async def check_that_it_refuses_long_prompts(self) -> None:
        """A version that does not know `truncate` passes over it."""
        # Each word is at least one token.
        too_long = "a " * (2 * self.context)
        try:
            await self.post(self.path, self._plain_body(too_long, max_output_tokens=1))
        except ProviderError as error:
            if error.rejection.kind is RejectionKind.TOO_LONG:
                return
            raise
        raise InputError("this Ollama cuts long prompts even when told not to. Update it: version 0.24 does not.")

    def _plain_body(self, prompt: str, max_output_tokens: int) -> Body:
        parameters = self.model.parameters
        options = {name: parameters[name] for name in parameters.keys() - {*_REQUEST_FIELDS, *OUTPUT_LIMIT_FIELDS}}
        return {
            "model": self.model.id,
            "messages": [{"role": "user", "content": prompt}],
            "stream": False,
            "truncate": False,
            # Otherwise the prompt's start is dropped when the reply reaches the end of the context.
            "shift": False,
            "options": options | {"num_ctx": self.context, "num_predict": max_output_tokens},
            **{name: parameters[name] for name in parameters.keys() & _REQUEST_FIELDS},
        }


async def _connect(model: Model) -> OllamaChat:
    chat = OllamaChat(model)
    try:
        await chat.choose_context()
        if model.check_truncation and not _is_hosted(model.id):
            await chat.check_that_it_refuses_long_prompts()
    except BaseException as error:
        await chat.close()
        if isinstance(error, ProviderError):
            is_missing = error.rejection.status == HTTPStatus.NOT_FOUND
            advice = f" To get the model, run: ollama pull {model.id}" if is_missing else ""
            raise InputError(f"{error}{advice}") from None
        raise
    return chat


def _is_hosted(model: str) -> bool:
    """Ollama passes a model such as `gpt-oss:120b-cloud` on to its own paid service."""
    return model.endswith((":cloud", "-cloud"))


def _base_url(address: str) -> str:
    """`OLLAMA_HOST` can lack the scheme, the host or the port."""
    address = address.strip().rstrip("/").removesuffix("/v1")
    if "://" in address:
        return address
    parts = urlsplit(f"http://{address}")
    # A server that listens on every address is on this machine too.
    host = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
    in_brackets = f"[{host}]" if ":" in host else host
    return f"http://{in_brackets}:{parts.port or _USUAL_PORT}{parts.path}"


SERVICE = Service(
    connect=_connect,
    reserves_context=True,
    endpoint=f"http://127.0.0.1:{_USUAL_PORT}",
    endpoint_variable="OLLAMA_BASE_URL",
    host_variable="OLLAMA_HOST",
    base_url_of=_base_url,
    key_variable="OLLAMA_API_KEY",
    needs_key=False,
    price=lambda model: None if _is_hosted(model) else FREE,
    takes_temperature=True,
    concurrency=_CONCURRENCY,
    may_cut_prompts=lambda model: _is_hosted(model.id),
)
