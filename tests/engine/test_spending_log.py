"""A folder's total has every billed call, however its commands ended."""

import os
import signal
import time
from pathlib import Path

import pytest

import judge
from loopback.state import Trickle
from tests.engine.processes import start, wait_until
from tests.samples import read_reports, report, report_files, write


def run_into_the_folder(documents, model="gpt-4o"):
    return judge.evaluate(documents, model, out="run", report=False)


def hang_after_ten_calls(provider):
    """Half of them are invalid. Returns the bill of each call that hangs."""
    hanging = []

    def answer(call):
        if provider.figures["answered"] < 10:
            return None if call.tries else "{}"
        hanging.append(provider.bill)
        return Trickle()

    provider.answer = answer
    return hanging


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_the_next_total_has_every_call_that_was_answered(provider, how):
    bills = hang_after_ten_calls(provider)
    with start(*report_files(4, 30), "--out", "run") as process:
        # With every slot hanging, all the answers have been taken.
        wait_until(lambda: len(bills) == 4, process)
        os.kill(process.pid, how)
    assert Path("run/run.json").exists() == (how == signal.SIGTERM)
    for _ in range(2):
        run_into_the_folder(read_reports(), "rules")
        run = judge.Run.open("run")
        assert run.total_cost - run.earlier_spending["gpt-4o"].unconfirmed == pytest.approx(bills[0])


def test_a_repeated_sigterm_does_not_disturb_the_saving(provider):
    bills = hang_after_ten_calls(provider)
    with start(*report_files(4, 30), "--out", "run") as process:
        wait_until(lambda: len(bills) == 4, process)
        while process.is_alive():
            process.terminate()
            time.sleep(0.01)
    assert Path("run/run.json").exists()


def test_two_commands_at_once_are_each_counted_once(provider):
    arguments, provider.latency = [*report_files(4, 30), "--out", "run"], 0.1
    with start(*arguments) as one, start(*arguments) as two:
        pass
    assert one.exitcode == two.exitcode == 0
    assert judge.Run.open("run").total_cost == pytest.approx(provider.bill)


def test_a_command_that_ends_leaves_no_log(provider):
    run_into_the_folder([report()])
    assert not list(Path("run").glob(".spending*"))


def test_a_log_adds_its_whole_lines_to_the_total_before_it(provider):
    run_into_the_folder([report()])
    write("run/.spending/killed.jsonl", '{"gpt-4o":{"calls":1,"cost":2}}\n{"gpt-4o":{"ca')
    for doc in (1, 2):
        assert run_into_the_folder([report(doc=doc)]).total_cost == pytest.approx(provider.bill + 2)
