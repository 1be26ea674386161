"""The providers by name."""

import re

from judge.problems import InputError
from judge.providers import anthropic_messages, azure, gemini, ollama, openai_service, openrouter, vllm
from judge.providers.llama_cpp import server
from judge.providers.provider import Service

_SERVICES = {
    "openai": openai_service.SERVICE,
    "anthropic": anthropic_messages.SERVICE,
    "gemini": gemini.SERVICE,
    "openrouter": openrouter.SERVICE,
    "azure": azure.SERVICE,
    "ollama": ollama.SERVICE,
    "vllm": vllm.SERVICE,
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
