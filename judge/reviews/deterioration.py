"""Whether a later delivery or checkpoint is worse than an earlier one, by a paired test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from judge.grouping import grouped
from judge.mqm import Weights
from judge.reviews.run_diff import Delivery, DeliveryPair
from judge.stats.resampling import ALPHA, DECIMALS, Array, holm, paired_p

# Errors cluster by document, so documents are the sounder unit. With fewer, the test would miss most real losses.
_MIN_DOCUMENTS_AS_UNITS = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class DeteriorationTest:
    """For one judge, system, mode and direction. `p` is one-sided, and adjusted for making all the tests."""

    judge: str
    system: str
    mode: str
    direction: str
    unit: str
    units: int
    differing: int
    old_penalty: float
    new_penalty: float
    p: float

    @property
    def is_worse(self) -> bool:
        return self.p < ALPHA


def deterioration_tests(pairs: Sequence[DeliveryPair], weights: Weights, seed: int) -> list[DeteriorationTest]:
    """On the documents that are complete in both runs, after review."""
    complete = [pair for pair in pairs if pair.old.assessment.complete and pair.new.assessment.complete]
    tests = [_test(group, weights, seed) for group in grouped(complete, _series).values()]
    return [replace(test, p=p) for test, p in zip(tests, holm([test.p for test in tests]), strict=True)]


def _series(pair: DeliveryPair) -> tuple[str, str, str, str]:
    document = pair.new.assessment.document
    return pair.new.assessment.judge, document.system, document.mode, document.direction


def _test(pairs: Sequence[DeliveryPair], weights: Weights, seed: int) -> DeteriorationTest:
    by_document = [_paired_penalties(pair, weights) for pair in pairs]
    if len(pairs) >= _MIN_DOCUMENTS_AS_UNITS:
        unit, penalties = "documents", np.array([each.sum(axis=0) for each in by_document])
    else:
        unit = "segments" if pairs[0].new.assessment.document.segments else "sentences"
        penalties = np.concatenate(by_document)
    old, new = penalties.sum(axis=0)
    # Ties carry no evidence, and without them a short list is tested exactly.
    differing = penalties[np.round(penalties[:, 0] - penalties[:, 1], DECIMALS) != 0]
    p = paired_p(differing.T, seed)[0, 1] / 2 if new > old and len(differing) else 1.0
    judge, system, mode, direction = _series(pairs[0])
    return DeteriorationTest(
        judge=judge,
        system=system,
        mode=mode,
        direction=direction,
        unit=unit,
        units=len(penalties),
        differing=len(differing),
        old_penalty=float(old),
        new_penalty=float(new),
        p=float(p),
    )


def _paired_penalties(pair: DeliveryPair, weights: Weights) -> Array:
    """Returns (units, 2): the old and the new penalty of each passage that both versions have.

    A segment that only one has is left out. Such a sentence counts with the one before it, as it is mostly the same
    text aligned in another way.
    """
    successors = pair.edit.pairs.successors
    old_units = {old: unit for unit, old in enumerate(successors)}
    new_units = {new: unit for unit, new in enumerate(successors.values())}
    is_prose = not (pair.old.assessment.document.segments and pair.new.assessment.document.segments)
    penalties = np.zeros((max(len(successors), is_prose), 2))
    for column, (delivery, units) in enumerate(((pair.old, old_units), (pair.new, new_units))):
        unit = 0
        for passage, penalty in enumerate(_passage_penalties(delivery, weights)):
            unit = units.get(passage, unit)
            if is_prose or passage in units:
                penalties[unit, column] += penalty
    return penalties


def _passage_penalties(delivery: Delivery, weights: Weights) -> list[float]:
    penalties = [0.0] * len(delivery.passages)
    for each in delivery.errors:
        for passage in each.passages if each.action != "reject" else ():
            penalties[passage] += weights.of(each.error) * each.error.share / len(each.passages)
    return penalties
