"""Judges side by side, on the documents that all of them completed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, combinations
from typing import Any

from judge.assessments import Assessment, Judgement
from judge.joins.consensus import without_consensus
from judge.joins.votes import WindowOpinions, agreed_errors, side_by_side, usual_votes
from judge.mqm import Judged
from judge.problems import InputError
from judge.results.document_scores import document_scores
from judge.results.judge_pairs import JudgeAgreement, JudgePair, judge_agreement
from judge.runs.decisions import Review
from judge.runs.records import CONSENSUS, JudgeRecord
from judge.runs.run import Run
from judge.signature import Signature
from judge.stats.grouping import grouped


@dataclass(frozen=True, slots=True)
class Comparison:
    """`run` has the shared documents, with the consensus as one more judge. `left_out` counts the other documents."""

    run: Run
    left_out: int
    agreements: Sequence[JudgeAgreement]

    @property
    def pairs(self) -> list[dict[str, Any]]:
        """The agreement of each two judges, as a row for JSON or a data frame."""
        return [asdict(agreement) for agreement in self.agreements]


def compare(run: Run, windows: int = 10) -> Comparison:
    """`windows` is how many of the windows on which two judges differ most are listed."""
    run = without_consensus(run)
    judges = list(run.judges)
    if len(judges) < 2:
        raise InputError(f"There is only one judge ({judges[0]}). Give a run with two, or several runs.")
    shared = _complete_for_every_judge(run)
    if not shared:
        raise InputError("No document is complete for every judge. Finish the runs, or give runs of the same input.")
    opinions_by_document = [side_by_side(assessments) for assessments in shared]
    votes = usual_votes(len(judges))

    by_judge = grouped(chain.from_iterable(shared), lambda each: each.judge)
    by_judge[CONSENSUS] = [
        _consensus(assessments[0], opinions, votes)
        for assessments, opinions in zip(shared, opinions_by_document, strict=True)
    ]
    joint = replace(
        run,
        assessments=tuple(chain.from_iterable(by_judge.values())),
        judge_records={**run.judge_records, CONSENSUS: JudgeRecord(Signature(judge=CONSENSUS))},
        review=Review(),
    )

    scores = document_scores(joint)
    opinions = list(chain.from_iterable(opinions_by_document))
    agreements = [
        judge_agreement(JudgePair(judge, other), scores, by_judge[judge], opinions, run.scoring.weights, windows)
        for judge, other in combinations(judges, 2)
    ]
    return Comparison(joint, len(run.documents) - len(shared), agreements)


def _consensus(first: Assessment, windows: Sequence[WindowOpinions], votes: int) -> Assessment:
    """Its errors keep the share of judges that found them."""
    judgements = [Judgement(each.window, Judged(agreed_errors(each, votes))) for each in windows]
    return replace(first, judge=CONSENSUS, judgements=tuple(judgements))


def _complete_for_every_judge(run: Run) -> list[list[Assessment]]:
    """For each such document, its assessments in the order of the judges."""
    complete = [each for each in run.assessments if each.complete]
    shared = []
    for assessments in grouped(complete, lambda each: each.document.id).values():
        by_judge = {each.judge: each for each in assessments}
        if len(by_judge) == len(run.judges):
            shared.append([by_judge[judge] for judge in run.judges])
    return shared
