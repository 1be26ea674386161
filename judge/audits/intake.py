"""Take the checks of a reviewer's file, or of an earlier run, into a run's audit."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.audits.sample import lapsed_checks, window_keys, with_sample
from judge.grouping import grouped
from judge.problems import InputError
from judge.runs.audit_records import Audit, WindowCheck
from judge.runs.document_pairs import document_pairs
from judge.runs.run import Run

log = logging.getLogger(__name__)


def with_checks(run: Run, incoming: Sequence[WindowCheck], path: Path) -> Run:
    """Raises `InputError` for a file whose checks are not about this run."""
    if not incoming:
        return run
    if run.audit is None:
        raise InputError(f"{path} has an audit's checks, and this run has no audit. Run judge audit on it first.")
    stored = {(check.window, check.at) for check in run.audit.checks}
    new = _with_new_names([check for check in incoming if (check.window, check.at) not in stored], run, run.audit)
    present = window_keys(run.assessments, run.audit, {check.document for check in new})
    unplaced = [check for check in new if check.key not in present]
    if len(unplaced) == len(incoming):
        raise InputError(f"{path}: none of its checks fits this run's text. Is it another run's review?")
    if unplaced:
        log.warning("%s: %s on text that has changed since. Kept, but without effect.", path, _checks(len(unplaced)))
    latest = run.audit.latest()
    if differing := sum(latest.get(check.key, check).errors != check.errors for check in new):
        log.warning("%s: %s unlike a stored one of the same window. The later counts.", path, _checks(differing))
    return replace(run, audit=run.audit.with_checks(new))


def with_audit_of(run: Run, earlier: Run) -> Run:
    """The run with the earlier one's audit joined to its own. Says how many checks lapse."""
    if earlier.audit is None:
        return run
    names = {old: new.id for old, new in document_pairs(earlier.documents, run.documents).items()}
    checks = earlier.audit.renamed(names).with_checks(run.audit.checks if run.audit else ()).checks
    audit = with_sample(run.assessments, (run.audit or earlier.audit).model_copy(update={"checks": checks}))
    if run.audit and (run.audit.seed, run.audit.windows) != (earlier.audit.seed, earlier.audit.windows):
        flags = f"--windows {audit.windows} --seed {audit.seed}"
        log.warning("Two audits have other samples. All checks are kept, and the sample is %s.", flags)
    known = lapsed_checks(earlier.assessments, earlier.audit) if earlier.assessments else []
    known += lapsed_checks(run.assessments, run.audit) if run.audit else []
    lapsing = {check.window for check in lapsed_checks(run.assessments, audit)} - {check.window for check in known}
    if lapsing:
        log.warning("Audit: %s on windows that have changed, and no longer counted.", _checks(len(lapsing)))
    return replace(run, audit=audit)


def _with_new_names(checks: Sequence[WindowCheck], run: Run, audit: Audit) -> list[WindowCheck]:
    """A check on a document that was renamed goes to the one of the same system that has its window."""
    series = {each.id: each.id.removesuffix(each.doc) for each in run.documents}
    if all(check.document in series for check in checks):
        return list(checks)
    holders = grouped(window_keys(run.assessments, audit, set(series)), lambda key: key[1])
    renamed = []
    for check in checks:
        found = [id for id, _ in holders.get(check.window, []) if check.document.startswith(series[id])]
        is_renamed = check.document not in series and len(found) == 1
        renamed.append(check.model_copy(update={"document": found[0]}) if is_renamed else check)
    return renamed


def _checks(count: int) -> str:
    return "1 check is" if count == 1 else f"{count:,} checks are"
