"""`openrouter:VENDOR/MODEL`: OpenRouter, a gateway to many providers."""

from judge.providers import chat_completions
from judge.providers.catalogue import look_up
from judge.providers.openai_service import named_as_reasoning
from judge.providers.prices import FREE, Price, list_price
from judge.providers.provider import Service


def _price(model: str) -> Price | None:
    return FREE if model.endswith(":free") else list_price("openrouter", model)


SERVICE = Service(
    connect=chat_completions.connect,
    endpoint="https://openrouter.ai/api/v1",
    endpoint_variable="OPENROUTER_BASE_URL",
    key_variable="OPENROUTER_API_KEY",
    price=_price,
    listing=look_up,
    reasons=lambda model: named_as_reasoning(model.removeprefix("openai/")),
    takes_temperature=True,
    has_flex=True,
    takes_cache_key=True,
    # An open model can be served by anyone, with any context.
    may_cut_prompts=lambda model: not (model.at_usual_endpoint and model.is_listed),
)
