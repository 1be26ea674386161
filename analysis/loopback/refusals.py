"""Errors that real services give, for a test's `State.answer` to raise."""

import json

from loopback.state import Refusal


def no_quota() -> Refusal:
    message = "You exceeded your current quota, please check your plan and billing details."
    return Refusal(429, "insufficient_quota", message)


def larger_than_the_limit(model: str, limit: int, tokens: int) -> Refusal:
    message = (
        f"Request too large for {model} on tokens per min (TPM): Limit {limit}, Requested {tokens}. "
        "The input or output tokens must be reduced in order to run successfully."
    )
    return Refusal(429, "rate_limit_exceeded", message)


def flex_unavailable() -> Refusal:
    return Refusal(429, "resource_unavailable", "Resource Unavailable")


def gateway_timeout() -> Refusal:
    return Refusal(504, "gateway_timeout", "The upstream server did not answer in time.", billed=True)


def azure_queue_full() -> Refusal:
    return Refusal(400, "token_limit_exceeded", "The number of enqueued tokens has surpassed the configured limit.")


def anthropic_monthly_cap() -> Refusal:
    details = {"details": {"error_code": "enforced_spend_limit_reached"}}
    return Refusal(429, "rate_limit_error", "You have reached your API usage limits.", details=details)


def anthropic_overloaded() -> Refusal:
    return Refusal(529, "overloaded_error", "Overloaded")


def gemini_quota(seconds: float) -> Refusal:
    """Gemini's ordinary limit for a minute."""
    message = "You exceeded your current quota, please check your plan and billing details."
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds:g}s"}
    return Refusal(429, "RESOURCE_EXHAUSTED", message, details={"details": [retry]})


def openrouter_budget_in_flight(seconds: float) -> Refusal:
    message = "This request would exceed your available credits given your current in-flight requests."
    return Refusal(402, "payment_required", message, {"retry-after": f"{seconds:g}"})


def openrouter_moderation() -> Refusal:
    metadata = {"reasons": ["violence"], "flagged_input": "..."}
    message = 'This model requires moderation. Your input was flagged for "violence".'
    return Refusal(403, "forbidden", message, details={"metadata": metadata})


def from_upstream(refusal: Refusal) -> Refusal:
    """As OpenRouter passes on the error of the provider behind it."""
    raw = json.dumps({"error": {"code": refusal.code, "message": refusal.message, **refusal.details}})
    return Refusal(refusal.status, "upstream", "Provider returned error", details={"metadata": {"raw": raw}})


def with_status_200(refusal: Refusal) -> Refusal:
    """As a gateway fails once it has sent its headers."""
    details = refusal.details | {"code": refusal.status}
    return Refusal(200, refusal.code, refusal.message, refusal.headers, refusal.billed, details)


def bedrock_throttling() -> Refusal:
    return Refusal(429, "ThrottlingException", "Too many tokens, please wait before trying again.")
