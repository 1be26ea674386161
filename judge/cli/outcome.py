"""Print what a run came to, and choose the exit status."""

from collections import Counter
from dataclasses import replace

from judge.audits.results import audit_results
from judge.audits.sample import BLIND_NOTICE
from judge.audits.tables import audit_tables
from judge.cli.terminal import DONE, GATE_FAILED, GO_ON, INCOMPLETE, out, say, show
from judge.exports.log import FEW_ERRORS, error_lines, error_table
from judge.mqm import Judged, Pending
from judge.results import account_tables, mqm_tables
from judge.results.results import Results
from judge.reviews.change_tables import change_counts_table
from judge.runs.run import Run

# More would scroll the summary off the screen. The page has them all.
_MOST_SCORECARDS = 4
_MOST_DOMAIN_ROWS = 16
_MOST_REASONS = 5


def show_run(run: Run) -> None:
    """With no score there is no table, and `exit_status` says why."""
    audit = audit_results(run, run.audit) if run.audit else None
    if audit and audit.hides_judge:
        say(BLIND_NOTICE)
    else:
        _show_errors(run)
        if (scored := _without_unscored_judges(run)).assessments:
            _show_scores(scored)
        else:
            out("The run is incomplete, and no document has a score.")
    for table in audit_tables(audit, run) if audit else ():
        show(table)
    out(f"Signature: {run.signature}")


def _without_unscored_judges(run: Run) -> Run:
    """A consensus stays beside its members, or they would seem to decide the gate."""
    scored = {each.judge for each in run.assessments if each.complete}
    if scored == run.judges.keys() or (scored and run.consensus_votes):
        return run
    records = {name: record for name, record in run.judge_records.items() if name in scored}
    assessments = tuple(each for each in run.assessments if each.judge in scored)
    return replace(run, assessments=assessments, judge_records=records)


def _show_errors(run: Run) -> None:
    """Rival systems are compared by their scores, so theirs are listed only if they are few or fail a gate."""
    errors = sum(len(judgement.errors) for each in run.assessments for judgement in each.judgements)
    if not errors and not run.decisions:
        return
    is_few = errors <= FEW_ERRORS
    entries = {(each.system, each.mode, each.direction) for each in run.documents}
    has_rivals = len(entries) > len({each.direction for each in run.documents})
    if is_few and len(run.documents) == 1 and not run.gate.failures:
        if (table := error_table(run)).rows:
            show(table)
    elif (is_few or run.gate.failures or not has_rivals) and (lines := error_lines(run)):
        out("\n".join(lines) + "\n")


def _show_scores(run: Run) -> None:
    if locales := account_tables.locale_table(run):
        show(locales)
    else:
        results = Results(run)
        show(mqm_tables.summary_table(results))
        by_domain = mqm_tables.domain_table(results)
        if by_domain and len(by_domain.rows) <= _MOST_DOMAIN_ROWS:
            show(by_domain)
        # A scorecard is of a whole delivery, so beside the scores of a part it has nothing to add.
        scores_a_part = results.scores and results.left_out_notes
        if run.gate.is_set or (len(run.scorecards) <= _MOST_SCORECARDS and not scores_a_part):
            show(account_tables.scorecard_table(run))
    if run.changes:
        show(change_counts_table(run.changes))
    if run.decisions:
        show(account_tables.review_table(run))


def exit_status(run: Run) -> int:
    """An incomplete run never passes, and has not failed either. Why it is incomplete is the last thing said."""
    verdicts = ((each.judge, judgement.verdict) for each in run.assessments for judgement in each.judgements)
    reasons = Counter((judge, verdict.reason) for judge, verdict in verdicts if not isinstance(verdict, Judged))
    for (judge, reason), count in reasons.most_common(_MOST_REASONS):
        say(f"{judge}: {count:,} not judged: {reason}")
    if reasons:
        windows = "1 window is" if run.unjudged == 1 else f"{run.unjudged:,} windows are"
        is_only_unasked = all(reason == Pending().reason for _, reason in reasons)
        advice = "Run judge run again to go on." if is_only_unasked else GO_ON
        say(f"{windows} not judged, and a document with such a window has no score. {advice}")
    elif run.missing_shards:
        say(f"These shards are missing: {', '.join(run.missing_shards)}. Give judge report the folders of all.")
    elif run.gate.status == "incomplete":
        say("Malformed rows were skipped, so the gate cannot pass. Correct them, and run it again.")
    else:
        return DONE if run.gate.passed else GATE_FAILED
    return INCOMPLETE
