"""Whether a later delivery or checkpoint is worse than an earlier one, by a paired test."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from judge.grouping import grouped
from judge.mqm import Weights
from judge.reviews.run_diff import Delivery, DeliveryPair
from judge.stats.resampling import ALPHA, DECIMALS, Array, holm, paired_p
from judge.tables.table import Table, number, text

# Errors cluster by document, so documents are the sounder unit. With fewer, the test would miss most real losses.
_MIN_DOCUMENTS_AS_UNITS = 20
_SERIES = attrgetter("new.document.system", "new.document.mode", "new.document.direction", "new.assessment.judge")


def deterioration(pairs: Sequence[DeliveryPair], weights: Weights, seed: int) -> tuple[Table, list[str]]:
    """A test for each judge, system, mode and direction, and a sentence for each that is worse.

    They are of the documents that are complete in both runs, after review.
    """
    complete = [pair for pair in pairs if pair.old.assessment.complete and pair.new.assessment.complete]
    series = grouped(complete, _SERIES)
    tests = [_test(group, weights, seed) for group in series.values()]
    rows, failures = [], []
    for (system, mode, direction, judge), (cells, _), p in zip(series, tests, holm([p for _, p in tests]), strict=True):
        rows.append([f"{system} ({mode}), {direction}, {judge}", *cells, p, "yes" if p < ALPHA else "no"])
        failures += [f"{system} is worse in {direction} by {judge}"] if p < ALPHA else []
    columns = [text("System"), number("Old"), number("New"), text("Differ in"), number("p", digits=4), text("Worse")]
    note = "A one-sided paired test of the penalties, with Holm's correction. It needs at least five that differ."
    return Table("deterioration", "Is the new run worse?", columns, rows, [note]), failures


def _test(pairs: Sequence[DeliveryPair], weights: Weights, seed: int) -> tuple[list[object], float]:
    """The old and the new penalty and how many units differ, and the one-sided p-value."""
    by_document = [_paired_penalties(pair, weights) for pair in pairs]
    if len(pairs) >= _MIN_DOCUMENTS_AS_UNITS:
        unit, penalties = "documents", np.array([each.sum(axis=0) for each in by_document])
    else:
        unit = "segments" if pairs[0].new.document.segments else "sentences"
        penalties = np.concatenate(by_document)
    old, new = penalties.sum(axis=0)
    # Ties carry no evidence, and without them a short list is tested exactly.
    differing = penalties[np.round(penalties[:, 0] - penalties[:, 1], DECIMALS) != 0]
    p = paired_p(differing.T, seed)[0, 1] / 2 if new > old and len(differing) else 1.0
    return [float(old), float(new), f"{len(differing):,} of {len(penalties):,} {unit}"], float(p)


def _paired_penalties(pair: DeliveryPair, weights: Weights) -> Array:
    """Returns (units, 2): the old and the new penalty of each passage that both versions have.

    A segment that only one has is left out. Such a sentence counts with the one before it, as it is mostly the same
    text aligned in another way.
    """
    successors = pair.edit.pairs.successors
    old_units = {old: unit for unit, old in enumerate(successors)}
    new_units = {new: unit for unit, new in enumerate(successors.values())}
    is_prose = not (pair.old.document.segments and pair.new.document.segments)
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
    for each in delivery.reviewed:
        for passage in each.passages if each.action != "reject" else ():
            penalties[passage] += weights.of(each.error) * each.error.share / len(each.passages)
    return penalties
