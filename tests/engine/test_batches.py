import asyncio
import sqlite3
import threading
import time
from contextlib import closing

import pytest

import judge
from loopback.state import Dropped, Refusal
from tests.engine.processes import start, wait_until
from tests.samples import read_reports, report, report_files, write

MODELS = ["gpt-5.4", "claude-sonnet-4-6"]


@pytest.mark.parametrize("model", MODELS)
def test_a_batch_gives_the_same_scores_at_half_the_price_into_the_same_cache(provider, model, monkeypatch):
    monkeypatch.setattr("judge.engine.batches.MAX_BYTES", 15_000)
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
    assert [batch.count for batch in provider.batches.values()] == [4, 3]


@pytest.mark.parametrize("model", MODELS)
def test_a_submission_whose_answer_is_lost_is_found_and_not_repeated(provider, model):
    provider.lose_batch_answers = 1
    assert judge.evaluate([report()], model, batch=True).complete
    assert len(provider.batches) == 1


@pytest.mark.parametrize("answer_lost", [False, True])
def test_a_killed_run_collects_its_batch_even_without_the_flag(provider, answer_lost):
    provider.hold_batches, provider.lose_batch_answers = True, answer_lost
    with start(*report_files(2, 9), "--batch") as process:
        wait_until(lambda: provider.batches and (answer_lost or confirmed_batches()), process)
        process.kill()
    provider.hold_batches = False
    assert judge.evaluate(read_reports(), "gpt-4o").complete
    assert len(provider.batches) == 1
    assert len(provider.calls) == 6


@pytest.mark.parametrize(("dialect", "model"), [("openai", "gpt-5.4"), ("azure", "azure:gpt-5.4")])
def test_a_small_queue_makes_smaller_batches_and_says_how_many(provider, caplog, dialect, model):
    provider.dialect, provider.queue_limit = dialect, 3
    assert judge.evaluate([report(30)], model, batch=True).complete
    assert len(provider.calls) == 10
    assert sum(batch.status == "completed" for batch in provider.batches.values()) == 5
    assert "this will take 2 batches or more" in caplog.text
    assert "needs no queue" in caplog.text


def leave_a_batch_open(provider, documents, model):
    async def submit_and_stop():
        run = asyncio.create_task(judge.evaluate_async(documents, model, batch=True))
        while not (provider.batches and confirmed_batches()):
            await asyncio.sleep(0.01)
        run.cancel()
        await asyncio.wait([run])

    provider.hold_batches = True
    asyncio.run(submit_and_stop())
    provider.hold_batches = False
    (batch,) = provider.batches.values()
    return batch


def confirmed_batches():
    with closing(sqlite3.connect("cache/replies.sqlite")) as database:
        return database.execute("SELECT count(id) FROM batches").fetchone()[0]


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_another_key_neither_forgets_a_live_batch_nor_pays_for_it_again(provider, monkeypatch, model, batch):
    provider.needs_key = False
    leave_a_batch_open(provider, [report()], model)
    with monkeypatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "sk-another")
        patch.setenv("ANTHROPIC_API_KEY", "sk-another")
        run = judge.evaluate([report(), report(doc=1)], model, batch=batch)
    assert "this key cannot see it" in run.accounts[model].stopped
    assert run.unjudged == 3
    assert judge.evaluate([report(), report(doc=1)], model).complete
    assert len(provider.calls) == 6


def test_a_batch_whose_key_is_lost_can_be_given_up(provider, monkeypatch, cli):
    provider.needs_key = False
    leave_a_batch_open(provider, [report()], "gpt-5.4")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-another")
    assert cli("cache", "prune", "--batches").status == 0
    assert judge.evaluate([report()], "gpt-5.4").complete


def test_a_batch_beside_a_direct_run_pays_for_no_window_twice(provider):
    arguments, provider.latency = report_files(4, 30), 0.3
    with start(*arguments, "--out", "direct") as direct:
        wait_until(lambda: provider.calls, direct)
        assert judge.evaluate(read_reports(), "gpt-4o", batch=True).complete
    assert direct.exitcode == 0
    assert provider.batches
    assert len(provider.calls) == 40


@pytest.mark.parametrize("model", MODELS)
def test_a_504_at_creation_leaves_one_batch(provider, model):
    provider.late_batches = [0.4]
    assert judge.evaluate([report()], model, batch=True).complete
    assert len(provider.batches) == 1


def test_a_batch_that_shows_only_after_its_repeat_is_cancelled(provider, monkeypatch, no_backoff):
    monkeypatch.setattr("judge.engine.batches.SHOW_UP_SECONDS", 0)
    provider.late_batches, provider.hold_batches = [0.2], True

    def release_after_the_cancel():
        while not any(batch.status == "cancelled" for batch in list(provider.batches.values())):
            time.sleep(0.01)
        provider.hold_batches = False

    threading.Thread(target=release_after_the_cancel, daemon=True).start()
    assert judge.evaluate([report()], "gpt-5.4", batch=True).complete
    assert [batch.status for batch in provider.batches.values()] == ["cancelled", "completed"]
    assert len(provider.calls) == 3


@pytest.mark.parametrize(("cap", "batches"), [(0.1, 1), (1, 2)])
def test_under_a_cap_a_lost_submission_is_repeated_only_with_money_for_both(provider, monkeypatch, cap, batches):
    monkeypatch.setattr("judge.engine.batches.SHOW_UP_SECONDS", 0)
    provider.late_batches = [60]
    run = judge.evaluate([report()], "claude-sonnet-4-6", batch=True, max_cost=cap)
    assert len(provider.batches) == batches
    assert run.complete == (batches == 2)


