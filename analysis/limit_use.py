"""How much of a provider's limit `judge` uses without being told it: the `limits` part of throughput.py.

Each case has a loopback server and a process of its own. The share used is what the server counted, from the end of
the first burst to the last call, over what the limit allows in that time.
"""

import logging
import multiprocessing
import os
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, cycle, repeat
from typing import Literal

import judge
import loopback

_MODELS = {"openai": "openai:gpt-5.4", "azure": "azure:gpt-5.4", "anthropic": "anthropic:claude-sonnet-4-6"}
_FIGURES = {"rpm": "answered", "tpm": "counted_tokens", "output_tpm": "output_tokens"}
_LATENCY = 0.3
_CONCURRENCY = 64
_POLL_SECONDS = 0.1
_BURST_SECONDS = 2
"""What passes this soon after the first call was saved up before it, and is not counted as use."""
_SLOW_MINUTES = 2.5
"""The work of a slow case, in minutes of its limit, besides the first burst."""
_OUTPUT_LIMIT = 2048
_SHARES_OF_A_DOCUMENT = (0.15, 0.3, 0.1, 0.2)
"""A whole document would take five minutes at a low limit. Its starts give prompts of several sizes."""


@dataclass(frozen=True, slots=True)
class Case:
    """`bucket_seconds` is how much of the minute's limit the server lets through at once."""

    provider: str
    unit: Literal["rpm", "tpm", "output_tpm"]
    limit: int
    headers: bool
    bucket_seconds: int = 1

    def __str__(self) -> str:
        headers = "with" if self.headers else "without"
        return f"{self.provider}, {self.limit:,} {self.unit}, bucket of {self.bucket_seconds} s, {headers} headers"


@dataclass(frozen=True, slots=True)
class Reading:
    at: float
    counted: float


_FAST_CASES = (
    Case("openai", "rpm", 3000, headers=True),
    Case("openai", "rpm", 3000, headers=False),
    Case("openai", "tpm", 30_000_000, headers=True),
)
_SLOW_CASES = (
    *(Case(provider, "tpm", 30_000, headers) for provider in _MODELS for headers in (True, False)),
    *(Case(provider, "tpm", 30_000, headers=False, bucket_seconds=60) for provider in _MODELS),
    Case("anthropic", "tpm", 30_000, headers=True, bucket_seconds=60),
    Case("anthropic", "output_tpm", 8000, headers=True),
    Case("anthropic", "output_tpm", 8000, headers=False),
)


def report(documents: Sequence[judge.Document]) -> None:
    """The slow cases are mostly asleep, so they run side by side. The fast ones run in turn, beside them."""
    context = multiprocessing.get_context("spawn")
    with (
        ProcessPoolExecutor(len(_SLOW_CASES), context) as side_by_side,
        ProcessPoolExecutor(1, context) as in_turn,
    ):
        slow = side_by_side.map(_measure, _SLOW_CASES, [_few_minutes_of(documents, case) for case in _SLOW_CASES])
        fast = in_turn.map(_measure, _FAST_CASES, repeat(documents))
        for line in chain(fast, slow):
            print(line, flush=True)


def _few_minutes_of(documents: Sequence[judge.Document], case: Case) -> list[judge.Document]:
    allowance = case.limit * (_SLOW_MINUTES + case.bucket_seconds / 60)
    # Cache reads are free there, so whole documents are quick enough.
    shares = repeat(1.0) if case.provider == "anthropic" else cycle(_SHARES_OF_A_DOCUMENT)
    chosen: list[judge.Document] = []
    of_one_mode = (document for document in documents if document.mode == documents[0].mode)
    for document, share in zip(of_one_mode, shares, strict=False):
        source, translation = (text[: round(len(text) * share)] for text in (document.source, document.translation))
        start = replace(document, source=source, translation=translation)
        allowance -= _estimated_count(start, case)
        if allowance < 0 and chosen:
            break
        chosen.append(start)
    return chosen


def _estimated_count(document: judge.Document, case: Case) -> int:
    with tempfile.TemporaryDirectory() as cache:
        (account,) = judge.evaluate([document], _MODELS[case.provider], dry_run=True, cache=cache).accounts.values()
    estimate = account.estimate
    assert estimate is not None
    if case.unit == "output_tpm":
        return estimate.completion_tokens
    if case.provider == "anthropic":
        return estimate.prompt_tokens - estimate.cached_tokens
    for_output = estimate.calls * _OUTPUT_LIMIT
    return estimate.prompt_tokens + for_output if case.provider == "azure" else max(estimate.prompt_tokens, for_output)


def _measure(case: Case, documents: Sequence[judge.Document]) -> str:
    logging.getLogger("judge").setLevel(logging.ERROR)
    with loopback.in_process() as server, tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(1) as thread:
        os.environ.update(loopback.environment(server.url))
        server.reset(
            dialect="azure" if case.provider == "azure" else "openai",
            latency=_LATENCY,
            limit_headers=case.headers,
            burst_seconds=case.bucket_seconds,
            **{str(case.unit): case.limit},
        )
        run = thread.submit(judge.evaluate, documents, _MODELS[case.provider], cache=cache, concurrency=_CONCURRENCY)
        readings: list[Reading] = []
        while not run.done():
            time.sleep(_POLL_SECONDS)
            counted = server.figures().get(_FIGURES[case.unit], 0)
            if counted > (readings[-1].counted if readings else 0):
                readings.append(Reading(time.monotonic(), counted))
        figures = server.figures()
    start = [reading for reading in readings if reading.at <= readings[0].at + _BURST_SECONDS][-1]
    seconds = readings[-1].at - start.at
    used = (readings[-1].counted - start.counted) / (case.limit * seconds / 60)
    return (
        f"{case}: {used:.0%} used over {seconds:.0f} s, {figures['rate_limited']} of {figures['calls']} calls "
        f"answered 429, {run.result().unjudged} windows lost"
    )
