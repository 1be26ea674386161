"""Every fault at once, with kills and reruns: the bill, and the end, must be as if nothing had happened."""

import asyncio
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

import judge
from loopback import refusals
from loopback.made_up import made_up
from loopback.state import Dropped, Refusal, Stopped, Trickle
from tests.samples import CLEAN, error, report

JUDGES = ["gpt-5.4", "claude-sonnet-4-6", "openrouter:openai/gpt-5.4-mini"]
DOCUMENTS = [report(9, doc, system=system) for doc in range(3) for system in ("one", "two")]
NON_ANSWERS = [
    f"I cannot judge this. The format is {json.dumps(CLEAN)}",
    f"<think>If there is nothing, I say {json.dumps(CLEAN)} and",
    {"error": "The text is unreadable.", "errors": []},
    f'{{"errors": [{json.dumps(error())}], "errors": [], "quality_score": 90}}',
    {"errors": [], "issues": [error()], "quality_score": 90},
    {"errors": [], "quality_score": 0},
    Stopped("length", json.dumps(CLEAN)),
    Stopped("refusal"),
    Stopped("filter"),
    "",
]
PASSING_FAULTS = [
    Dropped(),
    Trickle(),
    Refusal(500, "api_error", "Oops."),
    refusals.gateway_timeout(),
    refusals.with_status_200(refusals.gateway_timeout()),
    refusals.anthropic_overloaded(),
    refusals.gemini_quota(0.01),
    refusals.openrouter_budget_in_flight(0.01),
    refusals.openrouter_moderation(),
    refusals.bedrock_throttling(),
    refusals.flex_unavailable(),
]
STOPPING_FAULTS = [refusals.no_quota(), refusals.anthropic_monthly_cap()]
ROUNDING = 1e-9


def with_an_error(call):
    """So that a clean window can only be a non-answer that was taken for one."""
    return {"errors": [*made_up(call)["errors"], error()], "quality_score": 50}


def faulty(chance):
    def answer(call):
        kind = chance.choices([[with_an_error(call)], NON_ANSWERS, PASSING_FAULTS, STOPPING_FAULTS], [55, 22, 22, 1])
        outcome = chance.choice(kind[0])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return answer


async def run_until_killed(provider, calls_to_live, **options):
    """None if it was killed. A batch that the provider holds would never end, so that brings the kill too."""
    run = asyncio.create_task(judge.evaluate_async(DOCUMENTS, JUDGES, out="run", report=False, **options))
    last_call = len(provider.calls) + calls_to_live
    while not run.done() and len(provider.calls) < last_call and not (provider.hold_batches and open_batches(provider)):
        await asyncio.sleep(0.001)
    run.cancel()
    with suppress(asyncio.CancelledError):
        return await run


def open_batches(provider):
    return [batch for batch in list(provider.batches.values()) if batch.status == "in_progress"]


def finish_open_batches(provider):
    """They belong to the bill of the command that submitted them."""
    provider.hold_batches = False
    judge.evaluate(DOCUMENTS, JUDGES, max_cost=1e-9)
    assert not open_batches(provider)


def windows_of(folder):
    run = judge.Run.open(folder)
    return [judgement for assessment in run.assessments for judgement in assessment.judgements]


@pytest.mark.parametrize("seed", range(3))
def test_faults_kills_and_reruns_end_as_an_undisturbed_run(provider, no_backoff, monkeypatch, seed):
    monkeypatch.setattr("judge.engine.batches.SHOW_UP_SECONDS", 0.1)
    # The pacer takes random 429s for a very low limit. Its waits are tested on a simulated clock.
    monkeypatch.setattr("judge.engine.pacing.Pacer.refused", lambda *_: None)
    provider.answer = with_an_error
    undisturbed = judge.evaluate(DOCUMENTS, JUDGES, cache="undisturbed", out="undisturbed", report=False)
    chance = random.Random(seed)
    provider.answer = faulty(random.Random(seed))
    for _ in range(4):
        provider.thinking = chance.choice([0, 0, 1500, 3000])
        provider.lose_batch_answers = chance.choice([0, 1])
        provider.late_batches = chance.choice([[], [0.02]])
        cap, bill_before = chance.uniform(0.03, 0.4), provider.bill
        provider.hold_batches = chance.choice([False, True])
        way = chance.choice([{}, {"batch": True}, {"flex": True}])
        options = {"max_cost": cap, "timeout": 0.5, "concurrency": chance.choice([1, 4, 32]), **way}
        run = asyncio.run(run_until_killed(provider, chance.choice([3, 10, 1000]), **options))
        finish_open_batches(provider)
        assert provider.bill - bill_before <= cap
        if run:
            assert provider.bill - bill_before <= run.cost + ROUNDING
            assert len(windows_of("run")) == len(windows_of("undisturbed"))
            for got, expected in zip(windows_of("run"), windows_of("undisturbed"), strict=True):
                assert not isinstance(got.verdict, judge.Judged) or got.errors == expected.errors

    provider.answer, provider.thinking = with_an_error, 0
    mended = judge.evaluate(DOCUMENTS, JUDGES, out="run", report=False)
    assert mended.complete
    assert mended.signature == undisturbed.signature
    assert Path("run/scores.csv").read_bytes() == Path("undisturbed/scores.csv").read_bytes()
