from pathlib import Path


def review(run: Path, file: Path, /) -> int:
    """Store the decisions downloaded from report.html, and score the run again. The verdicts stay untouched.

    Args:
        run: The run folder.
        file: The downloaded review.json.
    """
    from judge.cli.outcome import conclude, warn_of_old_exports
    from judge.report.folder import write_report
    from judge.runs.review import apply_review
    from judge.runs.run import Run

    reviewed = apply_review(Run.open(run), file)
    results = write_report(reviewed, run, verdicts=False)
    warn_of_old_exports(run)
    return conclude(reviewed, results)
