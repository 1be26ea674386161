"""No reply to a cut prompt is used, and less context never goes unsaid."""

import sqlite3
from contextlib import closing

import pytest

import judge
from loopback import refusals
from loopback.state import Refusal
from tests.samples import CLEAN, error, errors_of, prose, reply, report, segmented, verdicts, write


def evaluate_locally(provider, documents, **options):
    provider.needs_key = False
    return judge.evaluate(documents, "openai:local", base_url=f"{provider.url}/v1", **options)


def mark_cut_prompts(provider):
    """Only a reply to a cut prompt has an error."""
    provider.answer = lambda call: reply(error()) if call.tokens > provider.truncate_at else CLEAN


@pytest.mark.parametrize(
    ("sentences", "context", "left"),
    [(150, 4096, 4096), (105, 4096, 2050), (99, 4096, 4096), (120, 3333, 3333), (90, 3000, 1500), (84, 3517, 3517)],
)
def test_no_reply_to_a_cut_prompt_is_used_or_cached(provider, sentences, context, left):
    provider.truncate_at, provider.truncate_to = context, left
    mark_cut_prompts(provider)
    run = evaluate_locally(provider, [report(sentences)])
    assert any(call.tokens > context for call in provider.calls)
    assert run.complete
    assert not errors_of(run)
    assert "context_cut" in run.signature
    cached = evaluate_locally(provider, [report(sentences)], offline=True)
    assert cached.complete
    assert not errors_of(cached)
    assert cached.signature == run.signature


def test_a_window_that_is_cut_even_with_the_least_context_fails(provider):
    provider.truncate_at = 512
    run = evaluate_locally(provider, [report(9)])
    assert all("truncated the prompt to 512 tokens" in verdict.reason for verdict in verdicts(run))


def test_a_thrifty_tokeniser_is_not_taken_for_a_cut(provider, monkeypatch):
    monkeypatch.setattr("loopback.tokeniser._BYTES_IN_TEN_TOKENS", 120)
    source = " ".join(f"Насос номер {number} перекачивает воду из нижнего бассейна." for number in range(60))
    translation = " ".join(f"Помпа номер {number} перекачує воду з нижнього басейну." for number in range(60))
    run = evaluate_locally(provider, [prose(source, translation, "ru", "uk")])
    assert run.complete
    assert "context_cut" not in run.signature
    assert len(provider.calls) <= 20 + 4


@pytest.fixture(params=[None, 1, 3333], ids=lambda count: f"count {count}")
def uncounted(provider, request):
    """It gives no counts, or one for everything."""
    provider.report_usage, provider.recount = request.param is not None, lambda tokens: request.param or tokens
    return provider


def is_a_test(call):
    return "CHECK WORD" in call.prompt


@pytest.mark.parametrize(
    ("uncounted", "cut_from"), [(None, "start"), (1, "middle"), (3333, "end")], indirect=["uncounted"]
)
def test_no_reply_to_a_cut_prompt_counts_at_a_server_without_true_counts(uncounted, cut_from):
    uncounted.truncate_at, uncounted.cut_from = 4096, cut_from
    mark_cut_prompts(uncounted)
    run = evaluate_locally(uncounted, [report(105)])
    assert run.complete
    assert "context_cut" in run.signature
    assert not errors_of(run)
    assert not errors_of(evaluate_locally(uncounted, [report(105)], offline=True))


def test_a_server_without_true_counts_shows_once_that_it_reads_long_prompts(uncounted):
    run = evaluate_locally(uncounted, [report(60)])
    assert run.complete
    assert "context_cut" not in run.signature
    assert sum(map(is_a_test, uncounted.calls)) == 1


def test_short_prompts_need_no_check_words(provider):
    provider.report_usage = False
    assert evaluate_locally(provider, [report(9)]).complete
    assert len(provider.calls) == 3


def test_a_long_window_fails_where_nothing_shows_that_it_was_read(provider):
    provider.report_usage = provider.repeats_check_words = False
    verdict = verdicts(evaluate_locally(provider, [segmented(("Pump " * 900, "Pumpe " * 900))]))[0]
    assert "did not show that it reads the prompt whole" in verdict.reason


def test_cut_prompts_in_a_cache_of_format_1_are_asked_again(provider):
    provider.truncate_at = 2048
    mark_cut_prompts(provider)
    unchecked = write("unchecked.toml", '[judges."openai:local"]\ncheck_truncation = false\n')
    assert errors_of(evaluate_locally(provider, [report(60)], config=unchecked))
    with closing(sqlite3.connect("cache/replies.sqlite")) as database, database:
        database.execute("DELETE FROM reply_notes")
        database.execute("DROP TABLE applied_steps")
    run = evaluate_locally(provider, [report(60)])
    assert run.complete
    assert not errors_of(run)


def test_less_context_is_said_and_shown_in_the_signature(provider, caplog):
    provider.context = 2500
    run = judge.evaluate([report(90)], "gpt-5.4")
    assert run.complete
    assert "context_cut" in run.signature
    assert "context was cut for 30 of 30" in caplog.text


def test_a_429_about_too_many_tokens_cuts_nothing(provider, no_backoff):
    def throttle_once(call):
        if not call.tries:
            raise refusals.bedrock_throttling()

    provider.answer = throttle_once
    run = evaluate_locally(provider, [report(30)])
    assert run.complete
    assert "context_cut" not in run.signature
    assert len({call.tag("translation") for call in provider.calls}) == 1


def test_vllms_complaint_about_the_output_limit_lowers_that_and_cuts_nothing(provider):
    provider.dialect, provider.context = "vllm", 4096
    run = judge.evaluate([report(45)], "vllm:local")
    assert run.complete
    assert "context_cut" not in run.signature
    assert provider.calls[-1].output_limit < provider.calls[0].output_limit
    assert len({call.tag("translation") for call in provider.calls}) == 1


def one_long_window(doc):
    return prose(
        f"Pump {doc} " + "and its valve " * (400 + doc * 50), f"Pumpe {doc} " + "und ihr Ventil " * 400, doc=str(doc)
    )


@pytest.mark.parametrize("documents", [1, 4])
def test_a_cut_to_an_odd_size_is_found_in_documents_of_one_window(provider, documents):
    provider.truncate_at = 2777
    mark_cut_prompts(provider)
    run = evaluate_locally(provider, [one_long_window(doc) for doc in range(documents)])
    assert any(call.tokens > 2777 for call in provider.calls)
    assert not errors_of(run)


def test_a_server_that_keeps_half_of_a_long_prompt_is_found(provider):
    provider.recount = lambda tokens: tokens // 2 if tokens > 3000 else tokens
    provider.answer = lambda call: reply(error()) if call.tokens > 3000 else CLEAN
    run = evaluate_locally(provider, [report(120)])
    assert run.complete
    assert "context_cut" in run.signature
    assert not errors_of(run)


@pytest.mark.parametrize(
    "complaint",
    [
        "max_tokens must be at most 1500, since the model's maximum context length is 4096",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096",
    ],
)
def test_a_complaint_about_the_output_limit_in_other_words_cuts_nothing(provider, complaint):
    def answer(call):
        if call.output_limit > 1500:
            raise Refusal(400, "invalid_request_error", complaint)

    provider.answer = answer
    run = evaluate_locally(provider, [report(30)])
    assert run.complete
    assert "context_cut" not in run.signature
