"""A judge that is asked only about the windows on which it has no verdict yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge.assessments import Judgement
from judge.judges.protocol import Assignment, Findings, Judge, Judging, Setup, with_changed_findings

Kept = Mapping[str, Mapping[int, Judgement]]
"""By document id, then by window index."""


@dataclass(frozen=True, slots=True)
class KeepingJudge:
    judge: Judge
    kept: Kept

    @property
    def name(self) -> str:
        return self.judge.name

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> Findings | Judging:
        rest = []
        for assignment in assignments:
            kept = self.kept.get(assignment.document.id, {})
            if windows := [window for window in assignment.windows if window.index not in kept]:
                rest.append(replace(assignment, windows=windows))
        begun = await self.judge.begin(rest, setup)
        return with_changed_findings(begun, lambda findings: _with_kept(findings, assignments, self.kept))


def _with_kept(findings: Findings, assignments: Sequence[Assignment], kept: Kept) -> Findings:
    fresh = (judgement for on_document in findings.judgements for judgement in on_document)
    judgements = []
    for assignment in assignments:
        known = kept.get(assignment.document.id, {})
        judgements.append([known.get(window.index) or next(fresh) for window in assignment.windows])
    return replace(findings, judgements=judgements)
