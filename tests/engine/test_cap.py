"""`--max-cost` against the server's own bill."""

import json
from collections import Counter
from pathlib import Path

import pytest

import judge
from loopback import refusals
from loopback.state import Dropped, Trickle
from tests.samples import prose, report, report_files, write


def table_of_digits(doc):
    rows = "\n\n".join(" | ".join(str(row * 7919 + column + doc) for column in range(12)) for row in range(60))
    return prose(f"Pump {doc} is listed below.\n\n{rows}", f"Pumpe {doc} steht unten.\n\n{rows}", doc=str(doc))


@pytest.mark.parametrize("batch", [False, True])
def test_a_capped_run_uses_its_money_and_a_later_one_pays_only_for_the_rest(provider, batch):
    provider.latency = 0.01
    documents, cap = [report(30, doc) for doc in range(6)], 0.075 if batch else 0.15
    run = judge.evaluate(documents, "gpt-4o", max_cost=cap, concurrency=64, batch=batch)
    assert cap * 0.7 < provider.bill <= cap
    assert run.cost == pytest.approx(provider.bill)
    assert not run.complete
    assert judge.evaluate(documents, "gpt-4o").complete
    assert len(provider.calls) == 60


@pytest.mark.parametrize("fault", [refusals.gateway_timeout(), Dropped(), Trickle()], ids=type)
def test_calls_that_are_billed_without_an_answer_count_against_the_cap(provider, no_backoff, fault):
    def fail(call):
        raise fault

    provider.answer, provider.thinking = fail, 1500
    run = judge.evaluate([report(90)], "gpt-5.4", max_cost=0.2, timeout=0.2)
    assert 0 < provider.bill <= run.cost <= 0.2
    assert run.accounts["gpt-5.4"].unconfirmed == pytest.approx(run.cost)


def test_thinking_that_gemini_leaves_out_of_its_completion_tokens_is_paid_for(provider):
    provider.dialect, provider.thinking = "gemini", 3000
    run = judge.evaluate([report(90)], "gemini:gemini-3.5-flash", max_cost=1)
    assert 0.25 < provider.bill <= 1
    assert run.cost == pytest.approx(provider.bill)


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("model", ["gpt-5.4", "claude-sonnet-5-5"])
def test_a_table_of_digits_stays_under_the_cap(provider, model, batch):
    run = judge.evaluate([table_of_digits(doc) for doc in range(6)], model, max_cost=0.15, batch=batch)
    assert 0 < provider.bill <= 0.15
    assert not run.complete


def test_a_cap_needs_a_price(provider):
    with pytest.raises(judge.InputError, match="no known price"):
        judge.evaluate([report()], "openai:mystery", max_cost=5)
    assert not provider.calls


def test_the_run_folder_keeps_the_total_over_all_commands(provider, cli):
    arguments = ["run", *report_files(3, 15), "--out", "run", "--no-report"]
    cli(*arguments, "--judge", "gpt-5.4", "--max-cost", "0.06")
    assert 0 < len(provider.calls) < 15
    cli(*arguments, "--judge", "gpt-5.4-mini", "--dry-run")
    cli(*arguments, "--judge", "gpt-5.4-mini")
    before_the_last = provider.bill
    cli(*arguments, "--judge", "gpt-5.4")
    run = judge.Run.open("run")
    assert run.cost == pytest.approx(provider.bill - before_the_last)
    assert run.total_cost == pytest.approx(provider.bill)
    assert json.loads(Path("run/run.json").read_text())["total_cost"] == pytest.approx(provider.bill)


@pytest.mark.parametrize("usage", ["none", "made up"])
def test_the_cap_holds_at_a_server_that_does_not_say_what_it_used(provider, usage):
    provider.thinking = 1500
    provider.report_usage, provider.recount = usage != "none", lambda tokens: 1
    judge.evaluate([report(90, doc) for doc in range(2)], "gpt-4o", max_cost=0.25)
    assert 0 < provider.bill <= 0.25


@pytest.mark.parametrize("first_thoughts", [0, 60_000])
@pytest.mark.parametrize(("model", "batch"), [("gemini:gemini-3.5-flash", False), ("house", False), ("house", True)])
def test_the_cap_holds_where_the_output_limit_does_not_bound_thinking(provider, model, batch, first_thoughts):
    def think(call):
        provider.thinking = 60_000 if provider.figures["answered"] else first_thoughts
        call.output_limit = None

    entry = f'model = "house"\nbase_url = "{provider.url}/v1"\nprice = {{ input = 1, output = 4 }}'
    write("judge.toml", f"[judges.house]\n{entry}\n")
    provider.needs_key, provider.latency, provider.answer = False, 0.02, think
    run = judge.evaluate([report(30, doc) for doc in range(4)], model, max_cost=1, batch=batch)
    assert 0.3 < provider.bill <= 1
    assert run.cost == pytest.approx(provider.bill)


def test_a_cap_below_one_calls_worst_case_buys_nothing_and_names_it(provider):
    run = judge.evaluate([report()], "gemini:gemini-3.5-flash", max_cost=0.5)
    assert "one call can cost $0.6" in run.accounts["gemini:gemini-3.5-flash"].stopped
    assert not provider.calls


def test_a_server_that_breaks_its_vendors_promise_is_not_believed_again(provider):
    provider.thinks_past_the_limit, provider.thinking = True, 5000
    judge.evaluate([report(30)], "gpt-4o", max_cost=0.2)
    assert len(provider.calls) == 1


def test_no_judge_buys_its_part_of_a_document_that_the_other_cannot_finish(provider):
    """The money left would pay for the cheap judge's part."""
    judges, documents = ["gpt-4o", "gpt-4o-mini"], [report(30, doc) for doc in range(30)]
    judge.evaluate(documents, judges, max_cost=0.48, concurrency=1)
    calls = Counter(call.body["model"] for call in provider.calls)
    # A document is ten calls. A few are on their way by the time that the eleventh is given up.
    assert 100 <= calls["gpt-4o"] < 105 and 100 <= calls["gpt-4o-mini"] < 105
