"""Simulate audits on WMT23 English to German, and see how often their intervals hold and how much the judge helps.

python analysis/audit_coverage.py DATA [SEEDS]      # DATA holds wmt23/, in mt-metrics-eval's layout

The judges are GEMBA-MQM's recorded scores (GPT-4, under its own prompt) and a random judge. No model is called.
"""

import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import judge

SEEDS = 500
SIZES = (100, 50, 30, 10)
JudgeFunction = Callable[[judge.Document, judge.Window], list[judge.MqmError]]


@dataclass(frozen=True)
class Outcome:
    """Over all systems and seeds. `error_ratio` is the squared error over that of the same ratings' plain mean."""

    coverage: float
    error_ratio: float
    mean_error: float
    half_width: float


def translations(folder: Path) -> list[judge.Document]:
    return [each for each in judge.read(folder) if "ref" not in each.system]


def recorded_gemba(folder: Path) -> JudgeFunction:
    """Its penalty for a segment, as so many minor errors."""
    penalties: dict[str, list[int]] = {}
    for line in (folder / "metric-scores/en-de/GEMBA-MQM-src.seg.score").read_text().splitlines():
        system, score = line.split()
        penalties.setdefault(system, []).append(round(-float(score)))

    def gemba(document: judge.Document, window: judge.Window) -> list[judge.MqmError]:
        line = int(document.segments[window.index].id)
        return _minor_errors(penalties[document.system][line - 1])

    return gemba


def random_judge(document: judge.Document, window: judge.Window) -> list[judge.MqmError]:
    return _minor_errors(random.Random(f"{document.id} {window.index}").randint(1, 6))


def _minor_errors(count: int) -> list[judge.MqmError]:
    return [judge.MqmError(span="", severity="minor", explanation=str(number)) for number in range(count)]


def human_scores(folder: Path) -> dict[str, float]:
    """Each system's mean over its rated segments, straight from the file."""
    scores = pd.read_csv(folder / "human-scores/en-de.mqm.seg.score", sep=r"\s+", names=["system", "score"])
    return {str(system): -mean for system, mean in scores.groupby("system")["score"].mean().items()}


def simulate(run: judge.Run, folder: Path, windows: int, seeds: Sequence[int]) -> Outcome:
    rows = pd.concat([judge.audit(run, windows=windows, seed=seed, human=folder) for seed in seeds])
    truth = rows["system"].map(human_scores(folder))
    errors, plain_errors = rows["estimate"] - truth, rows["plain_estimate"] - truth
    return Outcome(
        coverage=((rows["low"] <= truth) & (truth <= rows["high"])).mean(),
        error_ratio=(errors**2).mean() / (plain_errors**2).mean(),
        mean_error=errors.mean(),
        half_width=(rows["high"] - rows["low"]).mean() / 2,
    )


def main(data: Path, seeds: int) -> None:
    folder = data / "wmt23"
    documents = translations(folder)
    print("| Judge | Segments | Coverage | Squared error ÷ the plain mean's | Mean error | Half width |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, function in {"GEMBA-MQM": recorded_gemba(folder), "Random": random_judge}.items():
        run = judge.evaluate(documents, function, window=1)
        for size in SIZES:
            found = simulate(run, folder, size, range(seeds))
            figures = f"{found.error_ratio:.2f} | {found.mean_error:+.2f} | {found.half_width:.2f}"
            print(f"| {name} | {size} | {found.coverage:.1%} | {figures} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) == 3 else SEEDS)
