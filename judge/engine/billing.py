"""What calls can cost, and what they did cost."""

import json

from judge.accounts import Usage
from judge.engine.budget import Budget
from judge.engine.jobs import Job, Jobs
from judge.providers.calls import Answer, Call, Prefix
from judge.providers.tokens import estimate_tokens

# What a server puts around a prompt: roles, and words of its own about the schema.
_FRAME_TOKENS = 300
_NOT_COUNTED = "the server does not say what a call used, so each counts against --max-cost at its worst case."
_PAST_THE_LIMIT = (
    "the server bills more output than its limit allows, so the calls in flight can pass --max-cost. "
    "A lower --concurrency lessens that."
)


class Billing:
    def __init__(self, jobs: Jobs, budget: Budget, batch: bool) -> None:
        self._jobs = jobs
        self._channel = jobs.channel
        self._tally = jobs.tally
        self._price = jobs.model.price
        self._budget = budget
        self._batch = batch
        self._frame_tokens = _FRAME_TOKENS + len(json.dumps(jobs.reply_format.schema.json))
        self._most_prefix_tokens: dict[Prefix, int] = {}
        """With the frame."""

    def worst_cost(self, call: Call) -> float:
        """The most that a call can cost: no cache hit, no flex, the longest reply, and a token for each byte.

        No tokeniser gives more, and one does give that many for a table of digits. Once a prompt has been counted,
        the others with its prefix need no such bound for it.
        """
        if self._price is None:
            return 0.0
        prefix = call.prompt.prefix
        if prefix not in self._most_prefix_tokens:
            self._most_prefix_tokens[prefix] = self._frame_tokens + len(prefix.text.encode())
        tokens = self._most_prefix_tokens[prefix] + len(call.prompt.suffix.encode())
        output_tokens = self._jobs.experience.most_output_tokens(call)
        price = self._price.for_prompt(tokens)
        unwritten = price.cost(Usage(tokens, completion=output_tokens), self._batch)
        return max(unwritten, price.cost(Usage(tokens, written=tokens, completion=output_tokens), self._batch))

    def planned_cost(self, job: Job) -> float:
        """The money to plan with. A batch is paid for all at once, so it needs the worst."""
        if self._batch or self._price is None:
            return self.worst_cost(self._jobs.call_for(job))
        return self._price.plain(self._jobs.experience.expected_usage(job.request.prompt.tokens))

    def pay(self, call: Call | None, answer: Answer) -> float | None:
        """Returns the cost, or None for a model with no price. `call` is None for another run's batch line."""
        usage = answer.usage or Usage(call.prompt.tokens if call else 0, completion=estimate_tokens(answer.text))
        self._tally.calls += 1
        self._tally.usage += usage
        is_counted = call is None or self._channel.cut_detector.has_a_true_count(call, answer)
        if call and is_counted and call.prompt.prefix in self._most_prefix_tokens:
            prefix = call.prompt.prefix
            self._most_prefix_tokens[prefix] = min(self._most_prefix_tokens[prefix], usage.prompt)
        if self._price is None:
            return None
        price = self._price.for_prompt(usage.prompt)
        cost = price.cost(usage, self._batch or answer.flex)
        self._spend(cost)
        self._tally.saved += price.plain(usage) - cost
        if call and cost and self._budget.is_capped:
            if not is_counted:
                self._channel.warn_once(_NOT_COUNTED)
                self.spend_in_doubt(max(0.0, self.worst_cost(call) - cost))
            if usage.completion > call.max_output_tokens:
                self._channel.warn_once(_PAST_THE_LIMIT)
        return cost

    def pay_in_doubt(self, call: Call) -> None:
        """For a call that brought no answer and may have been billed. It counts at its worst."""
        self._tally.calls += 1
        if self._price:
            self.spend_in_doubt(self.worst_cost(call))

    def spend_in_doubt(self, dollars: float) -> None:
        self._tally.unconfirmed += dollars
        self._spend(dollars)

    def _spend(self, dollars: float) -> None:
        self._budget.spend(dollars)
        self._tally.cost = (self._tally.cost or 0.0) + dollars
