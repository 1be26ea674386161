"""What a model's replies so far say of the next: how long they are, and how its tokeniser counts."""

from dataclasses import dataclass

from judge.accounts import Usage
from judge.providers.calls import Answer, Call, Ending, ReplySchema
from judge.providers.models import OUTPUT_LIMIT_FIELDS, Model

_ASSUMED_REASONING_TOKENS = 1000
_THINKING_OUTPUT_LIMIT = 8192
"""For a model that used a whole lower limit without a word of its answer."""
_HEADROOM = 1.25
"""Over the longest reply seen."""


@dataclass(frozen=True, slots=True)
class History:
    """Token counts that the cache has seen. `estimated` and `counted` are of the same prompts."""

    replies: int = 0
    completion_tokens: int = 0
    longest_completion: int = 0
    estimated: int = 0
    counted: int = 0


class Experience:
    """Of one model with one schema."""

    def __init__(self, model: Model, schema: ReplySchema, history: History) -> None:
        self.history = history
        self.limit_is_fixed = bool(model.max_output_tokens or model.parameters.keys() & OUTPUT_LIMIT_FIELDS)
        self.output_limit = model.first_output_limit(schema)
        if not self.limit_is_fixed and history.longest_completion > self.output_limit:
            self.output_limit = round(history.longest_completion * _HEADROOM)
        self.has_answered_before = history.replies > 0
        """Whether the cache holds a reply of this model."""
        self.limit_has_served = False
        """Whether a reply has come that was not cut off."""
        self.token_ratio = history.counted / history.estimated if history.estimated else model.token_ratio
        self.reply_tokens = schema.typical_tokens + (_ASSUMED_REASONING_TOKENS if model.reasons else 0)
        if history.replies:
            self.reply_tokens = round(history.completion_tokens / history.replies)
        self._overrun = 0

    def expected_usage(
        self, prompt_tokens: int, cached_tokens: int = 0, written_tokens: int = 0, calls: int = 1
    ) -> Usage:
        """From our own estimates of the tokens."""
        return Usage(
            prompt=round(prompt_tokens * self.token_ratio),
            cached=int(cached_tokens * self.token_ratio),
            written=int(written_tokens * self.token_ratio),
            completion=calls * self.reply_tokens,
        )

    def most_output_tokens(self, call: Call) -> int:
        return max(call.max_output_tokens, round(self._overrun * _HEADROOM))

    def learn(self, call: Call, answer: Answer) -> None:
        """The output limit that one reply needed serves the rest."""
        if answer.ending is not Ending.OUTPUT_LIMIT:
            self.limit_has_served = True
            self.output_limit = max(self.output_limit, call.max_output_tokens)
        # Not every server counts thinking against the limit.
        if answer.usage and answer.usage.completion > call.max_output_tokens:
            self._overrun = max(self._overrun, answer.usage.completion)

    def raised_limit(self, call: Call, cut_off: Answer) -> int:
        only_thought = not cut_off.text.strip() or cut_off.text.lstrip().startswith("<think>")
        return max(2 * call.max_output_tokens, _THINKING_OUTPUT_LIMIT if only_thought else 0)
