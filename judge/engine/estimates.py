"""What a model's open jobs will cost."""

from judge.accounts import Estimate, Usage
from judge.engine.jobs import MIN_CACHED_TOKENS, Jobs, group_by_prefix

_REASONING_TOKENS = 1000
"""Assumed for each call to a reasoning model."""


def estimate(jobs: Jobs) -> Estimate:
    usage, price = _expected_usage(jobs), jobs.model.price
    uncached = Usage(usage.prompt, completion=usage.completion)
    return Estimate(
        judge=jobs.model.name,
        calls=len(jobs.open),
        in_cache=jobs.tally.from_cache,
        prompt_tokens=usage.prompt,
        cached_tokens=usage.cached,
        completion_tokens=usage.completion,
        plain=price.cost(uncached) if price else None,
        with_caching=price.cost(usage) if price else None,
        in_batch=price.cost(uncached, batch=True) if price else None,
    )


def _expected_usage(jobs: Jobs) -> Usage:
    """Each shared prefix is written to the provider's cache once, and read after that."""
    open_jobs = jobs.open
    cached = written = 0
    for prefix, members in group_by_prefix(open_jobs).items():
        if len(members) > 1 and prefix.tokens >= MIN_CACHED_TOKENS:
            cached += prefix.tokens * (len(members) - 1)
            written += prefix.tokens
    reply_tokens = jobs.reply_format.schema.typical_tokens + (_REASONING_TOKENS if jobs.model.reasons else 0)
    prompt_tokens = sum(job.request.prompt.tokens for job in open_jobs)
    return Usage(prompt_tokens, cached, written, reply_tokens * len(open_jobs))
