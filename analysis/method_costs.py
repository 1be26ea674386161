"""What each method would cost on the paper's workload, and what `judge.penalties` adds to a provider's time.

python analysis/method_costs.py DATA [--judge SPEC]

The costs are dry runs. The timing uses the loopback provider in a process of its own, and nothing else is called.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from openai import AsyncOpenAI
from wmt25_appendix import SYSTEMS, folders

import judge
import loopback

METHODS = ("fsp", "wmt25", "segment", "esa", "lqa")
CANDIDATES = 8
ROUNDS = 40
LATENCY_SECONDS = 0.2
_SOURCE = "Pump {} moves water from the lower basin at night."
_CANDIDATE = "Pumpe {} fördert nachts {} Liter Wasser aus dem unteren Becken."


def print_costs(data: Path, model: str, cache: Path) -> None:
    systems, testset = folders(data)
    documents = judge.read(systems, testset=testset, systems=SYSTEMS)
    for method in METHODS:
        run = judge.evaluate(documents, model, method=method, dry_run=True, cache=cache)
        print(method, run.accounts[model].estimate)


def median_milliseconds(step: Callable[[int], object]) -> float:
    """Of the rounds after the first."""
    step(0)
    seconds = []
    for number in range(1, ROUNDS + 1):
        start = time.perf_counter()
        step(number)
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def print_overhead(model: str, cache: Path) -> None:
    def with_penalties(number: int) -> None:
        candidates = [_CANDIDATE.format(number, litres) for litres in range(CANDIDATES)]
        judge.penalties(_SOURCE.format(number), candidates, model, source_lang="en", target_lang="de", cache=cache)

    async def bare_calls(client: AsyncOpenAI, number: int) -> None:
        texts = [_CANDIDATE.format(number, litres) for litres in range(CANDIDATES)]
        create = client.chat.completions.create
        await asyncio.gather(*(create(model="gpt-5.4", messages=[{"role": "user", "content": each}]) for each in texts))

    with loopback.in_process() as provider, asyncio.Runner() as runner:
        os.environ.update(loopback.environment(provider.url))
        provider.reset(latency=LATENCY_SECONDS)
        client = AsyncOpenAI()
        bare = median_milliseconds(lambda number: runner.run(bare_calls(client, number)))
        runner.run(client.close())
        ours = median_milliseconds(with_penalties)
    print(f"{CANDIDATES} candidates: {ours:.0f} ms, {ours / bare:.2f} times the {bare:.0f} ms of as many bare calls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", help="without it, only the timing")
    parser.add_argument("--judge", default="openai:gpt-5.4")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        print_overhead("openai:gpt-5.4", Path(cache, "timing"))
        if arguments.data:
            print_costs(arguments.data, arguments.judge, Path(cache, "empty"))


if __name__ == "__main__":
    main()
