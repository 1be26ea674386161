"""Measure speed, rate limits, caching and recovery on real Track 2 documents, beside two baselines.

python analysis/throughput.py DATA [PART]...      # DATA holds wmt25/track2; with no PART, all of them run

The provider is the loopback one, in a process of its own. Nothing here reaches a real provider.
"""

import asyncio
import logging
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import limit_use
import openai
from wmt25_appendix import SYSTEMS, folders

import judge
import loopback

# The bare loop needs the very prompts that judge sends, ready-made. Nothing else here uses these four.
from judge.methods.prompter import Prompter
from judge.methods.window_prompts import DocumentPrompts
from judge.settings import Settings
from judge.windows.plan import plan

MODEL = "gpt-5.4"
SECOND_MODEL = "claude-sonnet-4-6"


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *map(str, command)], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - start


def fastest(*command: object) -> float:
    """Of five runs, so that every cache is warm."""
    return min(timed(*command) for _ in range(5))


async def bare_loop(prompts: Sequence[tuple[str, str]], concurrency: int) -> None:
    """The baseline: the SDK as it comes, a semaphore, and prompts that are ready. At concurrency 1 it is sequential."""
    schema = Prompter("fsp", Settings()).method.schema
    slots, form = asyncio.Semaphore(concurrency), {"name": "mqm", "strict": True, "schema": schema}
    options: dict[str, Any] = {
        "model": MODEL,
        "temperature": 0,
        "response_format": {"type": "json_schema", "json_schema": form},
    }
    async with openai.AsyncOpenAI(max_retries=0) as client:

        async def call(prefix: str, suffix: str) -> None:
            async with slots:
                await client.chat.completions.create(messages=[{"role": "user", "content": prefix + suffix}], **options)

        await asyncio.gather(*(call(*prompt) for prompt in prompts))


def complete_sources(run: judge.Run) -> set[tuple[str, str]]:
    """The direction and name of each source document that every judge finished for every system and mode."""
    sources = {(each.direction, each.doc) for each in run.documents}
    return sources - {(each.document.direction, each.document.doc) for each in run.assessments if not each.complete}


