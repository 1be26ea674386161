"""Requests to a file and replies from files, in OpenAI's batch format, in the place of calls."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from judge.accounts import Account
from judge.engine.requests import GivenUp
from judge.engine.work import Job, Work
from judge.providers.calls import Answer, Outcome, RejectionKind
from judge.providers.openai_batches import OpenAIBatches


class BatchFiles:
    def __init__(self, replies: Mapping[str, Sequence[dict[str, Any]]]) -> None:
        """`replies` are lines of a batch's output by their `custom_id`, which is the request's key in the cache."""
        self.unused = dict(replies)
        """The lines that no request so far has asked for."""
        self.has_a_model = False
        self.requests: list[Callable[[], bytes]] = []
        """Each gives a line of the next file. All at once would take a gigabyte."""

    def exchange(self, work: Work[Any], format: OpenAIBatches) -> None:
        """Give each open job its replies, and note those that are left for the next file."""
        self.has_a_model = True
        for job in work.open:
            self._answer(job, work, format)
        answered = work.replies()
        self.requests += [partial(format.line, job.key, work.call_for(job)) for job in work.jobs if job not in answered]
        for key in work.jobs_by_key:
            self.unused.pop(key, None)

    def _answer(self, job: Job, work: Work[Any], format: OpenAIBatches) -> None:
        """Each line is tried until one is valid, another model's last. A prompt that was too long gets less context."""
        failure = None
        while job.result is None:
            key = job.key
            outcomes = map(format.outcome, self.unused.pop(key, ()))
            for outcome in sorted(
                outcomes, key=lambda each: isinstance(each, Answer) and work.is_another_model(each.model)
            ):
                if job.result is None:
                    failure = _take(outcome, job, work) or failure
            if job.result is None and job.key == key and not work.shrink_if_noted(job):
                break
        if job.result is None and failure:
            work.give_up(job, failure.reason, failure.text, may_stop=False)


def _take(outcome: Outcome, job: Job, work: Work[Any]) -> GivenUp | None:
    """Returns what was wrong, if the job is still open."""
    call = work.call_for(job)
    work.tally.account += Account(calls=1)
    if not isinstance(outcome, Answer):
        if outcome.kind in (RejectionKind.TOO_LONG, RejectionKind.OUTPUT_TOO_LARGE):
            work.rejected(job, call, outcome)
        return GivenUp(str(outcome))
    # A valid reply may follow any number of others.
    job.invalid_replies = 0
    work.costs.pay(call, outcome, batch=True)
    work.answered(job, call, outcome, batch=True)
    return GivenUp(job.fault or outcome.ending.value, outcome.text)
