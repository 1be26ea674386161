"""Store a person's decisions beside a judge's verdicts, and say what they change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from judge.assessments import Assessment
from judge.problems import InputError
from judge.runs import decisions
from judge.runs.decisions import Action, Decision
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
    """The run with the file's decisions added. If one of them does not fit the run, none is taken."""
    assessments = {(each.judge, each.document.id): each for each in run.assessments}
    incoming = decisions.read_decisions(path)
    for (judge, document), on_document in decisions.index(incoming).items():
        if (judge, document) not in assessments:
            raise InputError(f"{path}: this run has no verdict of {judge} on {document}. Is it another run's review?")
        _check_fit(on_document, assessments[judge, document], path)
    withdrawn = {(each.judge, each.document, each.error) for each in incoming if each.action == "withdraw"}
    merged = [each for group in decisions.index([*run.decisions, *incoming]).values() for each in group.values()]
    kept = [each for each in merged if (each.judge, each.document, each.error) not in withdrawn]
    return replace(run, decisions=tuple(kept))


def _check_fit(on_document: Mapping[str, Decision], assessment: Assessment, path: Path) -> None:
    ids = {each.id for each in decisions.unreviewed_errors(assessment)}
    for id, decision in on_document.items():
        fitting = decisions.fits(decision, assessment) if decision.action == "add" else id in ids
        if not fitting and decision.action != "withdraw":
            raise InputError(
                f"{path}: the decision {id} on {decision.document} fits nothing here. Is it another run's review?"
            )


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
