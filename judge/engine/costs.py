"""What one model's calls can cost, are expected to cost, and did cost."""

import json
import logging
from collections.abc import Sequence

from judge.accounts import Account, Estimate, Tally, Usage, known_sum
from judge.engine.budget import Budget
from judge.engine.cache import History
from judge.providers.calls import Answer, Call, Prefix, Prompt, ReplySchema
from judge.providers.models import Model
from judge.providers.tokens import estimate_tokens
from judge.quiet_repeats import warn_once

log = logging.getLogger(__name__)

MIN_CACHED_TOKENS = 1024
"""Providers cache no shorter prefix."""
_ASSUMED_REASONING_TOKENS = 1000
# What a server puts around a prompt: roles, and words of its own about the schema.
_FRAME_TOKENS = 300
_NOT_COUNTED = "the server does not say what a call used, so each counts against --max-cost at its worst case."
_UNBOUND_THINKING_TOKENS = 65_536
"""What a call is taken to bill at most beyond its output limit. It is all that a Gemini model can write."""


def usage_of(answer: Answer, call: Call | None) -> Usage:
    """By our estimate, if the server gave none. `call` is None for another run's batch line."""
    return answer.usage or Usage(call.prompt.tokens if call else 0, completion=estimate_tokens(answer.text))


class Costs:
    """Expectations follow `history`, which starts from the cache and grows with each answer."""

    def __init__(self, model: Model, schema: ReplySchema, history: History, tally: Tally, budget: Budget) -> None:
        self.history = history
        self._model = model
        self._price = model.price
        self._tally = tally
        self._budget = budget
        self._assumed_reply_tokens = schema.typical_tokens + (_ASSUMED_REASONING_TOKENS if model.reasons else 0)
        self._frame_tokens = _FRAME_TOKENS + len(json.dumps(schema.json))
        self._most_prefix_tokens: dict[Prefix, int] = {}
        """With the frame."""
        self._most_past_the_limit = _UNBOUND_THINKING_TOKENS if budget.is_capped and not model.bounds_thinking else 0

    def expected_usage(self, prompt_tokens: int, cached: int = 0, written: int = 0, calls: int = 1) -> Usage:
        """From our own estimates of the tokens."""
        history, ratio = self.history, self._token_ratio
        reply_tokens = history.completion_tokens / history.replies if history.replies else self._assumed_reply_tokens
        return Usage(
            prompt=round(prompt_tokens * ratio),
            cached=int(cached * ratio),
            written=int(written * ratio),
            completion=calls * round(reply_tokens),
        )

    @property
    def _token_ratio(self) -> float:
        """The server's count over our estimate."""
        return self.history.counted / self.history.estimated if self.history.estimated else self._model.token_ratio

    def expected(self, call: Call) -> float:
        """With no cache hit."""
        return self._price.plain(self.expected_usage(call.prompt.tokens)) if self._price else 0.0

    def worst(self, call: Call, batch: bool = False) -> float:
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
        output_tokens = call.max_output_tokens + self._most_past_the_limit
        unwritten = Usage(tokens, completion=output_tokens)
        written = Usage(tokens, written=tokens, completion=output_tokens)
        return max(self._price.for_prompt(tokens).cost(usage, batch) for usage in (unwritten, written))

    def of(self, call: Call | None, answer: Answer, batch: bool) -> float | None:
        """None for a model with no price."""
        usage = usage_of(answer, call)
        return self._price.for_prompt(usage.prompt).cost(usage, batch or answer.flex) if self._price else None

    def pay(self, call: Call | None, answer: Answer, batch: bool = False) -> None:
        usage, cost = usage_of(answer, call), self.of(call, answer, batch)
        if call and answer.usage:
            self._learn(call, usage)
        if call and usage.completion > call.max_output_tokens:
            self._most_past_the_limit = max(self._most_past_the_limit, _UNBOUND_THINKING_TOKENS, usage.completion)
        saved = self._price.for_prompt(usage.prompt).plain(usage) - cost if self._price and cost else 0.0
        unconfirmed = 0.0
        if call and cost and self._budget.is_capped and not answer.usage:
            warn_once(log, f"{self._model.name}: {_NOT_COUNTED}")
            unconfirmed = max(0.0, self.worst(call, batch) - cost)
        bill = Account(usage=usage, cost=known_sum(cost, unconfirmed), unconfirmed=unconfirmed, saved=saved)
        self._budget.spend(self._tally, bill)

    def pay_unconfirmed(self, dollars: float) -> None:
        """For what may have been billed."""
        if self._price:
            self._budget.spend(self._tally, Account(cost=dollars, unconfirmed=dollars))

    def estimate(self, groups: Sequence[Sequence[Prompt]]) -> Estimate:
        """For a dry run. The prompts of a group have one prefix."""
        plain = with_caching = in_batch = with_flex = 0.0
        total = Usage()
        for prompts in groups:
            usage = self._usage_of_group(prompts)
            total += usage
            if self._price:
                price = self._price.for_prompt(usage.prompt // len(prompts))
                plain += price.plain(usage)
                with_caching += price.cost(usage)
                in_batch += price.plain(usage, batch=True)
                with_flex += price.cost(usage, batch=True)
        return Estimate(
            judge=self._model.name,
            calls=sum(map(len, groups)),
            in_cache=self._tally.account.from_cache,
            prompt_tokens=total.prompt,
            cached_tokens=total.cached,
            completion_tokens=total.completion,
            plain=plain if self._price else None,
            with_caching=with_caching if self._price else None,
            in_batch=in_batch if self._price and self._model.service.has_batches else None,
            with_flex=with_flex if self._price and self._model.offers_flex else None,
            measured_replies=self.history.replies,
        )

    def _usage_of_group(self, prompts: Sequence[Prompt]) -> Usage:
        """A shared prefix is written to the provider's cache once, and read after that."""
        prefix_tokens = prompts[0].prefix.tokens
        is_cached = len(prompts) > 1 and prefix_tokens * self._token_ratio >= MIN_CACHED_TOKENS
        written = prefix_tokens if is_cached else 0
        prompt_tokens = sum(prompt.tokens for prompt in prompts)
        return self.expected_usage(prompt_tokens, written * (len(prompts) - 1), written, len(prompts))

    def _learn(self, call: Call, usage: Usage) -> None:
        self.history.replies += 1
        self.history.completion_tokens += usage.completion
        self.history.estimated += call.prompt.tokens
        self.history.counted += usage.prompt
        prefix = call.prompt.prefix
        self._most_prefix_tokens[prefix] = min(self._most_prefix_tokens.get(prefix, usage.prompt), usage.prompt)
