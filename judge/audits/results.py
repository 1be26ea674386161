"""What an audit comes to: from a reviewer's checks, or rehearsed on ratings that exist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from judge.agreement.rating_matches import ratings_by_segment
from judge.audits.differences import AuditTest, audit_tests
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
from judge.problems import InputError
from judge.readers.ratings.rated_segments import SegmentRatings
from judge.runs.audit_records import Audit, WindowCheck
from judge.runs.run import Run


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
