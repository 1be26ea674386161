import pytest

from judge import RejectionKind
from judge.providers.chat_completions import ChatCompletions
from loopback.state import Refusal
from tests.providers.asking import ask, ask_in_turn, call, model

MARKED = [
    ("openai", "gpt-5.6-terra"),
    ("openai", "gpt-7"),
    ("azure", "azure:eu-gpt-5-6-terra"),
    ("openrouter", "openrouter:openai/gpt-5.6-terra"),
    ("openrouter", "openrouter:anthropic/claude-sonnet-5.6"),
]


@pytest.mark.parametrize(("dialect", "spec"), MARKED)
def test_a_model_that_needs_a_breakpoint_reads_the_prefix_and_writes_nothing_more(provider, dialect, spec):
    provider.dialect, provider.deployments = dialect, {"eu-gpt-5-6-terra": "gpt-5.6-terra"}
    first, second = ask_in_turn(model(spec), [call("One."), call("Two.")])
    assert second.usage.cached == first.usage.written > 1024
    assert second.usage.written == 0


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("gpt-5.6-terra", "prompt_cache_breakpoint"),
        ("gpt-5.6-terra", "prompt_cache_options"),
        ("gpt-5.6-terra", "service_tier"),
        ("openrouter:anthropic/claude-sonnet-5.6", "cache_control"),
    ],
)
def test_a_refused_way_to_save_is_dropped_and_does_not_bear_on_the_reply(provider, spec, field):
    provider.dialect = "openrouter" if "/" in spec else "openai"
    provider.unknown_fields = (field,)
    refused, answer = ask_in_turn(model(spec, flex=True), [call(), call()])
    assert refused.kind is RejectionKind.ADAPTED
    assert answer.refused_fields == ()


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (500, "invalid JSON schema in format", RejectionKind.ADAPTED),
        (400, "Automatic parser generation failed: JSON schema conversion failed", RejectionKind.ADAPTED),
        (500, "the worker died while applying temperature", RejectionKind.LOST),
    ],
)
def test_a_field_is_dropped_when_it_is_refused_in_other_words_or_with_a_500(provider, status, message, kind):
    def answer(call):
        raise Refusal(status, "error", message)

    provider.answer = answer
    assert ask("vllm:m").kind is kind


@pytest.mark.parametrize(("spec", "is_flex"), [("gpt-5.4", True), ("azure:gpt-5.4", True), ("gpt-4o", False)])
def test_flex_is_asked_for_where_the_model_has_it(provider, spec, is_flex):
    assert ask(spec, flex=True).flex == is_flex


def test_a_call_that_was_not_served_as_flex_is_not_taken_for_one(provider):
    provider.dialect = "vllm"
    assert not ask("gpt-5.4", flex=True).flex


def test_flex_is_not_in_the_cache_key():
    assert model("gpt-5.4", flex=True).identity(call().schema) == model("gpt-5.4").identity(call().schema)


@pytest.mark.parametrize("parameters", [{}, {"service_tier": "flex"}])
def test_a_batch_line_has_no_service_tier(parameters):
    assert "service_tier" not in ChatCompletions(model("gpt-5.4", parameters, flex=True), "key").body(
        call(), batch=True
    )


@pytest.mark.parametrize(
    ("spec", "parameters", "temperature"),
    [
        ("gpt-5.4", {}, 0),
        ("gpt-5.4", {"reasoning_effort": "none"}, 0),
        ("gpt-5.4", {"reasoning_effort": "low"}, None),
        ("gpt-5.5", {}, None),
        ("openrouter:openai/gpt-5.4", {}, 0),
        ("openrouter:openai/gpt-5.5", {}, None),
        ("gemini:gemini-3.8-flash", {}, None),
        ("openai:openai/gpt-5.5", {}, 0),
    ],
)
def test_a_temperature_is_sent_to_a_model_that_takes_one(spec, parameters, temperature):
    assert ChatCompletions(model(spec, parameters), "key").body(call()).get("temperature") == temperature
