"""Score every possible bead of a block.

A bead pairs some source pieces with some target pieces. Its score is the log-odds that they translate each other,
from their sizes, anchors and line ends. The figures are tuned on 20 Track 2 references from 2015 to 2018 and two
translations of the TED talks.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from judge.windows.anchors import Anchor, AnchorKind, Side

Floats = NDArray[np.float32]


class BeadShape(NamedTuple):
    """How many pieces a bead takes from each side."""

    source: int
    target: int


SHAPES = (
    BeadShape(1, 1),
    BeadShape(1, 2),
    BeadShape(2, 1),
    BeadShape(2, 2),
    BeadShape(1, 3),
    BeadShape(3, 1),
    BeadShape(1, 4),
    BeadShape(4, 1),
    BeadShape(1, 5),
    BeadShape(5, 1),
)
SOURCE_COUNTS = np.array([shape.source for shape in SHAPES])
TARGET_COUNTS = np.array([shape.target for shape in SHAPES])
LONGEST_BEAD = max(map(max, SHAPES))

# Shape. One piece for one is the likeliest, and several on both sides the least likely.
_BEAD_GAIN = 1.5
_EXTRA_PIECE_COST = 1.8
_MANY_TO_MANY_COST = 0.8

# Size. The log of the ratio of sizes has a fixed spread, and more noise the shorter the text is.
_SIZE_SPREAD = 0.09
_SIZE_NOISE = 1.5
# Letters added to each size, so that the ratio of two very short pieces says little.
_SIZE_PADDING = 8
# The spread of that log between pieces that are not translations.
_CHANCE_SPREAD = 0.8
# The ratio follows a Student's t with these heavy tails, as a free translation must stay possible.
_SIZE_TAILS = 4.0

# Anchors. A match gains its rarity times its weight. Words agree by chance more often than the rest.
_MATCH_WEIGHTS: dict[AnchorKind, float] = {
    "number": 1.1,
    "term": 1.1,
    "mark": 1.1,
    "word": 0.5,
    "markup": 1.1,
    "block": 1.1,
}
_MISS_COSTS: dict[AnchorKind, float] = {
    "number": 0.8,
    "term": 0.4,
    "mark": 0.5,
    "word": 0.05,
    "markup": 0.4,
    "block": 1.0,
}
# Pieces added to each side's count, so that an anchor in every piece of a tiny block still has some rarity.
_RARITY_SMOOTHING = 2

# Line ends: both sides end a line with the bead, only one does, or a line ends inside the bead.
_LINE_AGREES_GAIN = 1.0
_LINE_DIFFERS_COST = 1.0
_LINE_INSIDE_COST = 2.0

_FEATURES_AT_ONCE = 2048
"""More than a block of prose shares. A table of numbers shares far more, and all at once would take a gigabyte."""

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, slots=True)
class _Runs:
    """One side's runs of pieces. Element [n - 1, i] of each array is about the n pieces before position i."""

    anchor_pieces: NDArray[np.int64]
    anchor_columns: NDArray[np.int64]
    """With `anchor_pieces`: the piece and the feature of each occurrence of an anchor. -1 if it is not shared."""
    line_ends: Floats
    log_sizes: Floats
    unmatched_scores: Floats
    """The score if the other side matches none of the run's features."""

    def features(self, columns: range, is_last: bool) -> Floats:
        """1 for each of these shared anchors that the run has. The last feature of all is a line end after it."""
        wanted = (self.anchor_columns >= columns.start) & (self.anchor_columns < columns.stop)
        piece_features = np.zeros((len(self.line_ends) - 1, len(columns)), dtype=np.float32)
        piece_features[self.anchor_pieces[wanted], self.anchor_columns[wanted] - columns.start] = 1
        features = np.minimum(_run_sums(piece_features), 1)
        if is_last:
            features[:, :, -1] = self.line_ends
        return features


