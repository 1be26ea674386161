"""Far-apart pairs of pieces that surely belong together. They carry an alignment over a missing chapter."""

from bisect import bisect_left
from itertools import pairwise

from judge.windows.anchors import Anchor, Side
from judge.windows.beads import ORIGIN, Corner

# A chance match has no neighbours on its diagonal. These say, in pieces, how far off it and how far apart the two
# neighbours of a true match may be.
_MAX_DRIFT = 3
_MAX_NEIGHBOUR_SPAN = 40


def landmarks(source: Side, target: Side, spacing: float) -> list[Corner]:
    """Sure corners in order: as few as keep them at most `spacing` pieces apart, where the texts allow that."""
    matches = _longest_rising_chain(_unique_matches(source, target))
    sure = []
    for before, match, after in zip(matches, matches[1:], matches[2:], strict=False):
        on_diagonal = _drift(before, match) <= _MAX_DRIFT and _drift(match, after) <= _MAX_DRIFT
        if on_diagonal and after.source - before.source <= _MAX_NEIGHBOUR_SPAN:
            sure.append(match)

    kept = []
    last = ORIGIN
    for match, following in pairwise([*sure, Corner(len(source), len(target))]):
        distance_if_skipped = max(following.source - last.source, following.target - last.target)
        if distance_if_skipped > spacing:
            kept.append(match)
            last = match
    return kept


def _drift(one: Corner, other: Corner) -> int:
    return abs((other.source - one.source) - (other.target - one.target))


def _unique_matches(source: Side, target: Side) -> list[Corner]:
    """The pairs of pieces that share an anchor which no other piece has, in the order of the source."""
    source_indexes = _unique_anchors(source)
    target_indexes = _unique_anchors(target)
    shared = source_indexes.keys() & target_indexes.keys()
    return sorted({Corner(source_indexes[anchor], target_indexes[anchor]) for anchor in shared})


def _unique_anchors(side: Side) -> dict[Anchor, int]:
    """The anchors that only one piece has, each with that piece's index."""
    counts = side.count_anchors()
    indexes = {}
    for index, anchors in enumerate(side.anchors):
        for anchor in anchors:
            if counts[anchor] == 1:
                indexes[anchor] = index
    return indexes


def _longest_rising_chain(matches: list[Corner]) -> list[Corner]:
    """The longest subsequence that also rises in the target, by patience sorting."""
    # Element n ends the chain of n + 1 matches that ends lowest.
    chain_ends: list[Corner] = []
    predecessors: dict[Corner, Corner] = {}
    for match in matches:
        length = bisect_left(chain_ends, match.target, key=lambda end: end.target)
        if length:
            predecessors[match] = chain_ends[length - 1]
        if length == len(chain_ends):
            chain_ends.append(match)
        else:
            chain_ends[length] = match

    chain = chain_ends[-1:]
    while chain and chain[-1] in predecessors:
        chain.append(predecessors[chain[-1]])
    return chain[::-1]
