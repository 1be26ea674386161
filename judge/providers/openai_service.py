"""`openai:MODEL`: OpenAI itself, or with another endpoint any server that speaks its API."""

import re
from functools import partial

from judge.providers.catalogue import look_up, vendor_price
from judge.providers.chat_completions import ChatCompletions
from judge.providers.models import Model
from judge.providers.openai_batches import OpenAIBatches
from judge.providers.provider import Batches, Service

# OpenAI's cache starts to miss past about 15 calls a minute on one prefix.
_PREFIX_SPACING = 60 / 15


class OpenAIChat(ChatCompletions):
    def batches(self) -> Batches:
        return OpenAIBatches(self)


def _connect(model: Model) -> OpenAIChat:
    return OpenAIChat(model, model.key())


def named_as_reasoning(model: str) -> bool:
    return bool(re.match(r"gpt-[5-9]|o\d", model)) and "-chat" not in model


SERVICE = Service(
    connect=_connect,
    endpoint="https://api.openai.com/v1",
    endpoint_variable="OPENAI_BASE_URL",
    key_variable="OPENAI_API_KEY",
    bare_names=r"gpt-|chatgpt-|o\d",
    price=partial(vendor_price, "openai"),
    vendor="openai",
    listing=look_up,
    reasons=named_as_reasoning,
    takes_temperature=True,
    prefix_spacing=_PREFIX_SPACING,
    counts_as=lambda usage, max_output_tokens: max(usage.prompt, max_output_tokens),
    has_batches=True,
    has_flex=True,
    takes_cache_key=True,
)
