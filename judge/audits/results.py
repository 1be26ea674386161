"""What an audit comes to: from a reviewer's checks, or tried on ratings that exist."""

import logging
import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from statistics import fmean

from judge.audits.assisted_totals import difference_p
from judge.audits.estimates import SystemEstimate, system_estimates
from judge.audits.evidence import AuditItem, Evidence, checked_evidence, rated_items
from judge.audits.sample import (
    Stratum,
    audit_progress,
    audited_judge,
    in_random_order,
    is_blind_now,
    lapsed_checks,
    populations,
)
from judge.grouping import grouped
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.ratings.any_ratings import read_human
from judge.readers.ratings.rating_matches import are_one_pair, ratings_by_segment
from judge.runs.audit_records import Audit, WindowCheck
from judge.runs.run import Run
from judge.stats.resampling import holm

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class AuditTest:
    """`difference` is the first system's score less the second's."""

    first: Stratum
    second: Stratum
    difference: float
    p: float
    p_holm: float


@dataclass(frozen=True, slots=True)
class AuditResults:
    """`audit` names the judge that was really used."""

    audit: Audit
    estimates: Sequence[SystemEstimate]
    ratings: str | None = None
    """The name of those that a simulation used."""
    counted: Sequence[WindowCheck] = ()
    lapsed: Sequence[WindowCheck] = ()
    hides_judge: bool = False

    def tests(self) -> Iterator[AuditTest]:
        """Each two systems that have the same documents. Holm's correction is within a mode and direction."""
        testable = [each for each in self.estimates if not math.isnan(each.score.low)]
        for rivals in grouped(testable, lambda each: (each.stratum.mode, each.stratum.direction)).values():
            pairs = [(one, other) for one, other in combinations(rivals, 2) if one.sources == other.sources]
            p_values = [
                difference_p(one.totals, other.totals, (1 / one.count, 1 / other.count)) for one, other in pairs
            ]
            for (one, other), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
                yield AuditTest(one.stratum, other.stratum, one.score.value - other.score.value, p, p_holm)


def audit_results(run: Run, audit: Audit) -> AuditResults:
    """In the unit of the run's tables: the mean penalty of a document."""
    judge = audited_judge(run.assessments, audit.judge)
    progress = audit_progress(run.assessments, audit)
    evidence = {stratum: checked_evidence(run, judge, each) for stratum, each in progress.items()}
    return AuditResults(
        audit=audit.model_copy(update={"judge": judge}),
        estimates=system_estimates(evidence, "document", surprise=run.scoring.weights.major),
        counted=[check for each in progress.values() for check in each.sound],
        lapsed=lapsed_checks(run.assessments, audit),
        hides_judge=is_blind_now(audit, progress),
    )


def simulated(run: Run, audit: Audit, path: Path) -> AuditResults:
    """In the unit of published human scores: the mean penalty of a rated segment."""
    files = sorted(each for each in (path, *path.rglob("*")) if each.is_file())
    version = tuple((each.resolve(), each.stat().st_mtime_ns, each.stat().st_size) for each in files)
    name, rated = _rated_windows(run, audit.judge, path, version)
    evidence = {}
    for stratum, items in rated.items():
        size, segments = min(audit.windows, len(items)), sum(item.segments for item in items)
        ordered = in_random_order(items, audit.seed)
        evidence[stratum] = Evidence(items=ordered, usable=size, segments=segments, sampled=size, checked=size)
    # Ratings come on any scale, so a major error's weight says nothing of them.
    faults = [abs(item.penalty) for items in rated.values() for item in items if item.penalty]
    return AuditResults(audit, system_estimates(evidence, "segment", surprise=fmean(faults or [1.0])), name)


@lru_cache(maxsize=1)
def _rated_windows(run: Run, judge: str, path: Path, version: Hashable) -> tuple[str, dict[Stratum, list[AuditItem]]]:
    """With the ratings' name. A study audits one run hundreds of times, and this takes longer than the rest."""
    pairs = {LanguagePair(document.source_lang, document.target_lang) for document in run.documents}
    ratings = read_human(path, wanted=lambda pair: any(are_one_pair(pair, own) for own in pairs))
    if ratings.note:
        log.warning("%s", ratings.note)
    by_segment = ratings_by_segment(run.documents, ratings)
    if not by_segment:
        raise InputError(
            f"{ratings.name} rates no segment of this run. Make the run from the rated segments, under the same "
            "names of systems."
        )
    windows = populations(run.assessments, judge)
    rated = {stratum: list(rated_items(run, judge, each, by_segment)) for stratum, each in windows.items()}
    return ratings.name, {stratum: items for stratum, items in rated.items() if items}
