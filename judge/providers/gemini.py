"""`gemini:MODEL`: Google's Gemini API, through its OpenAI-compatible endpoint."""

from judge.providers import chat_completions
from judge.providers.catalogue import look_up, vendor_price
from judge.providers.provider import Service

SERVICE = Service(
    connect=chat_completions.connect,
    endpoint="https://generativelanguage.googleapis.com/v1beta/openai",
    endpoint_variable="GEMINI_BASE_URL",
    key_variable="GEMINI_API_KEY",
    price=lambda model: vendor_price("google", model.removeprefix("models/")),
    vendor="google",
    listing=look_up,
    reasons=lambda model: "gemini-" in model,
    takes_temperature=True,
    counts_as=lambda usage, max_output_tokens: usage.prompt,
)
