"""What an audit comes to: from a reviewer's checks, or tried on ratings that exist."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from weakref import WeakKeyDictionary

from judge.audits.assisted_totals import difference_p
from judge.audits.estimates import Evidence, ScoreUnit, SystemEstimate, system_estimates
from judge.audits.items import AuditItem, HumanVerdict, checked_verdicts, rated_items, window_item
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
from judge.readers.ratings.rated_segments import SegmentRatings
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


def audit_tests(estimates: Sequence[SystemEstimate]) -> list[AuditTest]:
    """Each two systems that have the same documents. Holm's correction is within a mode and direction."""
    tests = []
    testable = [each for each in estimates if each.has_interval]
    for rivals in grouped(testable, lambda each: (each.stratum.mode, each.stratum.direction)).values():
        pairs = [(one, other) for one, other in combinations(rivals, 2) if one.sources == other.sources]
        p_values = [
            difference_p(one.totals, other.totals, (1 / one.count(one.unit), 1 / other.count(other.unit)))
            for one, other in pairs
        ]
        for (one, other), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
            tests.append(AuditTest(one.stratum, other.stratum, one.score.value - other.score.value, p, p_holm))
    return tests


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditResults:
    """`audit` names the judge that was really used."""

    audit: Audit
    unit: ScoreUnit
    estimates: Sequence[SystemEstimate]
    tests: Sequence[AuditTest]
    ratings: str | None = None
    """The name of those that a rehearsal used."""
    counted: Sequence[WindowCheck] = ()
    lapsed: Sequence[WindowCheck] = ()
    hides_judge: bool = False


def audit_results(run: Run, audit: Audit) -> AuditResults:
    """In the unit of the run's tables: the mean penalty of a document."""
    judge = audited_judge(run.assessments, audit.judge)
    progress = audit_progress(run.assessments, audit)
    evidence = {}
    for stratum, each in progress.items():
        documents = {window.assessment.document.id: window.assessment.document for window in each.windows}.values()
        evidence[stratum] = Evidence(
            items=[window_item(run, judge, window) for window in each.windows],
            verdicts=checked_verdicts(run, judge, each),
            segments=sum(len(one.segments) for one in documents) if all(one.segments for one in documents) else 0,
            sampled=len(each.checks),
            checked=each.checked,
            skipped=each.skipped,
        )
    estimates = system_estimates(evidence, "document", surprise=run.scoring.weights.major)
    return AuditResults(
        audit=audit.model_copy(update={"judge": judge}),
        unit="document",
        estimates=estimates,
        tests=audit_tests(estimates),
        counted=[check for each in progress.values() for check in each.sound],
        lapsed=lapsed_checks(run.assessments, audit),
        hides_judge=is_blind_now(audit, progress),
    )


@dataclass(frozen=True, slots=True)
class RatedWindows:
    """A run's windows that have ratings. Any number of audits can be rehearsed on them."""

    name: str
    items: Mapping[Stratum, Sequence[AuditItem]]
    verdicts: Mapping[Stratum, Mapping[bytes, HumanVerdict]]
    """By the window's stretch."""

    @classmethod
    def of(cls, run: Run, judge: str, ratings: SegmentRatings) -> "RatedWindows":
        by_segment = ratings_by_segment(run.documents, ratings)
        if not by_segment:
            raise InputError(
                f"{ratings.name} rates no segment of this run. Make the run from the rated segments, under the same "
                "names of systems."
            )
        windows = populations(run.assessments, judge)
        rated = {stratum: list(rated_items(run, judge, each, by_segment)) for stratum, each in windows.items()}
        items = {stratum: [item for item, _ in each] for stratum, each in rated.items() if each}
        verdicts = {stratum: {item.stretch: verdict for item, verdict in rated[stratum]} for stratum in items}
        return cls(ratings.name, items, verdicts)

    def rehearsed(self, audit: Audit) -> AuditResults:
        """In the unit of published human scores: the mean penalty of a rated segment."""
        evidence = {stratum: self._evidence(stratum, audit) for stratum in self.items}
        # Ratings come on any scale, so a major error's weight says nothing of them.
        faults = [abs(each.penalty) for of_one in self.verdicts.values() for each in of_one.values() if each.penalty]
        estimates = system_estimates(evidence, "segment", surprise=fmean(faults or [1.0]))
        tests = audit_tests(estimates)
        return AuditResults(audit=audit, unit="segment", estimates=estimates, tests=tests, ratings=self.name)

    def _evidence(self, stratum: Stratum, audit: Audit) -> Evidence:
        items, verdicts = in_random_order(self.items[stratum], audit.seed), self.verdicts[stratum]
        sample = items[: audit.windows]
        return Evidence(
            items=items,
            verdicts=[verdicts[item.stretch] for item in sample],
            segments=sum(item.segments for item in items),
            sampled=len(sample),
            checked=len(sample),
            human_total=sum(verdict.penalty for verdict in verdicts.values()),
        )


# A study rehearses one run hundreds of times, and reading the ratings takes far longer than the rest.
_last_rated: WeakKeyDictionary[Run, tuple[object, RatedWindows]] = WeakKeyDictionary()


def rated_windows(run: Run, judge: str, path: Path) -> RatedWindows:
    # A file of an mt-metrics-eval folder is read with the texts beside it, which do not change without it.
    files = sorted(each for each in (path, *path.rglob("*")) if each.is_file())
    version = judge, [(each.resolve(), each.stat().st_mtime_ns, each.stat().st_size) for each in files]
    if run not in _last_rated or _last_rated[run][0] != version:
        pairs = {LanguagePair(document.source_lang, document.target_lang) for document in run.documents}
        ratings = read_human(path, wanted=lambda pair: any(are_one_pair(pair, own) for own in pairs))
        if ratings.note:
            log.warning("%s", ratings.note)
        _last_rated[run] = version, RatedWindows.of(run, judge, ratings)
    return _last_rated[run][1]
