"""What a judge's verdicts cost, whichever command paid for them."""

from judge.accounts import known_sum
from judge.runs.run import Run


def verdict_cost(run: Run, judge: str) -> float | None:
    """Dollars. None where it is unknown: with no price, for a user's function, and for verdicts that were kept."""
    record = run.judge_records[judge]
    if record.members:
        return known_sum(*(verdict_cost(run, member) for member in record.members))
    has_kept = any(one.kept for each in run.assessments if each.judge == judge for one in each.judgements)
    if has_kept or record.signature.judge.startswith("python:"):
        return None
    return known_sum(record.account.cost, record.account.reused)
