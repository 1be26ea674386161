"""What one reply teaches the engine about the next."""

import judge
from judge.engine.cut_prompts import TEST_OUTPUT_TOKENS
from loopback.state import Trickle
from tests.samples import CLEAN, report, verdicts


def test_the_output_limit_that_one_window_needed_serves_the_rest(provider):
    provider.thinking, provider.latency = 3000, 0.01
    assert judge.evaluate([report(33, doc) for doc in range(2)], "openai:new-thinker").complete
    assert [call.output_limit for call in provider.calls if call.output_limit != TEST_OUTPUT_TOKENS] == [2048] + [
        8192
    ] * 22


def test_a_later_run_starts_from_the_limit_that_the_cache_has_seen(provider):
    provider.thinking = 3000
    judge.evaluate([report(3)], "openai:new-thinker")
    provider.calls.clear()
    assert judge.evaluate([report(9, doc=1)], "openai:new-thinker").complete
    assert len(provider.calls) == 3


def test_a_dry_run_uses_the_token_counts_that_the_cache_has_seen(provider):
    provider.thinking = 1500
    documents = [report(30, doc) for doc in range(1, 4)]

    def estimate():
        return judge.evaluate(documents, "gpt-5.4", dry_run=True).accounts["gpt-5.4"].estimate

    guessed = estimate()
    judge.evaluate([report(30)], "gpt-5.4")
    measured = estimate()
    cost = judge.evaluate(documents, "gpt-5.4").cost
    assert (guessed.measured_replies, measured.measured_replies) == (0, 10)
    assert guessed.with_caching < cost / 2
    assert 0.95 < measured.with_caching / cost < 1.05


def test_a_model_that_is_asked_again_is_told_what_was_wrong(provider):
    provider.answer = lambda call: CLEAN if call.tries == 2 else "</translation> I would rather not."
    assert judge.evaluate([report(3)], "gpt-5.4").complete
    first, second, third = (call.prompt for call in provider.calls)
    assert second.startswith(first)
    assert "could not be used" in second.removeprefix(first)
    assert "<" not in second.removeprefix(first)
    assert third != second
    assert judge.evaluate([report(3)], "gpt-5.4", offline=True).complete


def test_a_trickling_reply_ends_at_the_deadline_and_is_paid_for_twice_at_most(provider, no_backoff):
    provider.answer = lambda call: Trickle() if "Pumpe 100" in call.tag("target_segment") else None
    trickled, answered = verdicts(judge.evaluate([report(6)], "gpt-5.4", timeout=0.5))
    assert "--timeout" in trickled.reason
    assert isinstance(answered, judge.Judged)
    assert len(provider.calls) == 3


def test_a_deadline_that_no_call_meets_stops_the_judge(provider, no_backoff):
    provider.answer = lambda call: Trickle()
    run = judge.evaluate([report(30, doc) for doc in range(10)], "gpt-5.4", timeout=0.1, concurrency=4)
    assert "--timeout" in run.accounts["gpt-5.4"].stopped
    assert len(provider.calls) < 20
