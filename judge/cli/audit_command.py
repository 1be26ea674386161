from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import judge as library
from judge.cli.options import Json


def audit(
    run: Path,
    /,
    *,
    windows: int | None = None,
    seed: int | None = None,
    blind: Annotated[bool | None, Parameter(negative="--no-blind")] = None,
    judge: str | None = None,
    human: Path | None = None,
    json: Json = False,
) -> int:
    """Draw windows for a person to check, and estimate how she would score everything.

    What is not given stays as the folder's audit has it.

    Args:
        run: The run folder.
        windows: For each system, mode and direction; at first 100. A larger number extends the sample.
        seed: For the sample; at first 1.
        blind: Hide the judge's marks, which can sway her.
        judge: Of several, the one whose marks and scores are used; at first the first that is not rules.
        human: Rehearse on these ratings, in any form that judge meta takes. Nothing is stored.
    """
    from judge.cli.outcome import show_result

    return show_result(library.audit(run, windows, seed, human, blind=blind, judge=judge), json)
