"""The ratings that all scorers share, as a grid of systems and segments for each language pair."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge.agreement.scorers import Scorer
from judge.grouping import grouped
from judge.problems import InputError
from judge.readers.ratings.rated_segments import RatedSegment
from judge.stats.resampling import DECIMALS, Array

RESAMPLES = 1000
# The names under which WMT lists human references among the systems: `ref`, `refA`, `ref-B`, `Human-A.0`.
_REFERENCE = re.compile(r"ref(erence)?([-_.]?[A-Z]|[-_.]\w+)?|[Hh]uman([-_.].*)?|synthetic_ref")
# Scores cluster by document, so documents are the sounder unit. With fewer, resampling them says too little.
_MIN_DOCUMENTS_AS_UNITS = 20
# Past this many, neighbours are resampled together, which bounds the memory.
_MOST_UNITS = 2000
_NO_CELL = -1


@dataclass(frozen=True, eq=False)
class RatingGrid:
    """`cells` is (systems, segments) of indexes into `ratings`. Segments that are resampled together share a unit."""

    ratings: Sequence[RatedSegment]
    cells: NDArray[np.intp]
    units: NDArray[np.intp]
    unit_name: str
    seed: tuple[int, int]

    def matrix(self, value: Callable[[int], float]) -> Array:
        """Returns (systems, segments): the value of each cell's rating, and NaN where there is none."""
        return np.array(
            [[np.nan if index == _NO_CELL else value(index) for index in row] for row in self.cells.tolist()]
        )

    @cached_property
    def people(self) -> Array:
        return self.matrix(lambda index: _penalty(self.ratings[index]))

    @cached_property
    def rated(self) -> list[tuple[int, int]]:
        """The column and the rating's index of each cell that people rated."""
        rows, columns = np.nonzero(~np.isnan(self.people))
        return list(zip(columns.tolist(), self.cells[rows, columns].tolist(), strict=True))

    def resampled_sums(self, values: Array) -> Array:
        """values: (..., segments). Returns (..., 1 + RESAMPLES): their sum, and then its value in each resample."""
        order = np.argsort(self.units, kind="stable")
        starts = np.flatnonzero(np.diff(self.units[order], prepend=-1))
        return np.asarray(np.add.reduceat(values[..., order], starts, axis=-1) @ self._times_drawn)

    @cached_property
    def _times_drawn(self) -> Array:
        count = int(self.units.max()) + 1
        drawn = np.random.default_rng(self.seed).multinomial(count, np.full(count, 1 / count), size=RESAMPLES)
        return np.vstack([np.ones(count), drawn]).T


def _penalty(rating: RatedSegment) -> float:
    """Our own sums are rounded, so that equal ones tie. A file's scores tie only if equal, as in the metrics task."""
    if rating.penalty is not None:
        return rating.penalty
    return round(rating.score, DECIMALS) if rating.is_rated else np.nan


def grids(ratings: Sequence[RatedSegment], scorers: Sequence[Scorer], seed: int) -> list[RatingGrid]:
    """Human references are left out, and so is a system or a segment that some scorer lacks."""
    offered = [index for index, each in enumerate(ratings) if not _REFERENCE.fullmatch(each.system)]
    given = [index for index in offered if all(index in each.segments for each in scorers)]
    found, has_systems = [], False
    for number, indexes in enumerate(grouped(given, lambda index: ratings[index].pair).values()):
        systems = sorted({ratings[index].system for index in indexes if ratings[index].is_rated})
        if len(systems) < 2:
            continue
        has_systems = True
        cells = _cells(ratings, [index for index in indexes if ratings[index].system in systems], systems)
        cells = _shared_columns(cells, ratings, scorers)
        if cells.size:
            found.append(RatingGrid(ratings, cells, *_units(cells, ratings), (seed, number)))
    if not has_systems:
        raise InputError(
            "The ratings and the judges share fewer than two systems. Make the run with: judge run RATINGS"
        )
    if not found:
        raise InputError("No segment is both rated and judged for every system. Finish the run first.")
    return found


def references_note(ratings: Sequence[RatedSegment]) -> str:
    """Empty if no system is named like a human reference."""
    names = sorted({each.system for each in ratings if _REFERENCE.fullmatch(each.system)})
    return f"Left out as human references, going by their names: {', '.join(names)}." if names else ""


def left_out_note(ratings: Sequence[RatedSegment], shared: Sequence[RatingGrid]) -> str:
    """Empty if every rating of a system counts."""
    rated = [each for each in ratings if each.is_rated and not _REFERENCE.fullmatch(each.system)]
    used = [ratings[index] for grid in shared for _, index in grid.rated]
    if len(used) == len(rated):
        return ""
    counts = f"{len(rated) - len(used):,} of {len(rated):,}"
    note = f"{counts} rated translations are left out: not rated or not judged for every system."
    lost = sorted({each.system for each in rated} - {each.system for each in used})
    return f"{note} That is all of: {', '.join(lost)}." if lost else note


def _cells(ratings: Sequence[RatedSegment], indexes: Sequence[int], systems: Sequence[str]) -> NDArray[np.intp]:
    by_segment = grouped(indexes, lambda index: (ratings[index].doc, ratings[index].id))
    cells = np.full((len(systems), len(by_segment)), _NO_CELL, dtype=np.intp)
    rows = {system: row for row, system in enumerate(systems)}
    for column, in_segment in enumerate(by_segment.values()):
        for index in in_segment:
            cells[rows[ratings[index].system], column] = index
    return cells


def _shared_columns(
    cells: NDArray[np.intp], ratings: Sequence[RatedSegment], scorers: Sequence[Scorer]
) -> NDArray[np.intp]:
    """The segments that are rated and judged for every system.

    Those that are judged throughout and that nobody rated stay too: as in the metrics task, they count in a
    scorer's system scores. Where people rated other systems on each segment, as in ESA, every rating counts.
    """
    exists = cells != _NO_CELL
    is_rated = exists & np.array([each.is_rated for each in ratings])[cells]
    is_judged = np.array([all(index in each.opinions for each in scorers) for index in range(len(ratings))])[cells]
    # A segment that one system failed on goes for all, as the failures may be its worst.
    judged = (is_judged | ~exists).all(axis=0)
    rated_for_all = is_rated.all(axis=0)
    is_sparse = 2 * np.count_nonzero(is_rated[:, rated_for_all]) < np.count_nonzero(is_rated)
    if is_sparse or any(ratings[index].counts_alone for index in cells[is_rated]):
        return np.where(is_rated, cells, _NO_CELL)[:, judged & is_rated.any(axis=0)]
    if not (judged & rated_for_all).any():
        return cells[:, :0]
    return cells[:, judged & (rated_for_all | (exists & ~is_rated).all(axis=0))]


def _units(cells: NDArray[np.intp], ratings: Sequence[RatedSegment]) -> tuple[NDArray[np.intp], str]:
    docs, by_doc = np.unique([ratings[index].doc for index in cells.max(axis=0)], return_inverse=True)
    has_documents = len(docs) >= _MIN_DOCUMENTS_AS_UNITS
    units = by_doc if has_documents else np.arange(cells.shape[1])
    together = -(-(int(units.max()) + 1) // _MOST_UNITS)
    return units // together, "documents" if has_documents else "segments"
