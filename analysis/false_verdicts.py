"""How often `judge meta` says that a random judge beats the baselines, or that two equal judges differ.

python analysis/false_verdicts.py DATA [--rounds N]

The people's scores are those of WMT23 English to German. The equal judges are GEMBA-MQM's recorded scores, each with
noise of its own.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import judge

# For each round. Its judges share one throw of the random baseline.
PAIRS = 10
_CHARACTERS_PER_ERROR = 300
_MAJOR = 5
_ALPHA = 0.05


def write_scores(path: Path, systems: list[str], penalties: NDArray[np.float64]) -> Path:
    path.write_text("".join(f"{system}\t{-penalty}\n" for system, penalty in zip(systems, penalties, strict=True)))
    return path


def count_verdicts(folder: Path, rounds: int, scratch: Path) -> Counter[str]:
    recorded = [
        line.split("\t") for line in (folder / "metric-scores/en-de/GEMBA-MQM-src.seg.score").read_text().splitlines()
    ]
    systems = [system for system, _ in recorded]
    gemba = -np.array([float(score) for _, score in recorded])
    outputs = {
        name: (folder / f"system-outputs/en-de/{name}.txt").read_text(encoding="utf-8")
        for name in dict.fromkeys(systems)
    }
    lengths = np.array([len(line) for text in outputs.values() for line in text.removesuffix("\n").split("\n")])
    counts: Counter[str] = Counter()
    for seed in range(rounds):
        generator = np.random.default_rng(seed)
        judges = {}
        for pair in range(PAIRS):
            judges[f"uniform random {pair}"] = generator.random(len(systems))
            judges[f"random by length {pair}"] = _MAJOR * generator.poisson(lengths / _CHARACTERS_PER_ERROR).astype(
                float
            )
            for side in "one", "other":
                judges[f"{side} {pair}"] = gemba + _MAJOR * generator.poisson(1, len(systems))
        files = [write_scores(scratch / f"{name}.seg.score", systems, each) for name, each in judges.items()]
        rows = {row["judge"]: row for row in judge.meta(human=folder, outside=files, seed=seed).json_rows}
        for pair in range(PAIRS):
            for kind in "uniform random", "random by length":
                counts[f"{kind} beat the baselines"] += rows[f"{kind} {pair}"]["beats_baselines"]
            counts["equal judges differ"] += rows[f"one {pair}"]["p_against"][f"other {pair}"] < _ALPHA
            counts["noisy GEMBA-MQM beats the baselines"] += rows[f"one {pair}"]["beats_baselines"]
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = count_verdicts(arguments.data / "wmt23", arguments.rounds, Path(scratch))
    for verdict, count in counts.items():
        print(f"{verdict}: {count} of {arguments.rounds * PAIRS}")


if __name__ == "__main__":
    main()
