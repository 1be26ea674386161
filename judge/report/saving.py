"""Put a run into its folder without losing what the folder already holds."""

import logging
from dataclasses import replace
from pathlib import Path

from judge.accounts import Account, added_up
from judge.assessments import Assessment, Judgement
from judge.mqm import Judged
from judge.problems import InputError
from judge.report.folder import write_report_files
from judge.reviews import merging
from judge.reviews.carrying import with_review_of
from judge.runs.audit_records import joined_audits, stored_audit
from judge.runs.consensus import with_consensus
from judge.runs.decisions import stored_review
from judge.runs.records import judges_as_json
from judge.runs.replacing import HeldFolder, Reporter, holding
from judge.runs.run import Run
from judge.runs.storage import read_description

log = logging.getLogger(__name__)


def save(run: Run, folder: Path, dry_run: bool, report: bool) -> Run:
    """Returns the run as it was saved: with the folder's review, and any verdicts that only the folder had."""
    with holding(folder, Run.open) as held:
        earlier = held.earlier
        if earlier and run.unjudged:
            if dry_run and any(assessment.judged for assessment in earlier.assessments):
                log.warning("%s holds judged windows, so the dry run leaves it as it is.", folder)
                return run
            run = _completed(run, earlier)
        run = replace(run, earlier_spending=_spent_on(folder))
        return save_with_review(run, held, write_report_files if report and not dry_run else None)


def save_with_review(run: Run, held: HeldFolder, reporter: Reporter | None, verdicts: bool = True) -> Run:
    """Replace the folder's run, and carry its review over to the new one."""
    if held.earlier:
        run = with_review_of(run, held.earlier)
    else:
        run = run.with_review(merging.joined(run.review, stored_review(held.path)))
        run = replace(run, audit=joined_audits(run.audit, stored_audit(held.path)))
    return held.replace(run, reporter, verdicts=verdicts, has_its_review=True)


def _spent_on(folder: Path) -> dict[str, Account]:
    try:
        description = read_description(folder)
    except InputError:
        return {}
    last_command = {name: record.account for name, record in description.judges.items()}
    return added_up(description.earlier_spending, last_command)


def _completed(run: Run, earlier: Run) -> Run:
    """Keep a model's earlier verdict on a window that is unjudged now, if the method and the text are the same."""
    judges = dict(run.judge_records)
    same_method = set()
    for name in judges.keys() & earlier.judges.keys():
        now, then = judges[name].signature, earlier.judge_records[name].signature
        # A function's signature cannot name all that it depends on, so only a model's verdicts are kept.
        if now.prompt and now.is_same_method(then):
            same_method.add(name)
            judges[name] = replace(judges[name], signature=now.joined(then))
    known = {(each.judge, each.document.id): each for each in earlier.assessments if each.judge in same_method}
    assessments = [_filled_in(each, known.get((each.judge, each.document.id))) for each in run.assessments]
    completed = replace(run, assessments=tuple(assessments), judges=judges_as_json(judges))
    return with_consensus(completed, run.consensus_votes or False)


def _filled_in(new: Assessment, old: Assessment | None) -> Assessment:
    if old is None or _layout(old) != _layout(new):
        return new
    return replace(new, judgements=tuple(map(_better, new.judgements, old.judgements)))


def _better(new: Judgement, old: Judgement) -> Judgement:
    return old if isinstance(old.verdict, Judged) and not isinstance(new.verdict, Judged) else new


def _layout(assessment: Assessment) -> object:
    windows = [(each.window.source, each.window.target) for each in assessment.judgements]
    return assessment.document.source, assessment.document.translation, windows
