"""Documents' and systems' scores, and paired tests, from the documents that all systems completed."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from judge.grouping import grouped
from judge.mqm import BEST_QUALITY, Measure
from judge.runs.run import Run
from judge.runs.scoring import NAMES
from judge.stats import ALL
from judge.stats.interval import Interval
from judge.stats.resampling import ALPHA, MIN_RANKED_DOCUMENTS, Array, holm, intervals, paired_p, rank_ranges

# An outlier has this many times its system's median, this share of its total, and this many points.
_OUTLIER_TIMES = 10
_OUTLIER_SHARE = 0.1
_LEAST_OUTLIER = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class MqmScores:
    """The scores of `scores.csv`, for one document or as a system's means. NaN where there is none."""

    minor: float
    major: float
    critical: float
    mqm: float
    mqm_gaps: float
    mqm_verified: float
    mqm_sd: float
    mqm_reviewed: float
    quality: float


SCORE_NAMES = tuple(field.name for field in fields(MqmScores))


@dataclass(frozen=True, slots=True, kw_only=True)
class DocumentScore:
    """One judge's scores for one system's translation of one source."""

    judge: str
    system: str
    mode: str
    direction: str
    doc: str
    scores: MqmScores
    measure: Measure = "mqm"

    @property
    def result(self) -> float:
        return self.scores.quality if self.measure == "quality" else self.scores.mqm

    @property
    def penalty(self) -> float:
        """The result, turned so that lower is better and 0 is perfect."""
        return BEST_QUALITY - self.result if self.measure == "quality" else self.result

    @property
    def complete(self) -> bool:
        return not math.isnan(self.result)

    @property
    def task(self) -> tuple[str, str, str, str]:
        """Equal for the scores that differ only in their system."""
        return self.judge, self.mode, self.direction, self.doc


def document_scores(run: Run, judge: str | None = None) -> list[DocumentScore]:
    """Of one judge or of all, in the order of the run's assessments."""
    documents = []
    for row in (each for each in run.score_rows if judge in (None, each["judge"])):
        scores = MqmScores(**{name: math.nan if row[name] is None else row[name] for name in SCORE_NAMES})
        names = {name: row[name] for name in NAMES}
        documents.append(DocumentScore(**names, scores=scores, measure=run.measure(row["judge"])))
    return documents


def comparable(documents: Sequence[DocumentScore]) -> list[DocumentScore]:
    """Those that are complete for every system that entered their mode and direction."""
    groups = grouped(documents, attrgetter("judge", "mode", "direction"))
    systems = {key: len({each.system for each in group}) for key, group in groups.items()}
    complete = Counter(each.task for each in documents if each.complete)
    return [each for each in documents if complete[each.task] == systems[each.judge, each.mode, each.direction]]


@dataclass(frozen=True, slots=True, kw_only=True)
class SystemScore:
    """`interval` has the result with its 95% bounds. `ranks` are the best and worst that the paired tests allow."""

    judge: str
    mode: str
    direction: str
    system: str
    documents: int
    means: MqmScores
    interval: Interval
    ranks: tuple[int, int] | None
    rivals: tuple[str, ...]
    """The other systems from which the paired test cannot tell it apart."""
    median: float
    outliers: tuple[DocumentScore, ...] = ()
    """Documents whose MQM is so far above the median that they make much of the mean, the worst first."""
    measure: Measure = "mqm"

    @property
    def result(self) -> float:
        """The mean MQM score, or under a method such as `esa` the mean quality."""
        return self.interval.value

    @property
    def rank(self) -> str | None:
        return self.ranks and "–".join(map(str, dict.fromkeys(self.ranks)))

    @property
    def badness(self) -> float:
        """For sorting, best first."""
        return -self.result if self.measure == "quality" else self.result


class PairedTest(NamedTuple):
    """Two systems `within` a mode, or two modes within a system. `difference` is the first less the second."""

    judge: str
    within: str
    names: tuple[str, str]
    documents: int
    difference: float
    p: float
    p_holm: float


def system_scores(documents: Sequence[DocumentScore], seed: int = 0) -> list[SystemScore]:
    """For each judge, mode and system: one over all directions, and one for each."""
    scores: list[SystemScore] = []
    for in_mode in grouped(comparable(documents), attrgetter("judge", "mode")).values():
        by_direction = grouped(in_mode, attrgetter("direction"))
        for direction, own in {ALL: in_mode, **dict(sorted(by_direction.items()))}.items():
            scores += _ranked_systems(own, direction, seed)
    return scores


