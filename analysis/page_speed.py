"""Measure the size of the paper's workload's page, and how soon it can be used, beside another version's page.

python analysis/page_speed.py DATA OTHER_JUDGE FOLDER

DATA holds wmt25/track2 and llm-spans. OTHER_JUDGE is the `judge` program of an earlier version. It makes the run, as it
cannot open a later version's. FOLDER keeps the run and the pages: delete a page's subfolder to have it made again. It
needs `chromium` on the PATH.

The two judges are the loopback provider's. It gives every error the same explanation, which would compress to nothing,
so each is replaced by one that a real model wrote about another error.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from wmt25_appendix import SYSTEMS, folders

import loopback

JUDGES = ("gpt-4o", "gpt-5")
OPENINGS = 7
_OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


@dataclass(frozen=True)
class Opening:
    """Seconds from the start of loading until each has been drawn."""

    overview: float
    document: float


def real_explanations(data: Path) -> list[str]:
    explanations: set[str | None] = set()
    for path in (data / "llm-spans/annotations/model").rglob("annotations.jsonl"):
        for line in path.read_bytes().splitlines():
            explanations.update(each.get("reason") for each in json.loads(line)["annotations"])
    # In order, like ones would stand together and compress too well.
    shuffled = sorted(filter(None, explanations))
    random.Random(0).shuffle(shuffled)
    return shuffled


def make_run(program: str, data: Path, run: Path) -> None:
    explanations = cycle(real_explanations(data))
    systems, testset = folders(data)
    simulated = run.with_name("simulated")
    command = [program, "run", str(systems), f"--testset={testset}", "--no-report", "--concurrency=64"]
    command += [f"--system={name}" for name in SYSTEMS]
    command += [f"--judge={name}" for name in JUDGES]
    command += [f"--cache={run.with_name('cache')}", f"--out={simulated}"]
    with loopback.in_process() as provider:
        environment = {**os.environ, **loopback.environment(provider.url)}
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    verdicts = [json.loads(line) for line in (simulated / "windows.jsonl").read_bytes().splitlines()]
    for verdict in verdicts:
        for error in verdict["errors"]:
            error["explanation"] = next(explanations)
    (simulated / "windows.jsonl").write_text("".join(json.dumps(verdict) + "\n" for verdict in verdicts))
    simulated.rename(run)


def make_page(program: Sequence[str], run: Path, out: Path) -> Path:
    page = out / "report.html"
    if not page.exists():
        # A copy, as opening a run may bring it to a later format.
        shutil.copytree(run, out, dirs_exist_ok=True)
        subprocess.run([*program, "report", out], check=True, stdout=subprocess.DEVNULL)
    return page


def open_once(browser: Browser, path: Path) -> Opening:
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(path.resolve().as_uri())
        page.wait_for_function("() => !document.getElementById('loading')")
        page.evaluate(_NEXT_FRAME)
        overview = time.perf_counter() - start
        page.evaluate("document.getElementById('to-documents').click()")
        page.wait_for_function("() => document.querySelector('.error') !== null")
        page.evaluate(_NEXT_FRAME)
        return Opening(overview, time.perf_counter() - start)


def main(data: Path, other_judge: str, folder: Path) -> None:
    run = folder / "run"
    if not run.exists():
        make_run(other_judge, data, run)
    pages = {
        "other": make_page([other_judge], run, folder / "other"),
        "this": make_page([sys.executable, "-m", "judge"], run, folder / "this"),
    }
    openings: dict[str, list[Opening]] = {name: [] for name in pages}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE_FLAGS)
        print(f"Chromium {browser.version}, the median of {OPENINGS} openings")
        # In turn, so that both meet the same load on the machine.
        for _ in range(OPENINGS):
            for name, path in pages.items():
                openings[name].append(open_once(browser, path))
    sizes = {name: path.stat().st_size for name, path in pages.items()}
    usable = {name: statistics.median(each.document for each in openings[name]) for name in pages}
    for name in pages:
        overview = statistics.median(each.overview for each in openings[name])
        print(f"{name}: {sizes[name] / 1e6:.1f} MB, overview in {overview:.2f} s, a document in {usable[name]:.2f} s")
    size_ratio, time_ratio = sizes["this"] / sizes["other"], usable["this"] / usable["other"]
    print(f"this to other: {size_ratio:.2f} of the size, {time_ratio:.2f} of the time")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
