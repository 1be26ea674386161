"""Act on each outcome: keep it, ask again, or give up. Direct calls and batch lines both end here."""

from judge import escaping
from judge.accounts import Usage
from judge.engine.billing import Billing
from judge.engine.cache import NewReply
from judge.engine.jobs import Job, Jobs
from judge.engine.requests import GivenUp, InvalidReply, Replied
from judge.engine.resources import Resources
from judge.providers.calls import Answer, Call, Ending, Prefix, Rejection, RejectionKind
from judge.providers.tokens import estimate_tokens

_CORRECTION = "\n\nThis is try {number}. Your last reply could not be used: {fault}. {advice}"
_ADVICE = "Give the whole answer as it is asked for above, and nothing else."
_ADVICE_TO_BE_BRIEF = "Give the whole answer as it is asked for above, in fewer words."
_LONGEST_FAULT = 300
# With less, an output limit would cut off too many replies, and it is better to show less of the document.
_LEAST_OUTPUT_IN_TYPICAL_REPLIES = 2


class Ledger:
    def __init__(self, jobs: Jobs, resources: Resources, batch: bool) -> None:
        self.jobs = jobs
        self.model = jobs.model
        self.resources = resources
        self.billing = Billing(jobs, resources.budget, batch)
        self._tally = jobs.tally
        self._retry = resources.retry
        self._answers = 0
        self._failures_in_a_row = 0
        self._errors_in_a_row = 0
        self._timeouts_in_a_row = 0
        self._too_long: set[Prefix] = set()

    @property
    def stopped(self) -> bool:
        return self._tally.stopped is not None or self.resources.halt.failure is not None

    def stop(self, reason: str) -> None:
        self._tally.stopped = self._tally.stopped or reason

    def stop_at_cap(self) -> None:
        self.stop(f"to go on could take the cost past --max-cost {self.resources.budget.cap:g}.")
        self.resources.admission.close()

    def skip_if_too_long(self, job: Job) -> None:
        """Once one prompt has proved too long, the others with its prefix need not try."""
        while job.result is None and job.prefix in self._too_long and self._shrink(job):
            pass

    def answered(self, job: Job, call: Call, answer: Answer, cost: float | None) -> None:
        """The answer has been paid for. If the job is still open afterwards, it can be asked again at once."""
        self._answers += 1
        self._errors_in_a_row = self._timeouts_in_a_row = 0
        self.jobs.experience.learn(call, answer)
        match answer.ending:
            case Ending.COMPLETE:
                self._parse(job, call, answer, cost)
            case Ending.CONTEXT_LIMIT:
                self.too_long(job, answer.ending.value)
            case Ending.OUTPUT_LIMIT:
                self._cut_off(job, call, answer)
            case _:
                self._invalid(job, answer, answer.ending.value, _ADVICE)

    def store(self, key: str, call: Call | None, answer: Answer, cost: float | None) -> None:
        estimate = call.prompt.tokens if call else 0
        reply = NewReply(
            key=key,
            model=self.model.label,
            schema=self.jobs.reply_format.schema.name,
            text=answer.text,
            usage=answer.usage or Usage(estimate, completion=estimate_tokens(answer.text)),
            cost=cost,
            estimated_tokens=estimate if answer.usage else 0,
            refused_fields=answer.refused_fields,
        )
        self.resources.cache.put(reply)

    def _parse(self, job: Job, call: Call, answer: Answer, cost: float | None) -> None:
        try:
            value = self.jobs.reply_format.parse(answer.text)
        except InvalidReply as fault:
            self._invalid(job, answer, str(fault), _ADVICE)
            return
        self._failures_in_a_row = 0
        counted = answer.usage.prompt if answer.usage else 0
        # It is finished first, so that a reply that cannot be stored is still used.
        self.jobs.finish(job, Replied(answer.text, value, job.request, counted, answer.refused_fields))
        self.store(job.key, call, answer, cost)

    def _cut_off(self, job: Job, call: Call, answer: Answer) -> None:
        experience = self.jobs.experience
        if call.max_output_tokens == self.jobs.output_ceilings.get(job.prefix) and job.request.smaller():
            self.too_long(job, Ending.CONTEXT_LIMIT.value)
        elif experience.limit_is_fixed:
            self._invalid(job, answer, answer.ending.value, _ADVICE_TO_BE_BRIEF)
        else:
            job.raised_output_limit = experience.raised_limit(call, answer)
            self._invalid(job, answer, answer.ending.value, advice=None)

    def _invalid(self, job: Job, answer: Answer, fault: str, advice: str | None) -> None:
        """The same question would get the same reply, so the model is told what was wrong."""
        job.invalid_replies += 1
        if job.invalid_replies >= self._retry.invalid_tries:
            self.give_up(job, fault, answer.text)
        elif advice:
            # The fault can quote the model, whose words must not open a tag.
            quoted = escaping.shortened(fault, _LONGEST_FAULT).replace("<", "&lt;").rstrip(".")
            job.correction = _CORRECTION.format(number=job.invalid_replies + 1, fault=quoted, advice=advice)

    def rejected(self, job: Job, call: Call, rejection: Rejection) -> float:
        """Returns the seconds after which to ask again, if the job is still open."""
        match rejection.kind:
            case RejectionKind.FATAL:
                self.stop(str(rejection))
            case RejectionKind.BAD_REQUEST:
                self.give_up(job, str(rejection))
            case RejectionKind.TOO_LONG:
                self.too_long(job, str(rejection))
            case RejectionKind.OUTPUT_TOO_LARGE:
                self._lower_output_limit(job, call, rejection)
            case RejectionKind.RATE_LIMIT:
                return self._rate_limited(job, rejection)
            case RejectionKind.ADAPTED:
                pass
            case _:
                self._errors_in_a_row += 1
                job.errors += 1
                return self._try_again(job, rejection, job.errors)
        return 0.0

    def timed_out(self, job: Job) -> None:
        """Each try may be paid for in full, so there are fewer than after an error."""
        reason = f"no whole answer came within {self.model.timeout:g} s. If the model needs longer, raise --timeout."
        job.timeouts += 1
        self._timeouts_in_a_row += 1
        if job.timeouts >= self._retry.timeout_tries:
            self.give_up(job, reason)
        if self._timeouts_in_a_row >= self._retry.timeouts_in_a_row:
            self.stop(reason)

    def _rate_limited(self, job: Job, rejection: Rejection) -> float:
        self._tally.rate_limited += 1
        # While others get through, the limit is one that passes.
        if self._answers > job.answers_at_last_rate_limit:
            job.rate_limits = 0
        job.answers_at_last_rate_limit = self._answers
        job.rate_limits += 1
        return self._try_again(job, rejection, job.rate_limits)

    def _try_again(self, job: Job, rejection: Rejection, tries_so_far: int) -> float:
        if self._retry.asks_too_long_a_wait(rejection):
            self.stop(f"the provider asks for a wait of {(rejection.retry_after or 0) / 60:,.0f} minutes: {rejection}")
            return 0.0
        if tries_so_far < self._retry.tries(rejection):
            return self._retry.wait(rejection, tries_so_far)
        hopeless = self._errors_in_a_row >= self._retry.error_tries * self._retry.failures_in_a_row
        if hopeless or rejection.kind is RejectionKind.UNREACHABLE:
            self.stop(str(rejection))
        self.give_up(job, str(rejection))
        return 0.0

    def _lower_output_limit(self, job: Job, call: Call, rejection: Rejection) -> None:
        offered = rejection.max_output_tokens
        limit = offered if offered is not None and offered < call.max_output_tokens else call.max_output_tokens // 2
        if limit < _LEAST_OUTPUT_IN_TYPICAL_REPLIES * call.schema.typical_tokens:
            self.too_long(job, str(rejection))
        else:
            self.jobs.output_ceilings[job.prefix] = limit

    def too_long(self, job: Job, complaint: str) -> None:
        prefix = job.prefix
        if self._shrink(job):
            self._too_long.add(prefix)
        else:
            self.give_up(job, f"too long even with the least context: {complaint}")

    def prompts_were_cut(self, job: Job, count: int) -> list[Job]:
        """Returns the other jobs that had a reply to a prompt with that count, and are open again."""
        complaint = f"the server truncated the prompt to {count:,} tokens. Give it a longer context."
        reopened = self.jobs.reopen_counted_as(count)
        for each in (job, *reopened):
            # Also where there is no less context to try, so that no reply to the cut prompt stays in the cache.
            self.resources.cache.note_too_long(each.key, self.model.label)
            self.too_long(each, complaint)
        return reopened

    def _shrink(self, job: Job) -> bool:
        key = job.key
        if not self.jobs.shrink(job):
            return False
        self.resources.cache.note_too_long(key, self.model.label)
        return True

    def give_up(self, job: Job, reason: str, text: str | None = None) -> None:
        self.jobs.finish(job, GivenUp(reason, text))
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= self._retry.failures_in_a_row:
            self.stop(f"{self._failures_in_a_row} requests in a row failed, the last with: {reason}")
