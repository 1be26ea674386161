"""The words in which reports and exports say that an error costs nothing."""

from judge.runs.decisions import reviewed_errors
from judge.runs.run import Run


def waiver_note(run: Run) -> str | None:
    """For a scorecard, whose counts would otherwise not add up to its penalty."""
    count = 0
    for assessment in run.assessments:
        # Applying the decisions is slow, and most documents have no waiver for them to change.
        if any(error.waived for judgement in assessment.judgements for error in judgement.errors):
            errors = reviewed_errors(assessment, run.decisions_on(assessment))
            count += len([each for each in errors if each.error.waived and each.action != "reject"])
    if not count:
        return None
    return f"Waived errors: {count:,}. They are counted, and cost nothing: their documents reached the judge's ceiling."