def size_misfit(source_sizes: NDArray[np.float64], target_sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """How many standard deviations each pair of sizes is apart."""
    padded_source = source_sizes + _SIZE_PADDING
    log_ratio = np.log(padded_source / (target_sizes + _SIZE_PADDING))
    deviation = np.sqrt(_SIZE_SPREAD**2 + _SIZE_NOISE / padded_source)
    return np.asarray(abs(log_ratio) / deviation)


def score_beads(source: Side, target: Side, keeps_lines: bool) -> Floats:
    """Shape × source position × target position: the score of the bead that ends there.

    `keeps_lines` says that the translation keeps the source's line ends, which makes them evidence.
    """
    source_counts = source.count_anchors()
    target_counts = target.count_anchors()
    shared = sorted(source_counts.keys() & target_counts.keys())
    source_runs = _runs(source, source_counts, shared, keeps_lines)
    target_runs = _runs(target, target_counts, shared, keeps_lines)
    scores = _scores_without_matches(source_runs, target_runs)

    source_shares = np.array([source_counts[anchor] for anchor in shared]) / (len(source) + _RARITY_SMOOTHING)
    target_shares = np.array([target_counts[anchor] for anchor in shared]) / (len(target) + _RARITY_SMOOTHING)
    gains = _feature_gains(shared, np.maximum(source_shares, target_shares))
    # More threads only spin on matrices this small.
    with _thread_pools().limit(limits=1):
        for start in range(0, len(gains), _FEATURES_AT_ONCE):
            columns = range(start, min(start + _FEATURES_AT_ONCE, len(gains)))
            is_last = columns.stop == len(gains)
            source_gains = source_runs.features(columns, is_last) * gains[start : columns.stop]
            target_features = target_runs.features(columns, is_last)
            for shape_scores, shape in zip(scores, SHAPES, strict=True):
                shape_scores += source_gains[shape.source - 1] @ target_features[shape.target - 1].T
    return scores


def _feature_gains(shared: list[Anchor], shares: NDArray[np.float64]) -> Floats:
    """What a bead gains for each feature that both sides have. That includes the two misses that it was charged."""
    # The rarer an anchor, the less likely it is to meet its match by chance.
    rarities = -np.log(shares)
    weights = np.array([_MATCH_WEIGHTS[anchor.kind] for anchor in shared])
    miss_costs = np.array([_MISS_COSTS[anchor.kind] for anchor in shared])
    anchor_gains = rarities * weights + 2 * miss_costs
    line_gain = _LINE_AGREES_GAIN + 2 * _LINE_DIFFERS_COST
    return np.append(anchor_gains, line_gain).astype(np.float32)


def _runs(side: Side, counts: Counter[Anchor], shared: list[Anchor], keeps_lines: bool) -> _Runs:
    columns = dict.fromkeys(counts, -1)
    for column, anchor in enumerate(shared):
        columns[anchor] = column
    # Numbers, terms and marks are missed even if the other side has them nowhere. Most words have no match.
    miss_costs = {}
    for anchor, column in columns.items():
        is_lone_word = column < 0 and anchor.kind == "word"
        miss_costs[anchor] = 0.0 if is_lone_word else _MISS_COSTS[anchor.kind]

    anchors_by_piece = side.anchors
    anchors = list(chain.from_iterable(anchors_by_piece))
    anchor_pieces = np.repeat(np.arange(len(side)), list(map(len, anchors_by_piece)))
    anchor_columns = np.array(list(map(columns.__getitem__, anchors)), dtype=int)
    piece_miss_costs = np.bincount(anchor_pieces, list(map(miss_costs.__getitem__, anchors)), len(side))

    line_ends = np.concatenate(([0], side.line_ends), dtype=np.float32) * keeps_lines
    inner_line_ends = _run_sums(line_ends[1:]) - line_ends
    unmatched = -_run_sums(piece_miss_costs) - _LINE_INSIDE_COST * inner_line_ends - _LINE_DIFFERS_COST * line_ends
    return _Runs(anchor_pieces, anchor_columns, line_ends, np.log(_run_sums(side.sizes) + _SIZE_PADDING), unmatched)


def _scores_without_matches(source: _Runs, target: _Runs) -> Floats:
    """Each bead's score for its shape and sizes, as if all its anchors and line ends were missed."""
    source_rows = SOURCE_COUNTS - 1
    target_rows = TARGET_COUNTS - 1
    extra_pieces = SOURCE_COUNTS + TARGET_COUNTS - 2
    extra_on_both_sides = np.minimum(SOURCE_COUNTS, TARGET_COUNTS) - 1
    shape_scores = _BEAD_GAIN - _EXTRA_PIECE_COST * extra_pieces - _MANY_TO_MANY_COST * extra_on_both_sides

    variances = _SIZE_SPREAD**2 + _SIZE_NOISE / np.exp(source.log_sizes)
    perfect_fit = np.log(_CHANCE_SPREAD / np.sqrt(variances))
    source_scores = (source.unmatched_scores + perfect_fit)[source_rows] + shape_scores[:, None].astype(np.float32)

    # -tails · log(1 + difference² / (2 · tails · variance)), in place as this array is the large one.
    scores = source.log_sizes[source_rows, :, None] - target.log_sizes[target_rows, None, :]
    scores *= scores
    scores *= (1 / (2 * _SIZE_TAILS * variances))[source_rows, :, None]
    scores += 1
    np.log(scores, out=scores)
    scores *= -_SIZE_TAILS

    scores += source_scores[:, :, None]
    scores += target.unmatched_scores[target_rows, None, :]
    return np.asarray(scores)


def _run_sums(values: NDArray[np.generic]) -> Floats:
    """Element [n - 1, i] is the sum of the n values before position i."""
    sums = np.zeros((LONGEST_BEAD, len(values) + 1, *values.shape[1:]), dtype=np.float32)
    sums[0, 1:] = values
    for row in range(1, LONGEST_BEAD):
        sums[row] = sums[0]
        sums[row, 1:] += sums[row - 1, :-1]
    return sums
