"""The limits whose number is known, from the user or the headers, and the rule that each is most likely to have."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.engine.pacing.enforcement import ENFORCEMENTS
from judge.engine.pacing.evidence import Evidence, Rule
from judge.engine.pacing.measures import Load, Measure
from judge.providers.calls import Allowance, Limits, Resource

_HEADER_ROUNDING = 500
"""Anthropic rounds the tokens that remain to the nearest thousand."""


@dataclass(frozen=True, slots=True)
class KnownLimit:
    rule: Rule
    per_minute: float

    def explains(self, evidence: Evidence) -> bool:
        return evidence[self.rule].allow(self.per_minute)


class KnownLimits:
    """The first of `measures` is how the provider is expected to count tokens."""

    def __init__(self, tpm: int | None, measures: Sequence[Measure]) -> None:
        self._tpm = tpm
        self._measures = measures
        self._told: dict[Resource, float] = {}
        self._too_high: set[Measure] = set()

    def read(self, limits: Limits, load: Load | None) -> bool:
        """Take in a reply's headers, with its real load if that is known. Returns whether they held anything new."""
        told = self._told | {resource: allowance.limit for resource, allowance in limits.items()}
        too_high = self._too_high
        if load and "tokens" in limits:
            too_high = too_high | _counting_too_much(load, limits["tokens"])
        is_new = told != self._told or too_high != self._too_high
        self._told = told
        self._too_high = too_high
        return is_new

    def most_likely(self, refusals: Sequence[Evidence]) -> list[KnownLimit]:
        known = {resource: self._best_fit(resource, limit, refusals) for resource, limit in self._told.items()}
        if not self._tpm:
            return list(known.values())
        if "tokens" in known:
            return [*known.values(), KnownLimit(known["tokens"].rule, self._tpm)]
        return [*known.values(), self._best_fit("tokens", self._tpm, refusals)]

    def _best_fit(self, resource: Resource, per_minute: float, refusals: Sequence[Evidence]) -> KnownLimit:
        """Under the first of the rules that explain the most 429s."""
        of_resource = [measure for measure in self._measures if measure.resource == resource]
        measures = [measure for measure in of_resource if measure not in self._too_high] or of_resource
        rules = [Rule(measure, enforcement) for enforcement in ENFORCEMENTS for measure in measures]
        candidates = [KnownLimit(rule, per_minute) for rule in rules]
        return max(candidates, key=lambda limit: sum(map(limit.explains, refusals)))


def _counting_too_much(load: Load, tokens: Allowance) -> set[Measure]:
    """The measures by which this one call is more than all that the provider has counted."""
    counted = tokens.limit - tokens.remaining + _HEADER_ROUNDING
    return {measure for measure, amount in load.items() if measure.resource == "tokens" and amount > counted}
