"""What a model's open jobs will cost."""

from judge.accounts import Estimate, Usage
from judge.engine.jobs import MIN_CACHED_TOKENS, Job, Jobs, group_by_prefix
from judge.providers.calls import Prefix
from judge.providers.prices import Price


def estimate(jobs: Jobs) -> Estimate:
    model, price = jobs.model, jobs.model.price
    groups = group_by_prefix(jobs.open)
    usages = [_expected_usage(jobs, prefix, members) for prefix, members in groups.items()]
    calls = [len(members) for members in groups.values()]
    total = sum(usages, Usage())

    def dollars(price: Price, caching: bool, discounted: bool = False) -> float:
        costs = []
        for usage, count in zip(usages, calls, strict=True):
            billed = usage if caching else Usage(usage.prompt, completion=usage.completion)
            costs.append(price.for_prompt(usage.prompt // count).cost(billed, discounted))
        return sum(costs, 0.0)

    return Estimate(
        judge=model.name,
        calls=sum(calls),
        in_cache=jobs.tally.from_cache,
        prompt_tokens=total.prompt,
        cached_tokens=total.cached,
        completion_tokens=total.completion,
        plain=dollars(price, caching=False) if price else None,
        with_caching=dollars(price, caching=True) if price else None,
        in_batch=dollars(price, caching=False, discounted=True) if price and model.service.has_batches else None,
        with_flex=dollars(price, caching=True, discounted=True) if price and model.offers_flex else None,
        measured_replies=jobs.experience.history.replies,
    )


def _expected_usage(jobs: Jobs, prefix: Prefix, members: list[Job]) -> Usage:
    """A shared prefix is written to the provider's cache once, and read after that."""
    is_cached = len(members) > 1 and prefix.tokens * jobs.experience.token_ratio >= MIN_CACHED_TOKENS
    written = prefix.tokens if is_cached else 0
    prompt_tokens = sum(job.request.prompt.tokens for job in members)
    return jobs.experience.expected_usage(prompt_tokens, written * (len(members) - 1), written, len(members))
