"""What a judge's verdicts cost, whichever command paid for them."""

from judge.runs.run import Run


def verdict_cost(run: Run, judge: str) -> float | None:
    """Dollars. None where it is unknown: with no price, for a user's function, and for verdicts that were kept."""
    record = run.judge_records[judge]
    if record.members:
        costs = [verdict_cost(run, member) for member in record.members]
        return None if None in costs else sum(cost or 0 for cost in costs)
    account = record.account
    has_kept = any(one.kept for each in run.assessments if each.judge == judge for one in each.judgements)
    # The first release did not record what its cached replies had cost.
    is_unrecorded = account.from_cache and not account.reused and run.date is None
    if account.cost is None or has_kept or is_unrecorded or record.signature.judge.startswith("python:"):
        return None
    return account.cost + account.reused