class Bench:
    def __init__(self, data: Path, provider: loopback.Remote, scratch: Path) -> None:
        self.provider, self.scratch = provider, scratch
        self.systems, self.testset = folders(data)
        self.documents = judge.read(self.systems, testset=self.testset, systems=SYSTEMS)
        self.some = [each for each in self.documents if each.system == "Erlendur"]

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def command(self, *more: object, systems: Sequence[str] = SYSTEMS) -> list[object]:
        chosen = [word for system in systems for word in ("--system", system)]
        return ["-m", "judge", "run", self.systems, "--testset", self.testset, *chosen, "--judge", MODEL, *more]

    def prompts(self, documents: Sequence[judge.Document]) -> list[tuple[str, str]]:
        settings = Settings()
        prompter, found = Prompter("fsp", settings), []
        for planned in (plan(document, settings) for document in documents):
            prompts = DocumentPrompts(prompter, planned)
            found += [prompts.request(window, settings.context, 0).prompt for window in planned.windows]
        return [(prompt.prefix.text, prompt.suffix) for prompt in found]

    def rate(self) -> float:
        """Replies a second, as the provider saw them."""
        figures = self.provider.figures()
        return figures["answered"] / figures["seconds"]

    def evaluate(self, documents: Sequence[judge.Document], model: str = MODEL) -> judge.Run:
        return judge.evaluate(documents, model, cache=self.fresh(), concurrency=64)

    def latency(self) -> None:
        self.provider.reset(latency=1)
        asyncio.run(bare_loop(self.prompts(self.some[:1])[:5], 1))
        sequential = self.rate()
        self.provider.reset(latency=1)
        self.evaluate(self.some[:111])
        rate, figures = self.rate(), self.provider.figures()
        print(f"1 s latency: {rate:.1f} calls/s, {rate / 64:.0%} of 64, {rate / sequential:.0f} times sequential")
        print(f"  prompt tokens from the prefix cache: {figures['cached_tokens'] / figures['prompt_tokens']:.1%}")

    def workload(self) -> None:
        cache, out = self.fresh(), self.fresh()
        dry = timed(*self.command("--dry-run", "--cache", cache))
        self.provider.reset()
        first = timed(*self.command("--cache", cache, "--out", out, "--concurrency", 64))
        rate, figures, scores = self.rate(), self.provider.figures(), (out / "scores.csv").read_text()
        self.provider.reset()
        again = timed(*self.command("--cache", cache, "--out", out))
        calls, same = self.provider.figures()["calls"], scores == (out / "scores.csv").read_text()
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        prompts, start = self.prompts(self.documents), time.perf_counter()
        asyncio.run(bare_loop(prompts, 64))
        bare = time.perf_counter() - start
        print(f"Bare SDK loop: {len(prompts):,} windows in {bare:.0f} s, {self.rate():.0f} calls/s")
        print(
            f"No latency: {figures['calls']:,} calls at {rate:.0f}/s, {rate / self.rate():.0%} of the bare loop's rate"
        )
        print(f"  the whole command: {first:.0f} s, {first / bare:.2f} of its time; largest process {memory:.0f} MB")
        print(f"  prompt tokens from the prefix cache: {figures['cached_tokens'] / figures['prompt_tokens']:.1%}")
        print(f"--dry-run: {dry:.0f} s, {dry / bare:.2f} of the bare loop's time")
        print(f"Again, all cached: {again:.0f} s, {again / bare:.2f} of it; {calls} calls, same scores: {same}")

    def limits(self) -> None:
        limit_use.report(self.some[:111])

    def cap(self) -> None:
        cases: tuple[tuple[tuple[str, ...], float, dict[str, Any]], ...] = (
            ((MODEL,), 20, {}),
            ((MODEL, SECOND_MODEL), 20, {}),
            ((MODEL, SECOND_MODEL), 20, {"flex": True}),
            ((MODEL, SECOND_MODEL), 20, {"batch": True}),
        )
        for judges, cap, way in cases:
            self.provider.reset(latency=0.05)
            run = judge.evaluate(self.documents, judges, cache=self.fresh(), concurrency=64, max_cost=cap, **way)
            figures, whole = self.provider.figures(), complete_sources(run)
            self.provider.reset()
            documents = [each for each in self.documents if (each.direction, each.doc) in whole]
            useful = sum(
                account.calls for account in judge.evaluate(documents, judges, cache=self.fresh()).accounts.values()
            )
            print(
                f"--max-cost {cap} on {' and '.join(judges)}{''.join(f', --{flag}' for flag in way)}: "
                f"{figures['bill'] / cap:.0%} of the cap billed; {useful / figures['calls']:.0%} of "
                f"{figures['calls']:,} calls are in the {len(whole)} complete source documents; "
                f"{figures['cached_tokens'] / figures['prompt_tokens']:.1%} of prompt tokens from the prefix cache"
            )

    def scaling(self) -> None:
        # A usual document is the median one. There are 55 in this direction, so the longest case repeats some.
        english = [each for each in self.documents if (each.direction, each.mode) == ("enzh", "proper")]
        english.insert(0, sorted(english, key=lambda each: len(each.source))[len(english) // 2])
        # Loads the dictionaries and prices, which only the first case would pay for.
        judge.evaluate(english[-1:], MODEL, dry_run=True, cache=self.fresh())
        for count in (1, 10, 100):
            source, translation = (
                "\n\n".join(getattr(d, side) for d in english[:count]) for side in ("source", "translation")
            )
            document, start = replace(english[0], source=source, translation=translation), time.perf_counter()
            estimate = judge.evaluate([document], MODEL, dry_run=True, cache=self.fresh()).accounts[MODEL].estimate
            assert estimate is not None
            seconds = time.perf_counter() - start
            tracemalloc.start()
            judge.evaluate([replace(document, source=source + " ")], MODEL, dry_run=True, cache=self.fresh())
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            print(f"{len(source):,} characters: {seconds:.2f} s, {peak:.0f} MB, {estimate.prompt_tokens:,} tokens")

    def xliff(self) -> None:
        chance, times = random.Random(0), []
        words = [
            "".join(chance.choices("bdfgklmnprst", k=3) + chance.choices("aeiou", k=2) + chance.choices("lmnr", k=3))
            for _ in range(200_000)
        ]
        for count in (10_000, 100_000):
            folder, terms = self.fresh(), list(zip(words[:count], words[-count:], strict=True))
            units = (
                f'<trans-unit id="{n}"><source>Open the {one} and wait for {n} seconds before you go on.</source>'
                f"<target>Öffnen Sie das {other} und warten Sie {n + (n % 50 == 0)} Sekunden, bevor Sie "
                "fortfahren.</target></trans-unit>"
                for n, (one, other) in enumerate(terms)
            )
            head = '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
            (folder / "big.xlf").write_text(f"{head}{''.join(units)}</body></file></xliff>", encoding="utf-8")
            (folder / "terms.csv").write_text("en,de\n" + "\n".join(map(",".join, terms)), encoding="utf-8")
            times.append(
                timed(
                    "-m",
                    "judge",
                    "run",
                    folder / "big.xlf",
                    "--glossary",
                    folder / "terms.csv",
                    "--out",
                    folder / "run",
                )
            )
        print(f"10,000 segments and terms {times[0]:.0f} s, 100,000 {times[1]:.0f} s: {times[1] / times[0]:.1f}×")

    def start(self) -> None:
        ours, theirs = fastest("-m", "judge", "--help"), fastest("-c", "import openai, anthropic, pandas")
        print(f"--help: {ours:.2f} s, {ours / theirs:.2f} of importing openai, anthropic and pandas")

    def example(self) -> None:
        examples = Path(__file__).parents[1] / "examples"
        files = (examples / "manual.de.md", "--source", examples / "manual.en.md", "--glossary", examples / "terms.csv")
        command = ("-m", "judge", "run", *files, "--out", self.fresh())
        imports = fastest("-c", "import pandas, matplotlib.pyplot")
        for name, seconds in (("", fastest(*command)), (" with --no-report", fastest(*command, "--no-report"))):
            print(f"The README's example{name}: {seconds:.2f} s, {seconds / imports:.1f}× importing pandas and pyplot")

    def recovery(self) -> None:
        files, concurrency, chance = sorted(self.systems.glob("Erlendur/*.201[56].*")), 16, random.Random(0)

        def launch(cache: Path, out: Path) -> subprocess.Popen[bytes]:
            command = ["-m", "judge", "run", *files, "--testset", self.testset, "--judge", MODEL, "--cache", cache]
            command += ["--out", out, "--concurrency", concurrency]
            return subprocess.Popen(
                [sys.executable, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

        def finish(*caches: Path) -> set[str]:
            outs = [self.fresh() for _ in caches]
            statuses = [process.wait() for process in list(map(launch, caches, outs))]
            assert not any(statuses)
            return {(out / "scores.csv").read_text() for out in outs}

        self.provider.reset()
        expected, needed = finish(self.fresh()), self.provider.figures()["calls"]
        self.provider.reset(latency=0.1)
        cache = self.fresh()
        for _ in range(20):
            calls = self.provider.figures()["calls"] + chance.randint(1, int(needed) // 22)
            with launch(cache, self.fresh()) as process:
                while process.poll() is None and self.provider.figures()["calls"] < calls:
                    time.sleep(chance.uniform(0.005, 0.03))
                process.kill()
        same, extra = finish(cache) == expected, self.provider.figures()["calls"] - needed
        print(f"20 kills: same scores: {same}; {extra} of {needed} calls repeated, {20 * concurrency} allowed")
        self.provider.reset(latency=0.1)
        cache = self.fresh()
        same, extra = finish(cache, cache) == expected, self.provider.figures()["calls"] - needed
        print(f"Two processes on one cache: same scores: {same}; {extra} calls repeated")


PARTS = ("start", "example", "latency", "workload", "limits", "cap", "scaling", "xliff", "recovery")


def main(data: Path, parts: Sequence[str]) -> None:
    logging.getLogger("judge").setLevel(logging.ERROR)
    with loopback.in_process() as provider, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(loopback.environment(provider.url))
        bench = Bench(data, provider, Path(scratch))
        for part in parts or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    valid = len(sys.argv) > 1 and Path(sys.argv[1]).is_dir() and set(sys.argv[2:]) <= set(PARTS)
    main(Path(sys.argv[1]), sys.argv[2:]) if valid else sys.exit(f"{__doc__}\nThe parts: {', '.join(PARTS)}.")
