from pathlib import Path

import pytest

import judge
from judge import Usage
from judge.providers.prices import list_price
from judge.providers.tokens import estimate_tokens
from loopback.state import Refusal
from tests.providers.asking import raising
from tests.samples import MANUAL, read_rows, report, report_files


def test_prices_are_the_published_ones():
    usage = Usage(prompt=2_000_000, cached=1_000_000, completion=1_000_000)
    assert list_price("openai", "gpt-4o").cost(usage) == pytest.approx(2.5 + 1.25 + 10)
    assert list_price("openai", "gpt-5").cost(usage, batch=True) == pytest.approx((1.25 + 0.125 + 10) / 2)
    assert list_price("anthropic", "claude-sonnet-4-5").cost(Usage(10**6, written=10**6)) == pytest.approx(3 * 1.25)


def test_a_chinese_character_costs_several_latin_ones():
    assert 3 < estimate_tokens("貨幣穩定" * 100) / estimate_tokens("word" * 100) < 5


@pytest.mark.parametrize("model", ["gpt-4o", "claude-sonnet-4-5"])
def test_each_prefix_is_written_once_and_then_read_while_the_slots_stay_bounded(provider, model):
    provider.latency = 0.03
    account = judge.evaluate([report(45, doc) for doc in range(6)], model, concurrency=8).judges[model]
    assert account["usage"]["prompt_tokens"] == provider.figures["prompt_tokens"]
    assert (
        account["usage"]["cached_tokens"]
        == provider.figures["cached_tokens"]
        > 0.83 * provider.figures["prompt_tokens"]
    )
    assert account["saved"] > 0.5 * account["cost"]
    assert 1 < provider.figures["most_in_flight"] <= 8
    assert len({call.body.get("prompt_cache_key") for call in provider.calls}) == (6 if model == "gpt-4o" else 1)


def test_a_dry_run_needs_no_key_and_leaves_every_window_pending(cli):
    result = cli("run", *MANUAL, "--judge", "gpt-4o", "--judge", "openai:mystery", "--dry-run", "--out", "run")
    assert result.status == 0 and "$0.0" in result.out and "no price" in result.out and "judge.toml" in result.err
    assert {row["status"] for row in read_rows("run/windows.jsonl")} == {"pending"}
    assert not Path("cache").exists()


def test_a_dry_run_counts_only_what_the_cache_lacks_and_replaces_nothing(provider):
    judge.evaluate([report(30)], "gpt-4o", out="run", report=False)
    before = Path("run/windows.jsonl").read_bytes()
    documents = [report(30), report(30, doc=1)]
    estimate = judge.evaluate(documents, "gpt-4o", dry_run=True, out="run").judges["gpt-4o"]["estimate"]
    assert Path("run/windows.jsonl").read_bytes() == before
    usage = judge.evaluate(documents, "gpt-4o").judges["gpt-4o"]["usage"]
    assert estimate["calls"] == usage["calls"] == 10
    assert estimate["in_cache"] == 10
    assert estimate["prompt_tokens"] == pytest.approx(usage["prompt_tokens"], rel=0.2)


def test_a_paid_judge_needs_a_key(provider, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(judge.InputError, match="Set ANTHROPIC_API_KEY"):
        judge.evaluate([report()], ["gpt-4o", "claude-sonnet-4-5"])
    assert judge.evaluate([report()]).complete
    assert not provider.calls


@pytest.mark.parametrize("limit", [{"rpm": 240}, {"tpm": 300_000}])
def test_a_stated_limit_is_kept(provider, limit):
    provider.rpm, provider.tpm, provider.limit_headers = limit.get("rpm"), limit.get("tpm"), False
    assert judge.evaluate([report(6, doc) for doc in range(3)], "gpt-4o", **limit).complete
    assert provider.figures["rate_limited"] == 0


def test_a_throttled_judge_does_not_hold_up_another(provider):
    Path("judge.toml").write_text('[judges."gpt-5"]\nrpm = 120\n')
    judge.evaluate([report(9)], ["gpt-5", "gpt-4o"])
    assert provider.calls[-1].body["model"] == provider.calls[-2].body["model"] == "gpt-5"


@pytest.mark.parametrize(("model", "cheapest"), [("gpt-5.4", "--flex"), ("claude-sonnet-4-6", "no flag")])
def test_the_dry_run_names_the_cheapest_way_for_each_judge(cli, model, cheapest):
    result = cli("run", *report_files(1, 240), "--judge", model, "--dry-run")
    (row,) = (line for line in result.out.splitlines() if line.strip().startswith(model))
    assert cheapest in row


def test_flex_is_priced_at_half_and_shares_the_cache(provider):
    flex = judge.evaluate([report(30)], "gpt-5.4", flex=True)
    assert flex.cost == pytest.approx(provider.bill)
    assert judge.evaluate([report(30)], "gpt-5.4", offline=True).complete
    provider.prefixes.clear()
    assert judge.evaluate([report(30)], "gpt-5.4", cache="other").cost == pytest.approx(2 * flex.cost)


@pytest.mark.parametrize("is_served", [True, False])
def test_geminis_flex_is_priced_by_the_tier_that_its_header_names(provider, is_served):
    provider.dialect, provider.serves_flex = "gemini", is_served
    run = judge.evaluate([report()], "gemini:gemini-3.5-flash", flex=True)
    assert {call.body["service_tier"] for call in provider.calls} == {"flex"}
    assert run.cost == pytest.approx(provider.bill)


@pytest.mark.parametrize("type", ["insufficient_quota", "rate_limit_error"])
def test_a_projects_spend_limit_stops_the_judge_and_asks_for_no_credit(provider, type):
    provider.answer = raising(Refusal(429, "project_spend_limit_exceeded", "No more.", details={"type": type}))
    stopped = judge.evaluate([report(3)], "gpt-5.4").accounts["gpt-5.4"].stopped
    assert "spend limit" in stopped
    assert "credit" not in stopped
    assert len(provider.calls) == 1
