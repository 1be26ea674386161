"""The calls that a provider has admitted, and what a call is likely to count."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.accounts import Usage
from judge.engine.pacing.measures import Load, Measure

_MOST_CALLS = 20_000
"""Some minutes of calls at a high limit."""
_FIRST_PROMPT_RATIO = 1.1
"""The provider's count over our estimate, until a reply tells: the most that was seen on prose."""
_PROMPT_LEARNING_RATE = 0.9
"""High, as the ratio goes with the document, and a document's calls follow each other."""
_COMPLETION_LEARNING_RATE = 0.1


@dataclass(frozen=True, slots=True, eq=False)
class Ticket:
    """A call as it was sent, with the caller's estimate of it."""

    at: float
    expected: Usage
    max_output_tokens: int


@dataclass(frozen=True, slots=True)
class LoggedCall:
    at: float
    load: Load


class CallLog:
    """A call in flight is taken to be admitted, at its likely load."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.measures = measures
        self._calls: OrderedDict[Ticket, LoggedCall] = OrderedDict()
        self._prompt_ratio: float | None = None
        self._completion: float | None = None
        self._suffix_tokens: int | None = None

    def likely_load(self, expected: Usage, max_output_tokens: int) -> Load:
        """The caller's estimate, put right by what the replies have used."""
        ratio = self._prompt_ratio or _FIRST_PROMPT_RATIO
        completion = expected.completion if self._completion is None else self._completion
        likely = Usage(round(expected.prompt * ratio), round(expected.cached * ratio), completion=round(completion))
        return self._load(likely, max_output_tokens)

    def load_after(self, last: Ticket) -> Load:
        """The likely load of a call that nothing is known of: one more on the last prefix, which is cached by now."""
        expected = last.expected
        if self._suffix_tokens is not None and not expected.cached:
            expected = replace(expected, cached=max(0, expected.prompt - self._suffix_tokens))
        return self.likely_load(expected, last.max_output_tokens)

    def add(self, ticket: Ticket) -> Load:
        if ticket.expected.cached:
            self._suffix_tokens = ticket.expected.prompt - ticket.expected.cached
        load = self.likely_load(ticket.expected, ticket.max_output_tokens)
        self._calls[ticket] = LoggedCall(ticket.at, load)
        if len(self._calls) > _MOST_CALLS:
            self._calls.popitem(last=False)
        return load

    def remove(self, ticket: Ticket) -> None:
        self._calls.pop(ticket, None)

    def load_of(self, ticket: Ticket) -> Load:
        call = self._calls.get(ticket)
        return call.load if call else self.likely_load(ticket.expected, ticket.max_output_tokens)

    def correct(self, ticket: Ticket, usage: Usage) -> Load:
        """Note what the call really used, and return that load."""
        ratio = usage.prompt / max(1, ticket.expected.prompt)
        self._prompt_ratio = _moved_towards(self._prompt_ratio, ratio, _PROMPT_LEARNING_RATE)
        self._completion = _moved_towards(self._completion, usage.completion, _COMPLETION_LEARNING_RATE)
        load = self._load(usage, ticket.max_output_tokens)
        if ticket in self._calls:
            self._calls[ticket] = LoggedCall(ticket.at, load)
        return load

    def newest_first(self) -> Iterator[LoggedCall]:
        return reversed(self._calls.values())

    def before(self, time: float) -> list[LoggedCall]:
        return [call for call in self._calls.values() if call.at < time]

    def _load(self, usage: Usage, max_output_tokens: int) -> Load:
        return {measure: measure.count(usage, max_output_tokens) for measure in self.measures}


def _moved_towards(average: float | None, value: float, learning_rate: float) -> float:
    return value if average is None else average + (value - average) * learning_rate
