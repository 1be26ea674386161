"""When the next call may go: under the user's token limit, the provider's headers, and what its 429s reveal.

A limit is a number for a minute and a rule. The rule is a measure, which says what is counted, and an enforcement,
which says over what time. Providers tell the number at most, so the pacer works out the rest:

- `measures` and `enforcement` list the rules that providers are known to have.
- `evidence` says, for each rule, between which bounds the number must lie for a 429 to have come when it did.
- `known_limits` finds the rule for a number that is known, and `learned_limit` finds both where none is.
  `proven_pace` guards that against a rule that fits only by chance, and `strays` against 429s of no limit.
- `schedule` spreads calls evenly under one limit, and `pacer` keeps to all the schedules.

Times are the caller's clock, in seconds.
"""

from judge.engine.pacing.call_log import Ticket
from judge.engine.pacing.pacer import Pacer

__all__ = ["Pacer", "Ticket"]
