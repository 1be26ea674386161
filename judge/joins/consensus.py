"""The judges' consensus as a judge of its own."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from judge.assessments import Assessment, Judgement
from judge.documents import Window, index_at
from judge.grouping import grouped
from judge.joins.votes import shared_marks, side_by_side, usual_votes
from judge.mqm import Judged, Pending, Verdict
from judge.problems import InputError
from judge.reviews.fates import with_review_of
from judge.runs.records import CONSENSUS, JudgeRecord
from judge.runs.review_log import Review
from judge.runs.run import Run
from judge.signature import Signature

Votes = bool | int
"""How many judges must find an error. True is the usual number, and False is no consensus."""


def without_consensus(run: Run) -> Run:
    """A joined run can have several."""
    judges = {name: record for name, record in run.judge_records.items() if not record.members}
    if len(judges) == len(run.judges):
        return run
    return replace(
        run, judge_records=judges, assessments=tuple(each for each in run.assessments if each.judge in judges)
    )


def check_votes(votes: Votes, judges: Collection[str]) -> None:
    if votes is False or votes is None:
        return
    if CONSENSUS in judges:
        raise InputError(f"A judge is named {CONSENSUS}, as their consensus would be. Give it another name.")
    if len(judges) < 2:
        raise InputError("A consensus needs at least two judges. Name another, or give several runs.")
    if votes is not True and (not isinstance(votes, int) or not 1 <= votes <= len(judges)):
        raise InputError(f"--votes {votes}: there are {len(judges)} judges. Give a number from 1 to {len(judges)}.")


def with_consensus(run: Run, votes: Votes) -> Run:
    """The run with one more judge: the errors that `votes` of the others found. With False, the run as it is."""
    if votes is False or votes is None:
        return run
    members = without_consensus(run)
    check_votes(votes, members.judges)
    needed = usual_votes(len(members.judges)) if votes is True else votes
    by_document = grouped(members.assessments, lambda each: each.document.id)
    agreed = [_consensus(assessments, len(members.judges), needed) for assessments in by_document.values()]
    parameters = (f"votes={needed}", f"of={'+'.join(members.judges)}")
    signature = Signature(judge=CONSENSUS, parameters=parameters)
    record = JudgeRecord(signature, typology=members.typology, members=tuple(members.judges))
    judges = {**members.judge_records, CONSENSUS: record}
    with_it = replace(members, judge_records=judges, assessments=(*members.assessments, *agreed))
    # An earlier consensus may have had other errors, and its decisions must follow the text like any others.
    return with_review_of(replace(with_it, review=Review()), run) if run.consensus_votes else with_it


def _consensus(assessments: Sequence[Assessment], judges: int, votes: int) -> Assessment:
    """A window that one judge has not judged is not judged: its vote is missing."""
    first = assessments[0]
    unjudged = [each.window for one in assessments for each in one.judgements if not isinstance(each.verdict, Judged)]
    windows = [judgement.window for judgement in first.judgements]
    waiting = {index for window in unjudged for index in _windows_under(window, windows)}
    judgements = []
    for opinions in side_by_side(assessments):
        verdict: Verdict = Pending("not every judge has judged it")
        if len(assessments) == judges and opinions.window.index not in waiting:
            verdict = Judged(shared_marks(opinions, votes))
        judgements.append(Judgement(opinions.window, verdict))
    return Assessment(CONSENSUS, first.document, tuple(judgements), first.sentences)


def _windows_under(window: Window, windows: Sequence[Window]) -> set[int]:
    """Of another judge's, which may be cut elsewhere."""
    found: set[int] = set()
    for side in ("source", "target"):
        start, end = getattr(window, side)
        if start < end:
            found.update(range(index_at(windows, side, start), index_at(windows, side, end - 1) + 1))
    return found or {min(window.index, len(windows) - 1)}
