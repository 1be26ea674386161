"""What the page knows of an audit."""

from dataclasses import dataclass
from typing import Any

from judge.audits.sample import AuditWindow, audit_progress, is_blind_now
from judge.documents import Span
from judge.runs.run import Run


@dataclass(frozen=True, slots=True, kw_only=True)
class PageSampled:
    """A sampled window. `window` is its digest, `number` its index, and `place` its place in its system's sample."""

    document: str
    window: str
    judge: str
    number: int
    place: int
    source: Span
    target: Span


@dataclass(frozen=True, slots=True, kw_only=True)
class PageAudit:
    seed: int
    hides_judge: bool
    sample: list[PageSampled]
    """Every system's first window, then every second one, so that she can stop anywhere."""
    checks: list[dict[str, Any]]
    """The latest on each sampled window."""


def page_audit(run: Run) -> PageAudit | None:
    if run.audit is None:
        return None
    progress = audit_progress(run.assessments, run.audit)
    sample = [_sampled(window, place) for each in progress.values() for place, window in enumerate(each.sample, 1)]
    keys = {(each.document, each.window) for each in sample}
    return PageAudit(
        seed=run.audit.seed,
        hides_judge=is_blind_now(run.audit, progress),
        sample=sorted(sample, key=lambda each: each.place),
        checks=[check.model_dump(mode="json") for key, check in run.audit.latest().items() if key in keys],
    )


def _sampled(window: AuditWindow, place: int) -> PageSampled:
    document, digest = window.key
    return PageSampled(
        document=document,
        window=digest,
        judge=window.assessment.judge,
        number=window.judgement.window.index,
        place=place,
        source=window.extent.source,
        target=window.extent.target,
    )