@pytest.mark.parametrize("model", MODELS)
def test_a_cancelled_batch_gives_what_it_finished_and_is_not_sent_again(provider, model):
    leave_a_batch_open(provider, [report(12)], model).cancelled_after = 1
    run = judge.evaluate([report(12)], model, batch=True)
    assert "was cancelled" in run.accounts[model].stopped
    assert run.unjudged == 3
    assert len(provider.batches) == 1
    assert judge.evaluate([report(12)], model, batch=True).complete
    assert len(provider.calls) == 4


@pytest.mark.parametrize("model", MODELS)
def test_results_that_have_expired_block_nothing(provider, caplog, model):
    leave_a_batch_open(provider, [report()], model).files_expired = True
    assert judge.evaluate([report()], model).complete
    assert "have expired" in caplog.text


def test_a_refused_field_is_left_out_of_the_next_batch_and_of_the_signature(provider):
    provider.unknown_fields = ("temperature",)
    run = judge.evaluate([report()], "gpt-4o", batch=True)
    assert run.complete
    assert len(provider.batches) == 2
    assert "temperature=0" not in run.signature


def test_flex_is_not_sent_in_a_batch(provider):
    write("judge.toml", '[judges."gpt-5.4"]\nflex = true\n')
    assert judge.evaluate([report()], "gpt-5.4", batch=True).complete
    assert len(provider.batches) == 1


@pytest.mark.parametrize("field", ["temperature", "prompt_cache_key", "max_completion_tokens"])
def test_a_field_that_several_open_batches_had_refused_fails_no_window(provider, monkeypatch, field):
    monkeypatch.setattr("judge.engine.batches.MAX_BYTES", 15_000)
    provider.unknown_fields = (field,)
    assert judge.evaluate([report(6, doc) for doc in range(3)], "gpt-4o", batch=True).complete


@pytest.mark.parametrize("model", MODELS)
def test_a_gateways_page_in_the_place_of_a_batch_is_asked_past(provider, no_backoff, model):
    provider.garbled_batch_answers = 2
    assert judge.evaluate([report()], model, batch=True).complete
    assert len(provider.batches) == 1


@pytest.mark.parametrize("model", MODELS)
def test_no_text_stays_at_the_provider_once_the_replies_are_stored(provider, model):
    def fail_one_line(call):
        if provider.figures["calls"] == 1:
            raise Refusal(500, "api_error", "Oops.")

    provider.answer = fail_one_line
    assert judge.evaluate([report()], model, batch=True).complete
    assert not provider.files


@pytest.mark.parametrize(("dialect", "model"), [("openai", "gpt-5.4"), ("azure", "azure:gpt-5.4")])
def test_the_input_of_a_refused_batch_is_deleted(provider, dialect, model):
    provider.dialect, provider.queue_limit = dialect, 2
    assert judge.evaluate([report()], model, batch=True).complete
    assert not provider.files


def test_the_files_of_a_batch_that_nobody_collects_expire(provider):
    batch = leave_a_batch_open(provider, [report()], "gpt-5.4")
    assert batch.input_file in provider.files
    assert int(provider.expiries[batch.input_file]) == batch.output_expiry["seconds"] == 30 * 86400


def test_a_server_that_refuses_an_expiry_gets_the_batch_without(provider):
    provider.unknown_fields = ("expires_after",)
    assert judge.evaluate([report()], "gpt-5.4", batch=True).complete


@pytest.mark.parametrize("model", MODELS)
def test_a_batch_that_cannot_be_deleted_is_named_and_loses_nothing(provider, caplog, model):
    provider.may_delete = False
    assert judge.evaluate([report()], model, batch=True).complete
    assert "batch_0 could not be deleted" in caplog.text


@pytest.mark.parametrize("model", MODELS)
def test_results_that_cannot_be_stored_are_not_deleted(provider, model):
    leave_a_batch_open(provider, [report()], model)
    with closing(sqlite3.connect("cache/replies.sqlite")) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON replies BEGIN SELECT raise(FAIL, 'full'); END")
        with pytest.raises(judge.StorageError):
            judge.evaluate([report()], model)
        database.execute("DROP TRIGGER full")
    assert judge.evaluate([report()], model).complete
    assert len(provider.calls) == 3


def test_somebody_elses_batch_of_the_same_size_is_not_deleted(provider):
    batch = leave_a_batch_open(provider, [report()], "claude-sonnet-4-6")
    for number, line in enumerate(batch.lines):
        line["custom_id"] = f"theirs-{number}"
    assert judge.evaluate([report()], "claude-sonnet-4-6").complete
    assert not batch.deleted


@pytest.mark.parametrize("model", MODELS)
def test_two_commands_that_wait_for_one_batch_both_finish(provider, model):
    async def both():
        asyncio.get_running_loop().call_later(0.3, setattr, provider, "hold_batches", False)
        return await asyncio.gather(*(judge.evaluate_async([report()], model, batch=True) for _ in range(2)))

    provider.hold_batches = True
    assert all(run.complete and not run.accounts[model].stopped for run in asyncio.run(both()))
    assert len(provider.calls) == 3
