"""Print what a run came to, and choose the exit status."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.cli.status import DONE, GATE_FAILED, INCOMPLETE
from judge.cli.terminal import out, say, show
from judge.report import account_tables, mqm_tables
from judge.runs.records import JudgeRecord
from judge.runs.run import Run

_MOST_CARDS, _MOST_ERRORS = 4, 12


def show_estimates(accounts: Mapping[str, Mapping[str, Any]]) -> None:
    typed = {judge: JudgeRecord.from_json(judge, account).account for judge, account in accounts.items()}
    show(account_tables.estimate_table(typed))


def show_spending(accounts: Mapping[str, Mapping[str, Any]]) -> None:
    """On standard error, as it is no result."""
    for judge, account in accounts.items():
        usage = account["usage"]
        if usage["calls"] or usage["from_cache"]:
            cached = usage["cached_tokens"] / max(1, usage["prompt_tokens"])
            money = (
                "no price known"
                if account["cost"] is None
                else f"${account['cost']:,.2f}, ${account['saved']:,.2f} saved"
            )
            say(
                f"{judge}: {usage['calls']:,} calls, {usage['from_cache']:,} replies from the cache; "
                f"{usage['prompt_tokens']:,} prompt tokens, {usage['cached_tokens']:,} cached ({cached:.0%}); "
                f"{money}."
            )


def warn_of_old_exports(folder: Path) -> None:
    """They are not made again unasked, as somebody may have signed one."""
    if any(folder.glob("exports/*")):
        say(f"{folder / 'exports'} is from before this. To bring it up to date: judge export {folder}")


def conclude(run: Run, results: mqm_tables.Results | None = None) -> int:
    """An incomplete run never passes, and has not failed either: it exits with 3."""
    if 0 < sum(len(each.errors) for assessment in run.assessments for each in assessment.judgements) <= _MOST_ERRORS:
        show(account_tables.error_table(run))
    show(mqm_tables.summary_table(results or mqm_tables.Results(run)))
    if run.gate.is_set or len(run.scorecards) <= _MOST_CARDS:
        show(account_tables.scorecard_table(run))
    if run.decisions:
        show(account_tables.review_table(run))
    out(f"Signature: {run.signature}")
    if not run.complete:
        for (judge, reason), count in Counter((judge, each.reason) for judge, each in run.failures()).most_common(5):
            say(f"{judge}: {count:,} failed: {reason}")
        if run.unjudged:
            say(f"{run.unjudged:,} windows are not judged, so their documents have no score. Run it again to go on.")
        return INCOMPLETE
    return DONE if run.gate.passed else GATE_FAILED
