"""`vllm:MODEL`: your own vLLM server."""

from urllib.parse import urlsplit

from judge.providers import chat_completions
from judge.providers.prices import FREE
from judge.providers.provider import Service


def _base_url(address: str) -> str:
    return address if urlsplit(address).path.strip("/") else f"{address.rstrip('/')}/v1"


SERVICE = Service(
    connect=chat_completions.connect,
    endpoint="http://localhost:8000/v1",
    endpoint_variable="VLLM_BASE_URL",
    base_url_of=_base_url,
    key_variable="VLLM_API_KEY",
    needs_key=False,
    price=lambda model: FREE,
    takes_temperature=True,
    may_cut_prompts=lambda model: False,
)
