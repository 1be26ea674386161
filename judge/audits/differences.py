"""Tests between the systems of an audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from judge.audits.assisted_totals import difference_p
from judge.audits.estimates import SystemEstimate
from judge.audits.sample import Stratum
from judge.stats.grouping import grouped
from judge.stats.resampling import holm


@dataclass(frozen=True, slots=True)
class AuditTest:
    """`difference` is the first system's score less the second's."""

    first: Stratum
    second: Stratum
    difference: float
    p: float
    p_holm: float


def audit_tests(estimates: Sequence[SystemEstimate]) -> list[AuditTest]:
    """Each two systems that have the same documents. Holm's correction is within a mode and direction."""
    tests = []
    testable = [each for each in estimates if each.has_interval]
    for rivals in grouped(testable, lambda each: (each.stratum.mode, each.stratum.direction)).values():
        pairs = [(one, other) for one, other in combinations(rivals, 2) if one.sources == other.sources]
        p_values = [
            difference_p(one.totals, other.totals, (1 / one.count(one.unit), 1 / other.count(other.unit)))
            for one, other in pairs
        ]
        for (one, other), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
            tests.append(AuditTest(one.stratum, other.stratum, one.score.value - other.score.value, p, p_holm))
    return tests
