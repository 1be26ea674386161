import datetime
import inspect
import re
from typing import get_args

import pytest
from anthropic.types import Model as AnthropicModel
from genai_prices.data import providers
from openai.types.chat import completion_create_params

import judge
from judge.providers.catalogue import FAMILIES, SHUTDOWNS, look_up
from tests.providers.asking import SCHEMA, model


def test_the_shutdowns_are_those_that_openais_sdk_lists():
    text = " ".join(inspect.getsource(completion_create_params).split())
    announced = {
        name: datetime.date.fromisoformat(date)
        for names, date in re.findall(r"- (\"[^:]+): Announced shutdown date: ([\d-]+)", text)
        for name in re.findall(r'"([^"]+)"', names)
    }
    for name, date in announced.items():
        if not re.search("audio|search|codex|vision", name):
            assert look_up(name).last_day == date


def test_every_model_of_anthropics_sdk_is_listed():
    names = get_args(get_args(AnthropicModel)[0])
    assert [name for name in names if not model(f"anthropic:{name}").is_listed] == []


def test_the_models_with_flex_are_those_that_have_a_flex_price():
    [openai] = [each for each in providers if each.id == "openai"]
    priced = {each.id for each in openai.models for variant in each.price_variants or () if "flex" in str(variant.when)}
    families = [family for family in FAMILIES.values() if family.vendor == "openai"]
    assert {name for family in families if family.flex for name in family.names} == priced


def test_no_shutdown_is_announced_for_a_model_that_is_suggested():
    assert all(look_up(each.use_instead).shutdown is None for each, _ in SHUTDOWNS.values())


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("openrouter:openai/gpt-5.4", "gpt-5.4"),
        ("openrouter:anthropic/claude-sonnet-5.6:nitro", "claude-sonnet-5-6"),
        ("openai:gpt-5.4-mini-2026-03-17", "gpt-5.4-mini"),
        ("anthropic:claude-haiku-4-5-20251001", "claude-haiku-4-5"),
        ("gemini:models/gemini-3.5-flash", "gemini-3.5-flash"),
        ("azure:gpt-5.4", "gpt-5.4"),
        ("azure:prod-GPT-5-4-mini-eu", "gpt-5.4-mini"),
        ("azure:gpt4o", "gpt-4o"),
    ],
)
def test_a_model_is_found_under_the_names_that_it_is_served_by(provider, spec, name):
    assert model(spec).listing.name.startswith(name)
    assert name in model(spec).family.names


@pytest.mark.parametrize("spec", ["azure:translator", "azure:gpt-5-9", "azure:demo3", "gpt-5.9", "ollama:gpt-4o"])
def test_a_name_that_only_resembles_a_models_is_not_listed(provider, spec):
    assert not model(spec).is_listed


@pytest.mark.parametrize(
    ("today", "words"), [("2027-01-13", "will shut down gpt-4o on 2027-01-14"), ("2027-01-14", "OpenAI shut down")]
)
def test_a_shutdown_is_told_as_coming_until_its_day(today, words):
    assert words in look_up("gpt-4o").announcement(datetime.date.fromisoformat(today))


def test_a_snapshot_has_its_own_shutdown_date():
    assert "2026-10-23" in model("gpt-4o-2024-05-13").notices()[0]


@pytest.mark.parametrize("spec", ["gpt-5", "openrouter:openai/gpt-5"])
def test_a_retired_model_gets_its_date_and_a_model_to_use(spec):
    assert re.search(r"2026-12-11.*gpt-5\.4", model(spec).notices()[0])


@pytest.mark.parametrize("spec", ["gpt-5.4", "claude-sonnet-5-6", "gemini:gemini-3.5-flash", "vllm:x"])
def test_a_served_model_with_a_price_gets_no_notice(spec):
    assert model(spec).notices() == []


@pytest.mark.parametrize(("spec", "is_told"), [("claude-sonnet-5-6", True), ("gpt-5.4", False)])
def test_flex_on_a_model_without_it_is_told(spec, is_told):
    assert any("flex" in notice for notice in model(spec, flex=True).notices()) == is_told


def test_a_price_that_comes_from_a_deployments_name_is_told_as_assumed(provider):
    assert re.search("assumed.*gpt-5.4.*judge.toml", model("azure:eu-gpt-5-4").notices()[0])


@pytest.mark.parametrize(("spec", "dollars"), [("claude-sonnet-5-6", 2 + 10), ("claude-opus-5-6", 4 + 20)])
def test_claude_5_6_has_its_published_price(spec, dollars):
    assert model(spec).price.cost(judge.Usage(10**6, completion=10**6)) == dollars


@pytest.mark.parametrize(("tokens", "rate"), [(272_000, 2.5), (272_001, 5)])
def test_a_very_long_prompt_has_the_higher_rate(tokens, rate):
    assert model("gpt-5.4").price.for_prompt(tokens).input == rate


def test_writing_the_cache_never_costs_less_than_input():
    price = model("openrouter:google/gemini-3.5-flash").price
    assert price.cache_write > price.input


def test_a_model_that_thinks_unasked_gets_a_higher_output_limit():
    assert model("claude-sonnet-5-6").first_output_limit(SCHEMA) > model("claude-sonnet-4-6").first_output_limit(SCHEMA)


@pytest.mark.parametrize("spec", ["claude-sonnet-5-6", "claude-opus-4-7", "claude-opus-4-8"])
def test_claudes_newer_tokeniser_counts_more_tokens(spec):
    assert model(spec).token_ratio == 1.3


def test_gemini_4_is_listed_with_flex_and_a_price():
    assert model("gemini:gemini-4-neon", flex=True).notices() == []
    assert model("gemini:gemini-4-neon").price.output == 15


def test_gpt_4o_names_openais_replacement():
    assert "gpt-6-luna" in model("gpt-4o").notices()[0]


@pytest.mark.parametrize(
    ("spec", "flags", "may_cut"),
    [
        ("gpt-5.4", {}, False),
        ("gpt-5.4", {"base_url": "http://127.0.0.1:9/v1"}, True),
        ("openrouter:openai/gpt-5.4", {}, False),
        ("openrouter:someone/small", {}, True),
        ("vllm:x", {}, False),
        ("ollama:x", {}, False),
    ],
)
def test_only_a_server_that_is_not_known_to_refuse_long_prompts_may_cut_them(spec, flags, may_cut):
    assert model(spec, **flags).may_cut_prompts == may_cut
