"""The providers by name. With another endpoint, `openai:` is any server that speaks its Chat Completions."""

import re
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from judge.problems import InputError
from judge.providers import anthropic_messages, ollama
from judge.providers.catalogue import look_up, look_up_deployment
from judge.providers.chat_completions import ChatCompletions
from judge.providers.llama_cpp import server
from judge.providers.models import Service
from judge.providers.openai_batches import OpenAIChat
from judge.providers.prices import FREE, list_price

# OpenAI's cache starts to miss past about 15 calls a minute on one prefix.
_PREFIX_SPACING = 60 / 15


def _named_as_reasoning(model: str) -> bool:
    return bool(re.match(r"gpt-[5-9]|o\d", model)) and "-chat" not in model


def _azure_url(address: str) -> str:
    """Azure shows a resource's address without a path."""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc}/openai/v1" if parts.path.strip("/") in ("", "openai") else address


def _vllm_url(address: str) -> str:
    return address if urlsplit(address).path.strip("/") else f"{address.rstrip('/')}/v1"


OPENAI = Service(
    connect=OpenAIChat,
    endpoint="https://api.openai.com/v1",
    endpoint_variable="OPENAI_BASE_URL",
    key_variable="OPENAI_API_KEY",
    bare_names=r"gpt-|chatgpt-|o\d",
    price=partial(list_price, "openai"),
    vendor="openai",
    listing=look_up,
    reasons=_named_as_reasoning,
    takes_temperature=True,
    prefix_spacing=_PREFIX_SPACING,
    counts_as=lambda usage, max_output_tokens: max(usage.prompt, max_output_tokens),
    has_batches=True,
    has_flex=True,
    takes_cache_key=True,
)

AZURE = replace(
    OPENAI,
    endpoint=None,
    endpoint_variable="AZURE_BASE_URL",
    host_variable="AZURE_OPENAI_ENDPOINT",
    base_url_of=_azure_url,
    key_variable="AZURE_OPENAI_API_KEY",
    bare_names=None,
    # A price depends on the deployment's type and region, which its name does not tell.
    price=lambda deployment: None,
    vendor=None,
    listing=look_up_deployment,
    counts_as=lambda usage, max_output_tokens: usage.prompt + max_output_tokens,
    may_cut_prompts=lambda model: model.foreign_endpoint,
)

GEMINI = Service(
    connect=ChatCompletions,
    endpoint="https://generativelanguage.googleapis.com/v1beta/openai",
    endpoint_variable="GEMINI_BASE_URL",
    key_variable="GEMINI_API_KEY",
    price=lambda model: list_price("google", model.removeprefix("models/")),
    vendor="google",
    listing=look_up,
    reasons=lambda model: "gemini-" in model,
    takes_temperature=True,
    counts_as=lambda usage, max_output_tokens: usage.prompt,
    has_flex=True,
)

OPENROUTER = Service(
    connect=ChatCompletions,
    endpoint="https://openrouter.ai/api/v1",
    endpoint_variable="OPENROUTER_BASE_URL",
    key_variable="OPENROUTER_API_KEY",
    price=lambda model: FREE if model.endswith(":free") else list_price("openrouter", model),
    listing=look_up,
    reasons=lambda model: _named_as_reasoning(model.removeprefix("openai/")),
    takes_temperature=True,
    has_flex=True,
    takes_cache_key=True,
    # An open model can be served by anyone, with any context.
    may_cut_prompts=lambda model: not (model.at_usual_endpoint and model.is_listed),
)

VLLM = Service(
    connect=ChatCompletions,
    endpoint="http://localhost:8000/v1",
    endpoint_variable="VLLM_BASE_URL",
    base_url_of=_vllm_url,
    key_variable="VLLM_API_KEY",
    needs_key=False,
    price=lambda model: FREE,
    takes_temperature=True,
    may_cut_prompts=lambda model: False,
)


SERVICES = {
    "openai": OPENAI,
    "anthropic": anthropic_messages.SERVICE,
    "gemini": GEMINI,
    "openrouter": OPENROUTER,
    "azure": AZURE,
    "ollama": ollama.SERVICE,
    "vllm": VLLM,
    "local": server.SERVICE,
}
_BUNDLED = frozenset(SERVICES)


def register_provider(name: str, service: Service) -> None:
    """Make `NAME:MODEL` a judge. The name is part of the cache key, so a bundled provider's cannot be taken."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise InputError(f"{name!r} cannot name a provider. Use small letters, digits, - and _.")
    if name in _BUNDLED or name in ("rules", "python"):
        raise InputError(f"{name} is taken. Give the provider another name.")
    SERVICES[name] = service
