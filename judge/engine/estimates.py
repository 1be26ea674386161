"""What a judge's open jobs will cost."""

from dataclasses import dataclass

from judge.engine.jobs import Jobs
from judge.engine.ordering import MIN_CACHED_TOKENS, group_by_prefix
from judge.judges.protocol import Usage
from judge.judges.specs import Spec

REASONING_TOKENS = 1000
"""Assumed for each call to a reasoning model."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """Dollars are None for a model with no price. `in_batch` assumes no cache hit, as providers promise none there."""

    judge: str
    calls: int = 0
    in_cache: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    plain: float | None = 0.0
    with_caching: float | None = 0.0
    in_batch: float | None = 0.0


def estimate(spec: Spec, jobs: Jobs) -> Estimate:
    open_jobs, cached, written = jobs.open, 0, 0
    for prefix, members in group_by_prefix(open_jobs).items():
        if len(members) > 1 and prefix.tokens >= MIN_CACHED_TOKENS:
            cached += prefix.tokens * (len(members) - 1)
            written += prefix.tokens
    completion = len(open_jobs) * (jobs.task.typical_tokens + REASONING_TOKENS * spec.reasoning)
    usage = Usage(sum(job.request.tokens for job in open_jobs), cached, written, completion)
    price = spec.cost_per_token()
    return Estimate(
        spec.name,
        len(open_jobs),
        jobs.tally.from_cache,
        usage.prompt,
        cached,
        completion,
        price.plain(usage) if price else None,
        price.cost(usage) if price else None,
        price.cost(Usage(usage.prompt, completion=completion), batch=True) if price else None,
    )
