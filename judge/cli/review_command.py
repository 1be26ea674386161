from pathlib import Path

import judge as library


def review(run: Path, file: Path, /) -> int:
    """Store the decisions downloaded from report.html, and score the run again. The verdicts stay untouched.

    Args:
        run: The run folder.
        file: The downloaded review.json.
    """
    from judge.cli.outcome import conclude

    return conclude(library.review(run, file))
