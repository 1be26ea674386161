"""Keep any translation from costing as much as none at all."""

from collections.abc import Sequence
from dataclasses import replace

from judge.mqm import PAPER_WEIGHTS, MqmError


def waive_past_ceiling(errors: Sequence[MqmError], source_sentences: int) -> list[MqmError]:
    """All the errors, with the last critical ones waived until they cost less than an empty translation.

    That has a critical error for each source sentence. A translation can have more: a loop can be any length, and
    untranslated prose that cannot be aligned is found once more as a gap. Omissions are never waived, and neither
    is the first other critical error, so that a document with one is always charged for it.
    """
    ceiling = PAPER_WEIGHTS.critical * source_sentences
    cost = sum(map(PAPER_WEIGHTS.of, errors))
    waivable = [index for index, error in enumerate(errors) if _can_be_waived(error)]
    listed = list(errors)
    for index in reversed(waivable[1:]):
        if cost < ceiling:
            break
        listed[index] = replace(errors[index], waived=True)
        cost -= PAPER_WEIGHTS.critical
    return listed


def _can_be_waived(error: MqmError) -> bool:
    return error.severity == "critical" and error.type != "omission" and not error.waived
