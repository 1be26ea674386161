"""`azure:DEPLOYMENT`: Azure OpenAI, through its v1 API."""

from dataclasses import replace
from urllib.parse import urlsplit

from judge.providers import openai_service
from judge.providers.catalogue import look_up_deployment


def _base_url(address: str) -> str:
    """Azure shows a resource's address without a path."""
    parts = urlsplit(address)
    return f"{parts.scheme}://{parts.netloc}/openai/v1" if parts.path.strip("/") in ("", "openai") else address


SERVICE = replace(
    openai_service.SERVICE,
    endpoint=None,
    endpoint_variable="AZURE_BASE_URL",
    host_variable="AZURE_OPENAI_ENDPOINT",
    base_url_of=_base_url,
    key_variable="AZURE_OPENAI_API_KEY",
    bare_names=None,
    # A price depends on the deployment's type and region, which its name does not tell.
    price=lambda deployment: None,
    vendor=None,
    listing=look_up_deployment,
    counts_as=lambda usage, max_output_tokens: usage.prompt + max_output_tokens,
    may_cut_prompts=lambda model: model.foreign_endpoint,
)
