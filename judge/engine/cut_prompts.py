"""Tell whether a server read a prompt whole.

Some servers cut a long prompt without a word, and then report the same count of tokens however long it was. Our own
estimate cannot show that, as tokenisers differ by more than such a cut. So a count that could be a cut one is put to
the test: the prompt is sent again with some words added, and if the server read it whole, its count grows.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from judge.providers.calls import NO_PREFIX, Answer, Call, Outcome, Prefix, Prompt, RejectionKind

TEST_OUTPUT_TOKENS = 16
"""Only the count is wanted, and some servers refuse a lower limit."""
_PADDING_WORDS = 32
_PADDING = "\n\n" + " ".join(["one two three four"] * (_PADDING_WORDS // 4))
_LEAST_GROWTH = _PADDING_WORDS // 4
_PLAIN_DIFFERENCE = 8
"""Between two of our estimates."""
_SHORTEST_CONTEXT = 250
"""A lower count is no context's size, and rather that of a server that does not count."""
# Contexts are set in round numbers, and a cut prompt is within a few tokens of the context or of its half.
_ROUND_NUMBERS = (512, 500)
_NEARLY_ROUND = 4
_THRIFTIEST_RATIO = 0.7
"""A tokeniser's count over our estimate. Below this it is doubted, until a test has shown it to be so thrifty."""
_RATIO_TOLERANCE = 0.9


class Reading(Enum):
    WHOLE = auto()
    CUT = auto()
    UNKNOWN = auto()
    """The test brought no answer."""


@dataclass(frozen=True, slots=True)
class Counted:
    """A prompt's tokens by our estimate, and by the server's count."""

    estimate: int
    count: int


class CutDetector:
    """What is known of one server. `cut_counts` are what it reports for the prompts that it cuts.

    A `wary` one spends a test on a slighter sign. It is for a model whose context could be of any size.
    """

    def __init__(self, wary: bool = True) -> None:
        self._wary = wary
        self.cut_counts: set[int] = set()
        self.counts_tokens = True
        self._longest_whole = 0
        self._longest_tested_estimate = 0
        self._thriftiest_ratio = _THRIFTIEST_RATIO
        self._whole_by_prefix: dict[Prefix, Counted] = {}

    async def reading(self, call: Call, answer: Answer, ask: Callable[[Call], Awaitable[Outcome | None]]) -> Reading:
        """`ask` sends a test, and gives None if it cannot."""
        if answer.usage is None or not self.counts_tokens:
            return Reading.WHOLE
        counted = Counted(call.prompt.tokens, answer.usage.prompt)
        if counted.count in self.cut_counts:
            return Reading.CUT
        found = await self.test(call, counted.count, ask) if self._is_suspect(call.prompt, counted) else Reading.WHOLE
        if found is Reading.WHOLE and counted.count >= _SHORTEST_CONTEXT:
            self._whole_by_prefix[call.prompt.prefix] = counted
            self._longest_whole = max(self._longest_whole, counted.count)
            self._thriftiest_ratio = min(self._thriftiest_ratio, _ratio(counted))
        return found

    async def test(self, call: Call, count: int, ask: Callable[[Call], Awaitable[Outcome | None]]) -> Reading:
        """Whether the call's prompt, for which the server reported `count`, was read whole."""
        padded = await ask(_count_only(call, Prompt(call.prompt.prefix, call.prompt.suffix + _PADDING)))
        if padded is None:
            return Reading.UNKNOWN
        if not isinstance(padded, Answer):
            # A server that refuses a longer prompt does not cut this one.
            return Reading.WHOLE if padded.kind is RejectionKind.TOO_LONG else Reading.UNKNOWN
        if padded.usage and padded.usage.prompt >= count + _LEAST_GROWTH:
            self._longest_tested_estimate = max(self._longest_tested_estimate, call.prompt.tokens + _PADDING_WORDS)
            return Reading.WHOLE
        short = await ask(_count_only(call, Prompt(NO_PREFIX, _PADDING.strip())))
        if not isinstance(short, Answer):
            return Reading.UNKNOWN
        if short.usage is None or short.usage.prompt >= count:
            self.counts_tokens = False
            return Reading.WHOLE
        self.cut_counts.add(count)
        return Reading.CUT

    def _is_suspect(self, prompt: Prompt, counted: Counted) -> bool:
        if counted.count < _SHORTEST_CONTEXT:
            return False
        could_be_a_context = _is_round(counted.count) if self._wary else is_usual_context_size(counted.count)
        sibling = self._whole_by_prefix.get(prompt.prefix)
        if sibling and self._is_stuck(sibling, counted):
            return True
        if sibling is None or prompt.prefix is NO_PREFIX:
            return could_be_a_context or _ratio(counted) < self._thriftiest_ratio * _RATIO_TOLERANCE
        is_halved = _ratio(counted) < _ratio(sibling) * _THRIFTIEST_RATIO
        return is_halved or (could_be_a_context and counted.count >= self._longest_whole)

    def _is_stuck(self, earlier: Counted, later: Counted) -> bool:
        """Two prompts can have one count by chance, if they are about as long."""
        is_untested = self._wary and later.estimate > self._longest_tested_estimate
        differ = abs(later.estimate - earlier.estimate) >= _PLAIN_DIFFERENCE
        return earlier.count == later.count and (differ or is_untested)


def is_usual_context_size(count: int) -> bool:
    """A power of two from 2,048, or the two more that Ollama reports when it halves."""
    return count >= 2048 and any((count - more).bit_count() == 1 for more in (0, 2))


def _ratio(counted: Counted) -> float:
    return counted.count / max(1, counted.estimate)


def _is_round(count: int) -> bool:
    return any(min(count % unit, -count % unit) <= _NEARLY_ROUND for unit in _ROUND_NUMBERS)


def _count_only(call: Call, prompt: Prompt) -> Call:
    return replace(call, prompt=prompt, max_output_tokens=TEST_OUTPUT_TOKENS)
