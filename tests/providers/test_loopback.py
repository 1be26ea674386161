"""The stand-in must fail where a real service would, or the tests that lean on it show nothing."""

import asyncio

import pytest

from judge import RejectionKind
from judge.providers.calls import Ending
from loopback import refusals, tokeniser
from loopback.state import Dropped, Refusal, Trickle
from tests.providers.asking import ask, ask_in_turn, call, model, raising


@pytest.mark.parametrize(
    ("error", "is_billed"), [(refusals.gateway_timeout(), True), (Dropped(), True), (Refusal(500, "x", "x"), False)]
)
def test_a_call_without_an_answer_can_be_billed(provider, error, is_billed):
    provider.answer = raising(error)
    ask("gpt-5.4")
    assert (provider.bill > 0) == is_billed


def test_a_trickle_does_not_end(provider):
    async def ask_briefly():
        chat = model("gpt-5.4").service.connect(model("gpt-5.4"))
        try:
            await asyncio.wait_for(chat.send(call()), 0.3)
        finally:
            await chat.close()

    provider.answer = lambda call: Trickle()
    with pytest.raises(TimeoutError):
        asyncio.run(ask_briefly())


@pytest.mark.parametrize("spec", ["gpt-5.4", "claude-sonnet-5-6"])
@pytest.mark.parametrize(("thinking", "limit"), [(0, 1), (500, 400)])
def test_a_reply_is_cut_off_at_the_output_limit(provider, spec, thinking, limit):
    provider.thinking = thinking
    [answer] = ask_in_turn(model(spec), [call(max_output_tokens=limit)])
    assert answer.ending is Ending.OUTPUT_LIMIT
    assert answer.usage.completion == limit


def test_a_cut_prompt_reports_what_was_left(provider):
    provider.truncate_at, provider.truncate_to = 1000, 502
    assert ask("gpt-5.4").usage.prompt == 502


def test_a_retired_model_can_be_refused(provider):
    provider.retire_models = True
    assert ask("gpt-5").kind is RejectionKind.FATAL


def test_a_table_of_digits_costs_a_token_a_character():
    assert tokeniser.prompt_tokens("12,345 | 6.78\n" * 100) == 1400
