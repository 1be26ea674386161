from pathlib import Path

import judge as library
from judge.cli.options import Json


def meta(runs: list[Path], /, *, human: Path, weights: str = "wmt", seed: int = 0, json: Json = False) -> int:
    """Measure how well a run agrees with human MQM ratings.

    Args:
        runs: Run folders made from the ratings file.
        human: The ratings: WMT's TSV, a .tar.gz that holds it, or WMT25's human scores as JSON Lines.
        weights: For the judge's errors. The default is the scheme of the human scores.
        seed: For the sign flips.
    """
    from judge.cli.outcome import show_result

    return show_result(library.meta(runs, human=human, weights=weights, seed=seed), json)
