import pytest
from hypothesis import given, strategies as st

from judge import RejectionKind as Kind
from judge.providers.http_errors import http_rejection
from loopback import refusals
from loopback.state import Refusal
from tests.providers.asking import ask, ask_in_turn, call, model, raising

TOO_LONG = Refusal(400, "context_length_exceeded", "The input does not fit.")
CASES = {
    "no quota": ("openai", refusals.no_quota(), Kind.FATAL),
    "larger than the limit": ("openai", refusals.larger_than_the_limit("m", 10, 20), Kind.BAD_REQUEST),
    "flex is busy": ("openai", refusals.flex_unavailable(), Kind.TRANSIENT),
    "gateway time-out": ("openai", refusals.gateway_timeout(), Kind.LOST),
    "500 that speaks of context": ("openai", Refusal(500, "x", "Context size has been exceeded."), Kind.LOST),
    "bare 503": ("openai", Refusal(503, "x", "upstream reset"), Kind.LOST),
    "overloaded 503": ("gemini", Refusal(503, "x", "The model is overloaded."), Kind.TRANSIENT),
    "too many tokens": ("openai", refusals.bedrock_throttling(), Kind.RATE_LIMIT),
    "queue": ("azure", refusals.azure_queue_full(), Kind.QUEUE_FULL),
    "filtered": ("azure", Refusal(400, "content_filter", "The response was filtered."), Kind.BAD_REQUEST),
    "quota for a minute": ("gemini", refusals.gemini_quota(2), Kind.RATE_LIMIT),
    "wrong key as 400": ("gemini", Refusal(400, "x", "API key not valid. Please pass a valid API key."), Kind.FATAL),
    "passing 402": ("openrouter", refusals.openrouter_budget_in_flight(1), Kind.RATE_LIMIT),
    "lasting 402": ("openrouter", Refusal(402, "x", "Insufficient credits."), Kind.FATAL),
    "moderation": ("openrouter", refusals.openrouter_moderation(), Kind.BAD_REQUEST),
    "other 403": ("openrouter", Refusal(403, "x", "This key is disabled."), Kind.FATAL),
    "upstream's": ("openrouter", refusals.from_upstream(TOO_LONG), Kind.TOO_LONG),
    "429 as 200": ("openrouter", refusals.with_status_200(refusals.bedrock_throttling()), Kind.RATE_LIMIT),
    "504 as 200": ("openrouter", refusals.with_status_200(refusals.gateway_timeout()), Kind.LOST),
}


@pytest.mark.parametrize("by_base_url", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_an_error_means_the_same_under_its_provider_and_under_base_url(provider, case, by_base_url):
    provider.dialect, refusal, kind = CASES[case]
    provider.answer, provider.needs_key = raising(refusal), False
    rejection = ask("openai:m", base_url=f"{provider.url}/v1") if by_base_url else ask(f"{provider.dialect}:m")
    assert rejection.kind is kind


@pytest.mark.parametrize(
    ("refusal", "kind"),
    [
        (refusals.anthropic_monthly_cap(), Kind.FATAL),
        (refusals.anthropic_overloaded(), Kind.TRANSIENT),
        (Refusal(500, "api_error", "Internal server error"), Kind.LOST),
    ],
)
def test_anthropics_errors_are_told_apart(provider, refusal, kind):
    provider.answer = raising(refusal)
    assert ask("claude-sonnet-5-6").kind is kind


def test_the_monthly_cap_is_named(provider):
    provider.answer = raising(refusals.anthropic_monthly_cap())
    assert "monthly spend limit" in ask("claude-sonnet-5-6").message


def test_geminis_wait_is_read_from_the_body(provider):
    provider.dialect, provider.answer = "gemini", raising(refusals.gemini_quota(2.5))
    assert ask("gemini:m").retry_after == 2.5


def test_a_request_larger_than_the_limit_fails_with_advice(provider):
    provider.tpm = 1000
    assert "Lower --context" in ask("gpt-5.4").message


def test_the_output_limit_that_vllms_complaint_allows_passes(provider):
    provider.dialect, provider.context = "vllm", 3000
    allowed = ask("vllm:m").max_output_tokens
    at_it, above_it = ask_in_turn(model("vllm:m"), [call("One.", allowed), call("One.", allowed + 1)])
    assert at_it.text
    assert above_it.kind is Kind.OUTPUT_TOO_LARGE


@pytest.mark.parametrize("dialect", ["openai", "gemini", "vllm"])
def test_a_prompt_past_the_context_is_too_long(provider, dialect):
    provider.dialect, provider.context = dialect, 1000
    assert ask(f"{dialect}:m").kind is Kind.TOO_LONG


@pytest.mark.parametrize(
    ("message", "allowed"),
    [
        ("max_tokens is too large: 32768. This model supports at most 16384 completion tokens.", 16384),
        ("max_tokens: 30000 > 8192, which is the maximum allowed number of output tokens", 8192),
        ("input length and `max_tokens` exceed context limit: 190000 + 21000 > 200000", 10000),
        ("maximum context length is 4096 tokens. However, you requested 5000 tokens (3000 in the messages, 2000 in the completion)", 1096),
        ("maximum context length is 4096 tokens. However, you requested 7000 tokens (5000 in the messages, 2000 in the completion)", None),
    ],
)  # fmt: skip
def test_a_complaint_gives_the_output_limit_that_would_pass(message, allowed):
    rejection = http_rejection(400, {"error": {"message": message}}, {}, None)
    assert rejection.max_output_tokens == allowed
    assert rejection.kind is (Kind.OUTPUT_TOO_LARGE if allowed else Kind.TOO_LONG)


FIELDS = st.sampled_from("error message code type details metadata raw retryDelay choices param violations".split())
WORDS = st.sampled_from(["too many tokens", "context length", "secret-key", "nan", "²"])
BODIES = st.recursive(
    st.none() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
)


@given(st.sampled_from([200, 400, 402, 403, 429, 500]), BODIES)
def test_any_body_gives_a_rejection_without_the_key(status, body):
    assert "secret-key" not in http_rejection(status, body, {}, "secret-key").message


@given(BODIES)
def test_no_429_is_taken_for_a_long_prompt(body):
    assert http_rejection(429, body, {}, None).kind is not Kind.TOO_LONG
