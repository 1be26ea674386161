"""Act on each outcome: pay for it, keep it, ask again, or give up. Direct calls and batch lines both end here."""

from judge.accounts import Usage
from judge.engine.cache import TOO_LONG, CachedReply
from judge.engine.jobs import Job, Jobs
from judge.engine.requests import GivenUp, InvalidReply, Replied
from judge.engine.resources import Resources
from judge.providers.calls import Answer, Ending, Outcome, Prefix, Rejection, RejectionKind
from judge.providers.tokens import estimate_tokens

_FIRST_TOKEN_MARGIN = 1.5
_SCHEMA_TOKENS = 300


class Ledger:
    """Each method that takes an outcome returns the seconds after which to ask again, if the job is still open."""

    def __init__(self, jobs: Jobs, resources: Resources, batch: bool) -> None:
        self.jobs = jobs
        self.model = jobs.model
        self.resources = resources
        self._batch = batch
        self._tally = jobs.tally
        self._retry = resources.retry
        self._price = jobs.model.price
        self._token_margin = _FIRST_TOKEN_MARGIN
        self._failures_in_a_row = 0
        self._errors_in_a_row = 0
        self._too_long: set[Prefix] = set()

    @property
    def stopped(self) -> bool:
        return self._tally.stopped is not None or self.resources.halt.failure is not None

    def stop(self, reason: str) -> None:
        self._tally.stopped = self._tally.stopped or reason

    def stop_at_cap(self) -> None:
        self.stop(f"the next call could take the cost past --max-cost {self.resources.budget.cap:g}.")

    def worst_cost(self, job: Job) -> float:
        """The most that one call can cost: no cache hit, more tokens than estimated, and the longest reply."""
        tokens = round(job.request.prompt.tokens * self._token_margin) + _SCHEMA_TOKENS
        usage = Usage(tokens, written=tokens, completion=job.max_output_tokens)
        return self._price.cost(usage, self._batch) if self._price else 0.0

    def skip_if_too_long(self, job: Job) -> None:
        """Once one prompt has proved too long, the others with its prefix need not try."""
        while job.result is None and job.prefix in self._too_long and self._shrink(job):
            pass

    def record(self, job: Job, outcome: Outcome) -> float:
        self._tally.calls += 1
        if isinstance(outcome, Answer):
            return self._answered(job, outcome)
        if outcome.kind is RejectionKind.LOST:
            self.resources.budget.spend(self.worst_cost(job))
        return self._rejected(job, outcome)

    def _answered(self, job: Job, answer: Answer) -> float:
        expected = job.request.prompt.tokens
        usage = answer.usage or Usage(expected, completion=estimate_tokens(answer.text))
        cost = self._pay(usage)
        self._token_margin = max(self._token_margin, 1.1 * usage.prompt / max(expected, 1000))
        self._errors_in_a_row = 0
        if self.model.check_truncation and not self.model.at_usual_endpoint and _truncated(usage.prompt, expected):
            reason = (
                f"the server read {usage.prompt:,} of about {expected:,} prompt tokens, so it truncated the prompt. "
                "Give it a longer context, or lower --context."
            )
            self.stop(reason)
            return self._give_up(job, reason, answer.text)
        if answer.ending is Ending.CONTEXT_LIMIT:
            return self._too_long_for_the_model(job, answer.ending.value)
        if answer.ending is not Ending.COMPLETE:
            return self._invalid(job, answer, answer.ending.value)
        try:
            value = self.jobs.reply_format.parse(answer.text)
        except InvalidReply as fault:
            return self._invalid(job, answer, str(fault))
        self._failures_in_a_row = 0
        # It is finished first, so that a reply that cannot be stored is still used.
        self.jobs.finish(job, Replied(answer.text, value, job.request, answer.refused_fields))
        self.resources.cache.put(
            job.key, self.model.label, CachedReply(answer.text, answer.refused_fields), usage, cost
        )
        return 0.0

    def _pay(self, usage: Usage) -> float | None:
        self._tally.usage += usage
        if self._price is None:
            return None
        cost = self._price.cost(usage, self._batch)
        self.resources.budget.spend(cost)
        self._tally.cost = (self._tally.cost or 0.0) + cost
        self._tally.saved += self._price.plain(usage) - cost
        return cost

    def _invalid(self, job: Job, answer: Answer, fault: str) -> float:
        job.invalid_replies += 1
        if answer.ending is Ending.OUTPUT_LIMIT and not self.model.max_output_tokens:
            job.max_output_tokens *= 2
        return 0.0 if job.invalid_replies < self._retry.invalid_tries else self._give_up(job, fault, answer.text)

    def _rejected(self, job: Job, rejection: Rejection) -> float:
        match rejection.kind:
            case RejectionKind.FATAL:
                self.stop(str(rejection))
                return 0.0
            case RejectionKind.ADAPTED:
                return 0.0
            case RejectionKind.BAD_REQUEST:
                return self._give_up(job, str(rejection))
            case RejectionKind.TOO_LONG:
                return self._too_long_for_the_model(job, str(rejection))
            case RejectionKind.RATE_LIMIT:
                self._tally.rate_limited += 1
                job.rate_limits += 1
                return self._try_again(job, rejection, job.rate_limits)
            case _:
                self._errors_in_a_row += 1
                job.errors += 1
                return self._try_again(job, rejection, job.errors)

    def _try_again(self, job: Job, rejection: Rejection, tries_so_far: int) -> float:
        if self._retry.asks_too_long_a_wait(rejection):
            self.stop(f"the provider asks for a wait of {(rejection.retry_after or 0) / 60:,.0f} minutes: {rejection}")
            return 0.0
        if tries_so_far < self._retry.tries(rejection):
            return self._retry.wait(rejection, tries_so_far)
        hopeless = self._errors_in_a_row >= self._retry.error_tries * self._retry.failures_in_a_row
        if hopeless or rejection.kind is RejectionKind.UNREACHABLE:
            self.stop(str(rejection))
        return self._give_up(job, str(rejection))

    def _too_long_for_the_model(self, job: Job, complaint: str) -> float:
        prefix = job.prefix
        if not self._shrink(job):
            return self._give_up(job, f"too long even with the least context: {complaint}")
        self._too_long.add(prefix)
        return 0.0

    def _shrink(self, job: Job) -> bool:
        key = job.key
        if not self.jobs.shrink(job):
            return False
        self.resources.cache.put(key, self.model.label, TOO_LONG, Usage(), 0.0)
        return True

    def _give_up(self, job: Job, reason: str, text: str | None = None) -> float:
        self.jobs.finish(job, GivenUp(reason, text))
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= self._retry.failures_in_a_row:
            self.stop(f"{self._failures_in_a_row} requests in a row failed, the last with: {reason}")
        return 0.0


def _truncated(read: int, expected: int) -> bool:
    """Far fewer tokens than any tokeniser would give, or fewer than expected and just a usual context size."""
    at_limit = any(size - 8 <= read <= size for size in (2048, 4096))
    return read >= 250 and read < expected * (0.8 if at_limit else 0.45)
