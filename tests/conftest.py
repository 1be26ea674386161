import gc
import os
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import loopback
from judge import escaping
from judge.cli import app, main
from judge.garbage import collect_garbage_rarely
from judge.windows.alignment import align

ROOT = Path(__file__).parents[1]
# The tests make thousands of small files and databases, and a disk would make them wait.
MEMORY = Path("/dev/shm")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    collect_garbage_rarely()
    if "TMPDIR" not in os.environ and is_roomy(MEMORY):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))


def is_roomy(folder):
    """Whether it takes all the tests' files, programs included. A container's often does not."""
    if not os.access(folder, os.W_OK):
        return False
    return shutil.disk_usage(folder).free > 2**30 and not os.statvfs(folder).f_flag & os.ST_NOEXEC


def pytest_collection_finish():
    """The modules and the tests last to the end, so no collection need look at them."""
    gc.freeze()


def needs(found, what):
    """Skips on a user's machine. In CI nothing may be missing."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("JUDGE_DATA") or ROOT.parent / "shared/data").resolve()
    return needs(folder.is_dir() and folder, "the public data in $JUDGE_DATA (see docs/development.md)")


@pytest.fixture(scope="session")
def program():
    return lambda name: needs(shutil.which(name), f"{name} on the PATH")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's keys, endpoints, cache or judge.toml."""
    monkeypatch.chdir(tmp_path)
    # Only a loss of power could show a difference.
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr("judge.outputs.user_cache_path", lambda name: tmp_path.parent / name)
    for name in list(os.environ):
        if name.startswith(
            ("OPENAI_", "ANTHROPIC_", "GEMINI_", "OPENROUTER_", "AZURE_", "OLLAMA_", "VLLM_", "JUDGE_CACHE")
        ):
            monkeypatch.delenv(name)


# Most tests of a provider judge the same few documents, and several times.
aligned_once = cache(align)


@pytest.fixture
def provider(monkeypatch):
    """It answers within milliseconds, so the engine's pauses shrink to match."""
    monkeypatch.setattr("judge.engine.pacing._FIRST_OPENING_GAP", 0.001)
    monkeypatch.setattr("judge.engine.batches.FIRST_POLL_SECONDS", 0.005)
    monkeypatch.setattr("judge.engine.engine.POLL_SECONDS", 0.005)
    monkeypatch.setattr("judge.windows.plan.align", aligned_once)
    with loopback.in_thread() as state:
        for name, value in loopback.environment(state.url).items():
            monkeypatch.setenv(name, value)
        yield state


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr("judge.engine.retries.FIRST_BACKOFF_SECONDS", 0.001)


def save_unrendered(figure, folder, name, notes=()):
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in ("png", "pdf"):
        (folder / f"{escaping.file_name(name)}.{suffix}").write_text(name, encoding="utf-8")
    return b""


@pytest.fixture(autouse=True)
def no_plots(request, monkeypatch):
    """Rendering is most of a small report's time, so only a test with the mark `plots` gets more than the files."""
    if not request.node.get_closest_marker("plots"):
        monkeypatch.setattr("judge.tables.figures.save", save_unrendered)


@pytest.fixture
def no_figures(monkeypatch):
    """For tests of what becomes of files and decisions: the figures of a report's scores are not even made."""
    monkeypatch.setattr("judge.report.contents.ranking_plot", lambda results: None)
    monkeypatch.setattr("judge.report.contents.ErrorPlots.of", lambda plots, judge: [None])


@dataclass
class Result:
    status: int
    out: str
    err: str


# Parsing takes longer than most commands do here, and many tests give the same command line.
PARSER = SimpleNamespace(parse_args=cache(app.parse_args))


@pytest.fixture
def cli(capsys, monkeypatch):
    monkeypatch.setattr("judge.cli.app", PARSER)

    def run(*arguments):
        status = main(tuple(map(str, arguments)))
        return Result(status, *capsys.readouterr())

    return run
