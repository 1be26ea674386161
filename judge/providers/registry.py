"""The providers by name."""

import re

from judge.problems import InputError
from judge.providers import anthropic_messages, chat_services, ollama
from judge.providers.llama_cpp import server
from judge.providers.models import Service

_SERVICES = {
    "openai": chat_services.OPENAI,
    "anthropic": anthropic_messages.SERVICE,
    "gemini": chat_services.GEMINI,
    "openrouter": chat_services.OPENROUTER,
    "azure": chat_services.AZURE,
    "ollama": ollama.SERVICE,
    "vllm": chat_services.VLLM,
    "local": server.SERVICE,
}
_BUNDLED = frozenset(_SERVICES)


def register_provider(name: str, service: Service) -> None:
    """Make `NAME:MODEL` a judge. The name is part of the cache key, so a bundled provider's cannot be taken."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise InputError(f"{name!r} cannot name a provider. Use small letters, digits, - and _.")
    if name in _BUNDLED or name in ("rules", "python"):
        raise InputError(f"{name} is taken. Give the provider another name.")
    _SERVICES[name] = service


def provider_names() -> list[str]:
    return list(_SERVICES)


def service_of(provider: str) -> Service:
    return _SERVICES[provider]


def provider_of_bare_name(model: str) -> str | None:
    """`openai` for `gpt-5.4`."""
    for name, service in _SERVICES.items():
        if service.bare_names and re.match(service.bare_names, model):
            return name
    return None
