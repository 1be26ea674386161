"""The translation edit rate (TER, Snover et al. 2006), in which a reference word can weigh more than 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

Words = list[int]
"""Each different word has a number."""

# The usual limits of TER's search, as in tercom and sacrebleu.
_MAX_SHIFT_WORDS = 10
_MAX_SHIFT_DISTANCE = 50
_MAX_SHIFTS_TRIED = 1000

_PART_WORDS = 250
"""An edit table grows with the square of a segment, so a reference of over twice as many words is taken in parts."""


@dataclass(frozen=True, slots=True)
class _Shift:
    """Move `length` words from `start` to before the word at `destination`."""

    start: int
    length: int
    destination: int

    def applied_to(self, words: Words) -> Words:
        end = self.start + self.length
        others = words[: self.start] + words[end:]
        place = self.destination - self.length if self.destination > end else self.destination
        return others[:place] + words[self.start : end] + others[place:]


@dataclass(frozen=True, slots=True)
class _WordAlignment:
    """The words that a cheapest edit keeps, and how many output words it has used up after each reference prefix."""

    kept_in_output: set[int]
    kept_in_reference: set[int]
    output_used: list[int]


def edit_cost(output: Sequence[str], reference: Sequence[str], weights: Sequence[float]) -> float:
    """The cost of turning the output into the reference.

    To shift a phrase or delete a word costs 1. To insert a reference word, or put it for another, costs its weight.
    """
    numbers = {word: number for number, word in enumerate(dict.fromkeys([*output, *reference]))}
    given = [numbers[word] for word in output]
    wanted = [numbers[word] for word in reference]
    cost = 0.0
    given_from = 0
    wanted_from = 0
    while len(wanted) - wanted_from > 2 * _PART_WORDS:
        # Looking a part ahead shows where in the output this part ends.
        given_ahead = given[given_from : given_from + 2 * _PART_WORDS]
        wanted_ahead = wanted[wanted_from : wanted_from + 2 * _PART_WORDS]
        given_to = given_from + _align(given_ahead, wanted_ahead).output_used[_PART_WORDS]
        wanted_to = wanted_from + _PART_WORDS
        cost += _cost_of_part(given[given_from:given_to], wanted[wanted_from:wanted_to], weights[wanted_from:wanted_to])
        given_from, wanted_from = given_to, wanted_to
    return cost + _cost_of_part(given[given_from:], wanted[wanted_from:], weights[wanted_from:])


def _cost_of_part(output: Words, reference: Words, weights: Sequence[float]) -> float:
    """Greedily make the shift that saves most edits, while one does. Then edit the rest."""
    shifts_made = 0
    tries_left = _MAX_SHIFTS_TRIED
    while True:
        shifts = list(islice(_possible_shifts(output, reference), tries_left))
        tries_left -= len(shifts)
        if not shifts or not tries_left:
            break
        shifted = _best_shift(shifts, output, reference).applied_to(output)
        if Levenshtein.distance(shifted, reference) >= Levenshtein.distance(output, reference):
            break
        output = shifted
        shifts_made += 1
    return shifts_made + float(_edit_table(output, reference, weights)[-1, -1])


def _best_shift(shifts: Sequence[_Shift], output: Words, reference: Words) -> _Shift:
    """The one that leaves fewest edits. Ties go to the longer phrase, and then to the earlier one."""

    def rank(shift: _Shift) -> tuple[int, ...]:
        edits_left = Levenshtein.distance(shift.applied_to(output), reference)
        return edits_left, -shift.length, shift.start, shift.destination

    return min(shifts, key=rank)


def _possible_shifts(output: Words, reference: Words) -> Iterator[_Shift]:
    """Moves of a misplaced phrase to about where the reference has it and the output does not."""
    alignment = _align(output, reference)
    for given, wanted in _shared_phrases(output, reference):
        if alignment.kept_in_output.issuperset(given) or alignment.kept_in_reference.issuperset(wanted):
            continue
        aligned_with_first_word = alignment.output_used[wanted.start + 1] - 1
        if aligned_with_first_word in given:
            continue
        for destination in dict.fromkeys(alignment.output_used[wanted.start : wanted.stop + 1]):
            yield _Shift(given.start, len(given), destination)


def _shared_phrases(output: Words, reference: Words) -> Iterator[tuple[range, range]]:
    """The places, in the output and in the reference, of each phrase that both have within a shift's reach."""
    for start, word in enumerate(output):
        reach = range(max(0, start - _MAX_SHIFT_DISTANCE), min(len(reference), start + _MAX_SHIFT_DISTANCE + 1))
        for other_start in reach:
            if reference[other_start] != word:
                continue
            longest = min(_MAX_SHIFT_WORDS, len(output) - start, len(reference) - other_start)
            for offset in range(longest):
                if output[start + offset] != reference[other_start + offset]:
                    break
                yield range(start, start + offset + 1), range(other_start, other_start + offset + 1)


def _edit_table(output: Words, reference: Words, weights: Sequence[float]) -> NDArray[np.float64]:
    """Cell (i, j) is the least cost of turning i output words into j reference words, with no shifts."""
    insertions = np.cumsum([0.0, *weights])
    substitutions = np.not_equal.outer(output, reference) * np.array(weights)
    table = np.empty((len(output) + 1, len(reference) + 1))
    table[0] = insertions
    for index, substitution in enumerate(substitutions):
        above = table[index]
        row = above + 1
        np.minimum(row[1:], above[:-1] + substitution, out=row[1:])
        # A cell is also reached from any cell to its left, by inserting the words between them.
        table[index + 1] = np.minimum.accumulate(row - insertions) + insertions
    return table


def _align(output: Words, reference: Words) -> _WordAlignment:
    """Walk back through the table. Among equal costs TER prefers to pair two words, and then to delete one."""
    table = _edit_table(output, reference, [1.0] * len(reference))
    kept_in_output = set()
    kept_in_reference = set()
    output_used = [0] * (len(reference) + 1)
    row, column = len(output), len(reference)
    while row and column:
        output_used[column] = row
        differs = output[row - 1] != reference[column - 1]
        if table[row, column] == table[row - 1, column - 1] + differs:
            row -= 1
            column -= 1
            if not differs:
                kept_in_output.add(row)
                kept_in_reference.add(column)
        elif table[row, column] == table[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    return _WordAlignment(kept_in_output, kept_in_reference, output_used)