def _ranked_systems(documents: Sequence[DocumentScore], direction: str, seed: int) -> Iterator[SystemScore]:
    by_system = grouped(documents, attrgetter("system"))
    sources = {(each.direction, each.doc) for each in documents}
    # A system that skipped a direction has no overall score.
    systems = [system for system in sorted(by_system) if len(by_system[system]) == len(sources)]
    if not systems:
        return
    matrix = _matrix([by_system[system] for system in systems], documents)
    bounds = intervals(matrix, seed).tolist()
    measure = documents[0].measure
    p_values = paired_p(matrix, seed)
    ranks: Sequence[tuple[int, int] | None] = [None] * len(systems)
    if len(systems) > 1 and len(sources) >= MIN_RANKED_DOCUMENTS:
        ranks = rank_ranges(matrix.mean(axis=1) * (-1 if measure == "quality" else 1), p_values)
    for system, (low, high), own_ranks, own_p in zip(systems, bounds, ranks, p_values, strict=True):
        median = statistics.median(each.result for each in by_system[system])
        means = _mean_scores([each.scores for each in by_system[system]])
        yield SystemScore(
            judge=documents[0].judge,
            mode=documents[0].mode,
            direction=direction,
            system=system,
            documents=len(sources),
            means=means,
            interval=Interval(getattr(means, measure), low, high),
            ranks=own_ranks,
            rivals=tuple(other for other, p in zip(systems, own_p, strict=True) if p >= ALPHA and other != system),
            median=median,
            outliers=_outliers(by_system[system], median) if measure == "mqm" else (),
            measure=measure,
        )


def _outliers(documents: Sequence[DocumentScore], median: float) -> tuple[DocumentScore, ...]:
    """More than a third of the documents are no exception."""
    least = max(_OUTLIER_TIMES * median, _OUTLIER_SHARE * sum(each.result for each in documents), _LEAST_OUTLIER)
    found = sorted((each for each in documents if each.result >= least), key=lambda each: -each.result)
    return tuple(found) if 3 * len(found) <= len(documents) else ()


def _mean_scores(scores: Sequence[MqmScores]) -> MqmScores:
    means = {name: _mean_of_known(map(attrgetter(name), scores)) for name in SCORE_NAMES}
    # The spread of a mean of independent scores is not the mean of their spreads.
    mean_variance = _mean_of_known(each.mqm_sd**2 for each in scores)
    means["mqm_sd"] = math.sqrt(mean_variance / len(scores))
    return MqmScores(**means)


def _mean_of_known(values: Iterable[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return statistics.fmean(known) if known else math.nan


def paired_tests(documents: Sequence[DocumentScore], between: str, seed: int = 0) -> list[PairedTest]:
    """Each two systems within a mode, or each two modes within a system, on the sources that both have."""
    held_fixed = "mode" if between == "system" else "system"
    tests: list[PairedTest] = []
    for (judge, within), group in grouped(comparable(documents), attrgetter("judge", held_fixed)).items():
        by_name = grouped(group, attrgetter(between))
        names = sorted(by_name)
        matrix = _matrix([by_name[name] for name in names], group)
        is_scored = ~np.isnan(matrix)
        pairs = [(one, other) for one, other in combinations(range(len(names)), 2) if is_scored[one] @ is_scored[other]]
        p_of = paired_p(matrix, seed).item
        p_values = [p_of(pair) for pair in pairs]
        for (first, second), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
            differences = (matrix[first] - matrix[second])[is_scored[first] & is_scored[second]]
            compared = names[first], names[second]
            tests.append(PairedTest(judge, within, compared, len(differences), float(differences.mean()), p, p_holm))
    return tests


def _matrix(rows: Sequence[Sequence[DocumentScore]], documents: Sequence[DocumentScore]) -> Array:
    """Returns (rows, the sources of `documents`): the result, or NaN where a row lacks a source."""
    sources = dict.fromkeys((each.direction, each.doc) for each in documents)
    by_source = [{(each.direction, each.doc): each.result for each in row} for row in rows]
    return np.array([[results.get(source, math.nan) for source in sources] for results in by_source])
