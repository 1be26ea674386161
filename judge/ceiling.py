"""Keep any translation from costing as much as none at all. Only here is an error waived, or charged again.

A waived error is listed and weighs nothing, so every sum of penalties keeps under the ceiling by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.mqm import PAPER_WEIGHTS, MqmError

WAIVED = "Waived: it costs nothing, as its document has reached the judge's ceiling."
_SENTENCES_PER_CHARGED_WINDOW = 4
"""A loop is charged for one window to every so many source sentences."""


def bounded_loop(errors: Sequence[MqmError], source_sentences: int) -> Iterator[MqmError]:
    """`errors` has one for each window of a runaway repetition, which can be of any length."""
    charged = max(1, source_sentences // _SENTENCES_PER_CHARGED_WINDOW)
    yield from errors[:charged]
    yield from (replace(error, waived=True) for error in errors[charged:])


def bounded(errors: Sequence[MqmError], source_sentences: int) -> list[MqmError]:
    """All the errors, with the last critical ones waived until they cost less than an empty translation.

    That has a critical error for each source sentence. A translation can have more, as untranslated prose that cannot
    be aligned is found once more as a gap. Omissions are never waived, and neither is the first other critical error,
    so that a document with one is always charged for it.
    """
    ceiling = PAPER_WEIGHTS.critical * source_sentences
    cost = sum(map(PAPER_WEIGHTS.of, errors))
    waivable = [index for index, error in enumerate(errors) if _is_charged_critical(error) and error.type != "omission"]
    listed = list(errors)
    for index in reversed(waivable[1:]):
        if cost < ceiling:
            break
        listed[index] = replace(errors[index], waived=True)
        cost -= PAPER_WEIGHTS.critical
    return listed


def refilled(found: Sequence[MqmError], reviewed: Sequence[MqmError | None]) -> dict[int, MqmError]:
    """The waived errors that are charged after a review, by their index. In `reviewed` the rejected are None.

    Each charged critical error that is rejected or regraded lower frees its points. They go to the waived errors, the
    most severe first. The page does the same.
    """
    pairs = zip(found, reviewed, strict=True)
    freed = sum(_is_charged_critical(before) and not (after and _is_charged_critical(after)) for before, after in pairs)
    points_left = freed * PAPER_WEIGHTS.critical
    waived = {index: replace(error, waived=False) for index, error in enumerate(reviewed) if error and error.waived}
    charged = {}
    for index, error in sorted(waived.items(), key=lambda item: -PAPER_WEIGHTS.of(item[1])):
        if PAPER_WEIGHTS.of(error) <= points_left:
            points_left -= PAPER_WEIGHTS.of(error)
            charged[index] = error
    return charged


def explained(error: MqmError) -> MqmError:
    """For a list in which the error stands without its penalty."""
    return replace(error, explanation=f"{error.explanation} {WAIVED}".lstrip()) if error.waived else error


def _is_charged_critical(error: MqmError) -> bool:
    return error.severity == "critical" and not error.waived
