import pytest

import judge
from loopback.state import Dropped, Refusal
from tests.engine.test_cache import start, wait_until
from tests.samples import report, report_files

MODELS = ["gpt-4o", "claude-sonnet-4-5"]


@pytest.mark.parametrize("model", MODELS)
def test_a_batch_gives_the_same_scores_at_half_the_price_into_the_same_cache(provider, model, monkeypatch):
    monkeypatch.setattr("judge.engine.batching.MAX_BYTES", 15_000)
    documents = [report(6, doc) for doc in range(3)]
    batched = judge.evaluate(documents, model, batch=True)
    assert len(provider.batches) > 1
    assert judge.evaluate(documents, model).judges[model]["usage"]["calls"] == 0
    provider.prefixes.clear()
    direct = judge.evaluate(documents, model, cache="other")
    assert batched.scores.equals(direct.scores)
    assert batched.judges[model]["cost"] == pytest.approx(direct.judges[model]["cost"] / 2)


@pytest.mark.parametrize("model", MODELS)
def test_failed_expired_and_invalid_lines_are_asked_again(provider, model):
    def answer(call):
        segment = "" if call.tries else call.tag("target_segment")
        if "Pumpe 100" in segment:
            raise Refusal(500, "api_error", "Oops.")
        if "Pumpe 103" in segment:
            raise Dropped
        return "{}" if "Pumpe 106" in segment else None

    provider.answer = answer
    assert judge.evaluate([report(12)], model, batch=True).complete
    assert [batch["count"] for batch in provider.batches.values()] == [4, 3]


@pytest.mark.parametrize("model", MODELS)
def test_a_submission_whose_answer_is_lost_is_found_and_not_repeated(provider, model):
    provider.lose_batch_answers = 1
    assert judge.evaluate([report()], model, batch=True).complete
    assert len(provider.batches) == 1


@pytest.mark.parametrize("answer_lost", [False, True])
def test_a_killed_run_collects_its_batch_even_without_the_flag(provider, answer_lost):
    provider.hold_batches, provider.lose_batch_answers = True, answer_lost
    with start(*report_files(2, 9), "--batch") as process:
        if answer_lost:
            wait_until(lambda: provider.batches, process)
        else:
            assert "submitted batch" in process.stderr.readline()
        process.kill()
    provider.hold_batches = False
    assert judge.evaluate(judge.read("de", source="en", source_lang="en", target_lang="de"), "gpt-4o").complete
    assert len(provider.batches) == 1
    assert len(provider.calls) == 6


def test_a_cap_on_queued_tokens_makes_smaller_batches(provider):
    provider.queue_limit = 3
    assert judge.evaluate([report(30)], "gpt-4o", batch=True).complete
    assert len(provider.calls) == 10
