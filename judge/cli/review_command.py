from pathlib import Path

import judge as library


def review(run: Path, file: Path, /) -> int:
    """Store the decisions downloaded from report.html, and score the run again. The verdicts stay untouched.

    Args:
        run: The run folder.
        file: The downloaded review.json.
    """
    from judge.cli.outcome import conclude, warn_of_old_exports

    reviewed = library.review(run, file)
    warn_of_old_exports(run)
    return conclude(reviewed)
