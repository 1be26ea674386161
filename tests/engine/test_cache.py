import os
import signal
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import judge
import loopback
from judge.engine.cache import Cache
from tests.engine.processes import start, wait_until
from tests.samples import read_reports, report, report_files, write

NOBODY = 65534


def test_nothing_is_asked_twice_and_offline_needs_no_key(provider, monkeypatch):
    documents = [report(), replace(report(), system="twin")]
    first = judge.evaluate(documents, ["gpt-4o", "openai:gpt-4o"])
    assert len(provider.calls) == 3
    monkeypatch.delenv("OPENAI_API_KEY")
    assert judge.evaluate(documents, ["gpt-4o", "openai:gpt-4o"], offline=True).scores.equals(first.scores)
    assert not judge.evaluate([report(doc=1)], "gpt-4o", offline=True).complete
    assert len(provider.calls) == 3


def test_the_cache_holds_no_key_and_no_prompt(provider):
    judge.evaluate([report()], "gpt-4o")
    content = b"".join(path.read_bytes() for path in Path("cache").glob("*.sqlite*"))
    assert b"quality_score" in content and loopback.KEY.encode() not in content and b"lower basin" not in content


def test_another_model_parameter_or_sample_is_another_entry(provider):
    judge.evaluate([report(3)], ["gpt-4o", "gpt-4o-mini"])
    judge.evaluate([report(3)], "gpt-4o", repeats=2)
    judge.evaluate([report(3)], "gpt-4o", repeats=3)
    assert len(provider.calls) == 2 + 2 + 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_only_what_is_missing_is_asked(provider, how):
    arguments, provider.latency = report_files(4, 30), 0.05
    with start(*arguments, "--out", "run") as process:
        wait_until(lambda: provider.figures["answered"] >= 12, process)
        os.kill(process.pid, how)
    assert process.exitcode == (-9 if how == signal.SIGKILL else 130)
    provider.latency, documents = 0, read_reports()
    run = judge.evaluate(documents, "gpt-4o")
    assert 40 <= len(provider.calls) <= 44
    assert run.scores.equals(judge.evaluate(documents, "gpt-4o", cache="other").scores)


def test_two_processes_on_one_cache_share_the_work(provider):
    arguments, provider.latency = report_files(4, 30), 0.15
    with start(*arguments, "--out", "one") as one, start(*arguments, "--out", "two") as two:
        pass
    assert one.exitcode == two.exitcode == 0
    assert len(provider.calls) == 40
    assert Path("one/scores.csv").read_text() == Path("two/scores.csv").read_text()


@pytest.mark.parametrize("flag", ["--cache", "--out"])
def test_a_folder_that_cannot_be_written_stops_the_run_before_any_call(provider, cli, flag):
    result = cli("run", *report_files(1, 3), "--judge", "gpt-4o", flag, write("file", "x") / "inside")
    assert result.status == 2
    assert not provider.calls
    assert flag in result.err


def test_a_full_disk_stops_the_run_before_more_is_spent(provider, cli, monkeypatch):
    class Small(Cache):
        def __init__(self, folder, write):
            super().__init__(folder, write)
            self.change("PRAGMA max_page_count = 15")

    monkeypatch.setattr("judge.engine.engine.Cache", Small)
    result = cli("run", *report_files(10, 90), "--judge", "gpt-4o", "--concurrency", "2")
    assert result.status == 3 and "disk is full" in result.err
    with closing(sqlite3.connect("cache/replies.sqlite")) as database:
        assert 0 < len(provider.calls) - database.execute("SELECT count(*) FROM replies").fetchone()[0] <= 4


def test_caches_are_shown_merged_and_pruned(provider, cli):
    judge.evaluate([report()], "gpt-4o")
    judge.evaluate([report()], ["gpt-4o", "gpt-5"], cache="other")
    assert "added 3 entries" in cli("cache", "merge", "other").out
    assert judge.evaluate([report()], "gpt-5", offline=True).complete
    assert cli("cache", "prune").status == 2
    assert "Deleted 0" in cli("cache", "prune", "--older-than", "1").out
    assert "Deleted 3" in cli("cache", "prune", "--model", "gpt-5").out
    shown = cli("cache").out
    assert "openai:gpt-4o" in shown and "gpt-5" not in shown


def test_a_cache_from_a_newer_version_is_refused(provider):
    judge.evaluate([report(3)], "gpt-4o")
    with closing(sqlite3.connect("cache/replies.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(judge.InputError, match="newer judge"):
        judge.evaluate([report(3)], "gpt-4o")


@contextmanager
def without_roots_rights():
    if os.geteuid():
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def test_a_read_only_cache_works_offline(provider):
    with tempfile.TemporaryDirectory() as cache:
        judge.evaluate([report()], "gpt-5.4", cache=cache)
        for path in (*Path(cache).iterdir(), Path(cache)):
            path.chmod(0o555)
        with without_roots_rights():
            assert not os.access(cache, os.W_OK)
            run = judge.evaluate([report()], "gpt-5.4", cache=cache, config=os.devnull, offline=True)
    assert run.complete


@pytest.mark.parametrize("kept_bytes", [0, 5000])
def test_a_merge_names_the_cache_that_is_corrupt(provider, cli, kept_bytes):
    for cache in ("cache", "sound", "damaged"):
        judge.evaluate([report(doc=len(cache))], "gpt-5.4", cache=cache)
    whole = Path("damaged/replies.sqlite").read_bytes()
    write("damaged/replies.sqlite", whole[:kept_bytes].ljust(len(whole), b"x"))
    result = cli("cache", "merge", "sound", "damaged")
    assert result.status == 2
    assert "The cache in damaged is corrupt" in result.err
