"""The best monotonic path through one block of source and target pieces.

A bead pairs some source pieces with some target pieces. Its score is the log-odds that they translate each other,
from their sizes, anchors and line ends. Leaving pieces out costs something once and a little for each piece.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from judge.windows.anchors import Side

Floats = NDArray[np.float32]
Point = tuple[int, int]

_SHAPES = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 4), (4, 1), (1, 5), (5, 1))
_LONGEST = 5
_TAKEN, _GIVEN = (np.array(counts) for counts in zip(*_SHAPES, strict=True))
_NEVER = -1e6
_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, slots=True)
class Model:
    """Log-odds, tuned on 20 Track 2 references from 2015 to 2018 and two translations of the TED talks."""

    bead: float = 1.5
    extra_piece: float = 1.8
    crossing: float = 0.8
    spread: float = 0.09
    noise: float = 1.5
    tails: float = 4.0
    hit: float = 1.1
    word_hit: float = 0.5
    number_miss: float = 0.8
    term_miss: float = 0.4
    mark_miss: float = 0.5
    word_miss: float = 0.05
    line_agrees: float = 1.0
    line_differs: float = 1.0
    line_inside: float = 2.0
    gap: float = 2.0
    gap_inside_line: float = 1.3
    gap_piece: float = 0.15
    addition: float = 5.0
    addition_piece: float = 0.3


MODEL = Model()


def misfit(source: NDArray[np.float64], target: NDArray[np.float64]) -> NDArray[np.float64]:
    """How many standard deviations each pair of sizes is apart."""
    return np.asarray(abs(np.log((source + 8) / (target + 8))) / np.sqrt(MODEL.spread**2 + MODEL.noise / (source + 8)))


def best_path(source: Side, target: Side, lined: bool, open_ended: bool = False) -> list[Point]:
    """The corners of the beads, from (0, 0) to the end of both sides, or with `open_ended` to the end of either.

    `lined` says that the translation keeps the source's line ends, which makes them evidence.
    """
    model, rows, columns = MODEL, len(source), len(target)
    if not rows or not columns:
        return [(0, 0), (rows, columns)]
    scores = _bead_scores(source, target, lined, model)
    inside = model.gap_inside_line * ~np.concatenate(([True], source.line_ends))
    opens, closes = (-model.gap - inside).tolist(), (-inside).tolist()
    added = -model.addition_piece * np.arange(columns + 1)

    # `best` has a margin above and to the left, so that every bead can look back without a bounds check.
    width = columns + 1 + _LONGEST
    padded = np.full((rows + 1 + _LONGEST, width), _NEVER)
    flat, best = padded.reshape(-1), padded[_LONGEST:, _LONGEST:]
    behind = ((_LONGEST - _TAKEN) * width + _LONGEST - _GIVEN)[:, None] + np.arange(columns + 1)
    direct = np.full((rows + 1, columns + 1), _NEVER)
    in_gap = direct.copy()
    direct[0, 0] = 0
    by_row, after_adding = scores.transpose(1, 0, 2), added - model.addition
    best[0] = np.maximum(direct[0], after_adding)
    for row, (here, gap, reached) in enumerate(zip(best[1:], in_gap[1:], direct[1:], strict=True), 1):
        paired = flat[row * width :].take(behind, mode="clip")
        paired += by_row[row]
        np.maximum(in_gap[row - 1], best[row - 1] + opens[row - 1], out=gap)
        gap -= model.gap_piece
        np.maximum(np.maximum.reduce(paired), gap + closes[row], out=reached)
        np.maximum(reached, np.maximum.accumulate(reached - added) + after_adding, out=here)

    row, column = rows, columns
    if open_ended:
        if best[rows].max() >= best[:, columns].max():
            column = int(best[rows].argmax())
        else:
            row = int(best[:, columns].argmax())
    path = [(row, column)]
    while row or column:
        if best[row, column] > direct[row, column]:
            column = int((direct[row, :column] - added[:column]).argmax())
            path.append((row, column))
            if not row:
                break
        if direct[row, column] == in_gap[row, column] + closes[row]:
            row -= 1
            while in_gap[row, column] > best[row, column] + opens[row]:
                row -= 1
        else:
            taken, given = _SHAPES[(flat[behind[:, column] + row * width] + scores[:, row, column]).argmax()]
            row, column = row - taken, column - given
        path.append((row, column))
    return path[::-1]


def _bead_scores(source: Side, target: Side, lined: bool, model: Model) -> Floats:
    """Shape × source position × target position: the score of the bead that ends there."""
    in_source, in_target = (Counter(chain.from_iterable(side.anchors)) for side in (source, target))
    shared = {anchor: index for index, anchor in enumerate(sorted(in_source.keys() & in_target.keys()))}
    misses = {"n": model.number_miss, "t": model.term_miss, "m": model.mark_miss, "w": model.word_miss}
    # The rarer an anchor, the less likely it is to meet its twin by chance.
    common = np.array([max(in_source[a] / (len(source) + 2), in_target[a] / (len(target) + 2)) for a in shared])
    trust = np.array([model.word_hit if anchor[0] == "w" else model.hit for anchor in shared])
    gain = (-np.log(common) * trust + 2 * np.array([misses[anchor[0]] for anchor in shared])).astype(np.float32)

    features, logs, own_scores = [], [], []
    for side, counts in ((source, in_source), (target, in_target)):
        # Numbers, terms and marks are missed even if the other side has them nowhere. Most words have no twin.
        columns = shared | {anchor: -1 for anchor in counts if anchor not in shared}
        costs = {anchor: misses[anchor[0]] * (anchor[0] != "w" or anchor in shared) for anchor in counts}
        anchors = list(chain.from_iterable(by_piece := side.anchors))
        owners = np.repeat(np.arange(len(side)), list(map(len, by_piece)))
        present = np.zeros((len(side), len(shared) + 1), dtype=np.float32)
        present[owners, np.array(list(map(columns.__getitem__, anchors)), dtype=int)] = 1
        missed = np.bincount(owners, list(map(costs.__getitem__, anchors)), len(side))
        ends = np.concatenate(([0], side.line_ends), dtype=np.float32) * lined
        features.append(np.minimum(_trailing(present), 1))
        features[-1][:, :, -1] = ends
        logs.append(np.log(_trailing(side.sizes) + 8))
        inner_ends = _trailing(ends[1:]) - ends
        own_scores.append(-_trailing(missed) - model.line_inside * inner_ends - model.line_differs * ends)
    features[0] *= np.append(gain, model.line_agrees + 2 * model.line_differs).astype(np.float32)

    variance = model.spread**2 + model.noise / np.exp(logs[0])
    priors = model.bead - model.extra_piece * (_TAKEN + _GIVEN - 2) - model.crossing * (np.minimum(_TAKEN, _GIVEN) - 1)
    own = (own_scores[0] + np.log(0.8 / np.sqrt(variance)))[_TAKEN - 1] + priors[:, None].astype(np.float32)
    # Size differences follow a Student's t: a free translation must stay possible.
    scores = logs[0][_TAKEN - 1, :, None] - logs[1][_GIVEN - 1, None, :]
    scores *= scores
    scores *= (1 / (2 * model.tails * variance))[_TAKEN - 1, :, None]
    scores += 1
    np.log(scores, out=scores)
    scores *= -model.tails
    scores += own[:, :, None]
    scores += own_scores[1][_GIVEN - 1, None, :]
    # More threads only spin on matrices this small.
    with _thread_pools().limit(limits=1):
        for score, (taken, given) in zip(scores, _SHAPES, strict=True):
            score += features[0][taken - 1] @ features[1][given - 1].T
    return np.asarray(scores)


def _trailing(values: NDArray[np.generic]) -> Floats:
    """Element [n - 1, i] is the sum of the n values before position i."""
    sums = np.zeros((_LONGEST, len(values) + 1, *values.shape[1:]), dtype=np.float32)
    sums[0, 1:] = values
    for count in range(1, _LONGEST):
        sums[count] = sums[0]
        sums[count, 1:] += sums[count - 1, :-1]
    return sums
