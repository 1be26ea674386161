"""Act on each outcome: pay for it, keep it, ask again, or give up. Direct calls and batch lines both end here."""

import random

from judge.engine.budget import Budget
from judge.engine.jobs import Job, Jobs, Replied
from judge.judges.protocol import Answer, InvalidReply, Outcome, Prefix, Rejection, Usage, estimate_tokens
from judge.judges.specs import Spec
from judge.mqm import Failed

FIRST_WAIT = 0.5
INVALID_TRIES = 3
ERROR_TRIES = 5
RATE_LIMIT_TRIES = 8
FAILURES_IN_A_ROW = 100
LONGEST_WAIT = 900.0
_TOKEN_MARGIN = 1.5


class Ledger:
    def __init__(self, spec: Spec, jobs: Jobs, budget: Budget) -> None:
        self.spec, self.jobs, self.budget, self.tally = spec, jobs, budget, jobs.tally
        self.model = f"{spec.provider}:{spec.model}"
        self._price = spec.cost_per_token()
        self._margin = _TOKEN_MARGIN
        self._failures = self._errors = 0
        self._too_long: set[Prefix] = set()

    @property
    def stopped(self) -> bool:
        return self.tally.stopped is not None or self.budget.failure is not None

    def stop(self, reason: str) -> None:
        self.tally.stopped = self.tally.stopped or reason

    def stop_at_cap(self) -> None:
        self.stop(f"the next call could take the cost past --max-cost {self.budget.cap:g}.")

    def most(self, job: Job, batch: bool = False) -> float:
        """The most that one call can cost: no cache hit, more tokens than estimated, and the longest reply."""
        tokens = round(job.request.tokens * self._margin) + 300
        usage = Usage(tokens, written=tokens, completion=job.room)
        return self._price.cost(usage, batch) if self._price else 0.0

    def skip_if_too_long(self, job: Job) -> None:
        """Once one window's prompt is too long, the others with its prefix need not try."""
        while job.result is None and job.request.prefix in self._too_long and self._shrink(job):
            pass

    def record(self, job: Job, outcome: Outcome, reserved: float | None, batch: bool = False) -> float | None:
        """Returns the seconds after which to ask again, or None if the job needs no further call now."""
        self.tally.calls += 1
        if isinstance(outcome, Answer):
            return self._answered(job, outcome, reserved, batch)
        self.budget.settle(reserved, (reserved or 0.0) if outcome.kind == "lost" else 0.0)
        return self._rejected(job, outcome)

    def pay(self, usage: Usage, reserved: float | None, batch: bool) -> float | None:
        cost = self._price.cost(usage, batch) if self._price else None
        self.budget.settle(reserved, cost or 0.0)
        self.tally.usage += usage
        if self._price and cost is not None:
            self.tally.cost = (self.tally.cost or 0.0) + cost
            self.tally.saved += self._price.plain(usage) - cost
        return cost

    def _answered(self, job: Job, answer: Answer, reserved: float | None, batch: bool) -> float | None:
        expected = job.request.tokens
        usage = answer.usage or Usage(expected, completion=estimate_tokens(answer.text))
        cost = self.pay(usage, reserved, batch)
        self._margin, self._errors = max(self._margin, 1.1 * usage.prompt / max(expected, 1000)), 0
        if self.spec.check_truncation and not self.spec.at_home and _truncated(usage.prompt, expected):
            reason = (
                f"the server read {usage.prompt:,} of about {expected:,} prompt tokens, so it truncated the prompt. "
                "Give it a longer context, or lower --context."
            )
            self.stop(reason)
            return self._fail(job, reason, answer.text)
        if answer.out_of_context:
            return self._rejected(job, Rejection("too long", answer.fault or ""))
        try:
            if answer.fault:
                raise InvalidReply(answer.fault)
            value = self.jobs.task.parse(answer.text)
        except InvalidReply as fault:
            job.invalid += 1
            if answer.out_of_room and not self.spec.max_tokens:
                job.room *= 2
            return 0.0 if job.invalid < INVALID_TRIES else self._fail(job, str(fault), answer.text)
        self._failures = 0
        try:
            self.jobs.cache.put(job.key, self.model, answer.text, usage, cost)
        finally:
            self.jobs.finish(job, Replied(answer.text, value, job.request))
        return None

    def _rejected(self, job: Job, rejection: Rejection) -> float | None:
        message = rejection.message
        match rejection.kind:
            case "fatal":
                self.stop(message)
                return None
            case "adapted":
                return 0.0
            case "request":
                return self._fail(job, message)
            case "too long":
                prefix = job.request.prefix
                if not self._shrink(job):
                    return self._fail(job, f"too long even with the least context: {message}")
                self._too_long.add(prefix)
                return None if job.result else 0.0
            case "rate limit":
                self.tally.rate_limited += 1
                job.refusals += 1
                tries, most = job.refusals, RATE_LIMIT_TRIES
            case _:
                job.errors += 1
                self._errors += 1
                tries, most = job.errors, ERROR_TRIES
        if (rejection.retry_after or 0) > LONGEST_WAIT:
            self.stop(f"the provider asks for a wait of {(rejection.retry_after or 0) / 60:,.0f} minutes: {message}")
            return None
        if tries < most:
            backoff = min(30.0, FIRST_WAIT * 2 ** (tries - 1)) * random.uniform(0.5, 1)
            return backoff if rejection.retry_after is None else rejection.retry_after
        if rejection.kind == "unreachable" or self._errors >= ERROR_TRIES * FAILURES_IN_A_ROW:
            self.stop(message)
        return self._fail(job, message)

    def _shrink(self, job: Job) -> bool:
        key = job.key
        if not self.jobs.shrink(job):
            return False
        self.jobs.cache.put(key, self.model, None, Usage(), 0.0)
        self.jobs.recall([job])
        return True

    def _fail(self, job: Job, reason: str, reply: str | None = None) -> float | None:
        self.jobs.finish(job, Failed(reason, reply))
        self._failures += 1
        if self._failures >= FAILURES_IN_A_ROW:
            self.stop(f"{FAILURES_IN_A_ROW} requests in a row failed, the last with: {reason}")
        return None


def _truncated(read: int, expected: int) -> bool:
    """Far fewer tokens than any tokeniser would give, or fewer than expected and just a usual context size."""
    at_limit = any(size - 8 <= read <= size for size in (2048, 4096))
    return read >= 250 and read < expected * (0.8 if at_limit else 0.45)
