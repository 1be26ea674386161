"""Store a person's decisions beside a judge's verdicts, and say what they change."""

from collections import Counter
from dataclasses import dataclass

from judge.runs import decisions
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
