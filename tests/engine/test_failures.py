import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise

import pytest

import judge
from judge.mqm import Failed
from loopback.state import Dropped, Refusal, Stopped
from tests.samples import CLEAN, read_rows, report, report_files, verdicts

FAULTS = {
    "refusal": Stopped("refusal", '{"errors": []}'),
    "filter": Stopped("filter", '{"errors": []}'),
    "cut off": Stopped("length", '{"errors": []}'),
    "prose": "The translation is fine.",
    "empty": "",
    "empty object": "{}",
    "cannot": '{"error": "cannot"}',
    "dropped": Dropped(),
    "429": Refusal(429, "rate_limit_exceeded", "Slow down.", {"retry-after-ms": "1"}),
    "500": Refusal(500, "server_error", "Oops."),
    "529": Refusal(529, "overloaded_error", "Overloaded."),
}


def fail(fault, when):
    def answer(call):
        if when(call):
            if isinstance(fault, Exception):
                raise fault
            return fault

    return answer


@pytest.mark.parametrize("model", ["gpt-4o", "claude-sonnet-4-5"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_window_without_an_answer_is_never_clean_and_a_later_run_mends_it(provider, no_backoff, model, fault):
    documents = [report(6, doc) for doc in range(2)]
    undisturbed = judge.evaluate(documents, model, cache="other").scores
    provider.answer = fail(FAULTS[fault], lambda call: "Pumpe 103" in call.tag("target_segment"))
    run = judge.evaluate(documents, model)
    assert [isinstance(verdict, Failed) for verdict in verdicts(run)] == [False, True, False, False]
    assert run.scores["mqm"].isna().tolist() == [True, False]
    provider.answer, provider.calls = lambda call: None, []
    assert judge.evaluate(documents, model).scores.equals(undisturbed)
    assert len(provider.calls) == 1


def test_the_exit_status_is_3_while_a_window_is_left_even_under_a_gate(provider, cli):
    arguments = ["run", *report_files(1, 6), "--judge", "gpt-4o", "--out", "run", "--fail-above", "1000"]
    arguments.append("--no-report")
    provider.answer = lambda call: "Sorry." if "Pumpe 103" in call.tag("target_segment") else CLEAN
    result = cli(*arguments)
    assert result.status == 3 and "incomplete" in result.out and "pass" not in result.out
    assert [(row["status"], row["reply"]) for row in read_rows("run/windows.jsonl")][1] == ("failed", "Sorry.")
    provider.answer = lambda call: CLEAN
    assert cli(*arguments).status == 0


def test_a_passing_fault_is_asked_again(provider, no_backoff):
    provider.answer = lambda call: fail(
        list(FAULTS.values())[int(call.tag("target_segment").split()[1]) % 11], lambda call: call.tries < 2
    )(call)
    assert judge.evaluate([report(11)], "gpt-4o", window=1).complete


def test_retry_after_is_honoured(provider, no_backoff):
    provider.answer = fail(
        Refusal(429, "rate_limit_exceeded", "Wait.", {"retry-after": "0.3"}), lambda call: not call.tries
    )
    assert judge.evaluate([report(3)], "gpt-4o").complete
    assert provider.calls[1].at - provider.calls[0].at >= 0.3


def test_a_reply_that_ran_out_of_room_gets_more(provider):
    provider.answer = lambda call: Stopped("length") if call.tries < 2 else CLEAN
    assert judge.evaluate([report(3)], "gpt-5").complete
    assert all(
        one.body["max_completion_tokens"] * 2 == other.body["max_completion_tokens"]
        for one, other in pairwise(provider.calls)
    )


@pytest.mark.parametrize(
    ("model", "refusal", "message"),
    [
        ("gpt-unknown", None, "does not exist"),
        ("gpt-5", Refusal(429, "insufficient_quota", "You exceeded your current quota."), "Add credit"),
        ("claude-x", Refusal(400, "invalid_request_error", "Your credit balance is too low."), "Add credit"),
        ("claude-x", Refusal(401, "authentication_error", "invalid x-api-key"), "Check the key"),
    ],
)
def test_a_hopeless_judge_stops_at_once_with_one_line_and_the_other_goes_on(provider, caplog, model, refusal, message):
    provider.answer = fail(refusal, lambda call: call.body["model"] == model)
    run = judge.evaluate([report(9, doc) for doc in range(5)], [model, "gpt-4o"], concurrency=4)
    assert sum(call.body["model"] == model for call in provider.calls) <= 4
    assert caplog.text.count(message) == 1
    assert run.scores.groupby("judge")["judged"].sum().to_dict() == {model: 0, "gpt-4o": 15}


def test_an_endpoint_that_is_down_stops_the_judge(no_backoff):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = judge.evaluate(
            [report(9, doc) for doc in range(12)], "openai:x", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert "cannot connect" in run.judges["openai:x"]["stopped"]


def test_a_model_that_never_keeps_the_schema_is_not_paid_for_every_window(provider, monkeypatch):
    provider.answer = lambda call: "Hello!"
    monkeypatch.setattr("judge.engine.work._MOST_FAILURES_IN_A_ROW", 10)
    run = judge.evaluate([report(30, doc) for doc in range(5)], "gpt-4o", concurrency=4)
    assert "in a row failed" in run.judges["gpt-4o"]["stopped"]
    assert len(provider.calls) < 100


@pytest.mark.parametrize("model", ["gpt-4o", "claude-sonnet-4-5"])
def test_a_context_length_error_shrinks_the_context_and_is_remembered(provider, model):
    provider.context = 2000
    run = judge.evaluate([report(90)], model)
    assert run.complete and all(each.context for each in run.assessments[0].judgements)
    # Two calls at most for each of the four lengths that do not fit, and not one for each of the 30 windows.
    assert sum(call.tokens > 2000 for call in provider.calls) <= 8
    assert judge.evaluate([report(90)], model, offline=True).scores.equals(run.scores)


def test_a_window_that_never_fits_fails(provider):
    provider.context = 100
    assert all("too long even" in verdict.reason for verdict in verdicts(judge.evaluate([report(9)], "gpt-4o")))


@pytest.mark.parametrize(
    "response",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{",
        b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>",
        b'HTTP/1.1 200 OK\r\nContent-Length: 15\r\n\r\n{"choices": []}',
        b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 6\r\n\r\n<html>",
        b"not HTTP at all\r\n\r\n",
    ],
)
@pytest.mark.parametrize("model", ["openai:x", "anthropic:x"])
def test_a_broken_http_answer_fails_the_window(no_backoff, model, response):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(response)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        run = judge.evaluate([report(3)], model, base_url=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert isinstance(verdicts(run)[0], Failed)
