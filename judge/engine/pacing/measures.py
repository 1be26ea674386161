"""What a provider may count against a limit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from judge.accounts import Usage
from judge.providers.calls import Resource

Counting = Callable[[Usage, int], int]
"""From a call's usage and its output limit."""


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    resource: Resource
    count: Counting
    counted_afterwards: bool = False
    """Whether the count is known only from the reply, and so holds up the next call and not its own."""


Load = Mapping[Measure, int]
"""One call, by each measure."""

USUAL_MEASURES = (
    Measure("requests", lambda usage, output_limit: 1),
    # Azure, OpenAI, most gateways, Gemini, and Anthropic's input and output.
    Measure("tokens", lambda usage, output_limit: usage.prompt + output_limit),
    Measure("tokens", lambda usage, output_limit: max(usage.prompt, output_limit)),
    Measure("tokens", lambda usage, output_limit: usage.prompt + usage.completion),
    Measure("tokens", lambda usage, output_limit: usage.prompt),
    Measure("tokens", lambda usage, output_limit: usage.prompt - usage.cached),
    Measure("output_tokens", lambda usage, output_limit: usage.completion, counted_afterwards=True),
)
