"""Store a person's decisions beside a judge's verdicts, and say what they change."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from judge.audits.intake import with_checks
from judge.reviews import merging, notices
from judge.reviews.review_intake import read_fates
from judge.runs import decisions
from judge.runs.audit_records import read_checks
from judge.runs.decisions import Action
from judge.runs.run import Run


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewCounts:
    """One judge's errors, by what the reviewer did with them."""

    judge: str
    accepted: int
    regraded: int
    rejected: int
    added: int
    undecided: int

    @property
    def precision(self) -> float | None:
        """The share of decided errors that were upheld."""
        upheld = self.accepted + self.regraded
        decided = upheld + self.rejected
        return upheld / decided if decided else None


def apply_review(run: Run, path: Path) -> Run:
    """The run with the file's decisions and checks merged in. A file that is about another run is refused whole."""
    checks = read_checks(path)
    run = with_checks(run, checks, path)
    fates = read_fates(run, path, is_vouched_for=bool(checks))
    merge = merging.merge(run.review, [fate.decision for fate in fates if fate.state != "lapsed"])
    stored = {each.key for each in run.current_decisions}
    waiting = [fate.decision for fate in fates if fate.state == "waits" and fate.decision.key not in stored]
    lapsing = [fate.decision for fate in fates if fate.state == "lapsed"]
    # The run's own record of a lapsed decision is the fuller one, as it quotes the text.
    known = {each.key: each for each in run.lapsed}
    lapsed = [*run.lapsed, *(each for each in lapsing if each.key not in known)]
    notices.say_lapsed([known.get(each.key, each) for each in lapsing])
    notices.say_waiting(waiting, path)
    notices.say_replaced(merge.replaced, path)
    notices.say_stale(merge.stale, path)
    return run.with_review(merge.review.model_copy(update={"lapsed": lapsed}))


def review_counts(run: Run) -> list[ReviewCounts]:
    actions: dict[str, Counter[Action | None]] = {judge: Counter() for judge in run.judges}
    for assessment in run.assessments:
        errors = decisions.reviewed_errors(assessment, run.decisions_on(assessment))
        actions[assessment.judge].update(each.action for each in errors)
    return [
        ReviewCounts(
            judge=judge,
            accepted=count["accept"],
            regraded=count["regrade"],
            rejected=count["reject"],
            added=count["add"],
            undecided=count[None],
        )
        for judge, count in actions.items()
    ]
