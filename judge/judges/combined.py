"""`rules+MODEL`: one judge that reports the errors of both, each once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from judge.assessments import Judgement
from judge.documents import Document, Span, overlap
from judge.judges.protocol import Assignment, Findings, Judge, Judging, Setup, with_changed_findings
from judge.judges.rules_judge import RulesJudge
from judge.mqm import SEVERITIES, Judged, MqmError
from judge.samples import merge_errors
from judge.segments import segments_in

PREFIX = "rules+"
# Two spans are the same words if they share this much of what they cover together.
_LEAST_SHARED = 0.5
_SYNTAX_CHECKS = ("placeholder", "icu", "plural-forms", "tag", "link", "code", "rendering")
"""What these find breaks the product, so no remark on the words around it may stand in its place."""


@dataclass(frozen=True, slots=True)
class CombinedJudge:
    name: str
    rules: RulesJudge
    model: Judge
    regraded: tuple[str, ...] | None = None
    """None with all the rules. A few checks are part of the method, and the signature names only what they change."""

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> Findings | Judging:
        begun = await self.model.begin(assignments, setup)
        checked = await self.rules.begin(assignments, setup)
        return with_changed_findings(begun, lambda found: self._joined(found, checked, assignments))

    def _joined(self, found: Findings, checked: Findings, assignments: Sequence[Assignment]) -> Findings:
        judgements = [
            [_combined(*both, assignment.document) for both in zip(by_model, by_rules, strict=True)]
            for assignment, by_model, by_rules in zip(assignments, found.judgements, checked.judgements, strict=True)
        ]
        signature = found.signature
        if self.regraded is None:
            signature = signature.with_rules(checked.signature)
        else:
            signature = replace(signature, parameters=(*signature.parameters, *self.regraded))
        return replace(found, judgements=judgements, signature=signature)


def without_checks(judgement: Judgement) -> Judgement:
    """The model's part of a verdict, as the rules judge a redelivery again."""

    def own(verdict: Judged) -> Judged:
        errors = tuple(error for error in verdict.errors if error.check is None)
        return replace(verdict, errors=errors, samples=tuple(map(own, verdict.samples)))

    return replace(judgement, verdict=own(judgement.verdict)) if isinstance(judgement.verdict, Judged) else judgement


def _combined(by_model: Judgement, by_rules: Judgement, document: Document) -> Judgement:
    """What the model has not judged is not judged, whatever the rules find."""
    verdict = by_model.verdict
    if not isinstance(verdict, Judged):
        return by_model
    segments = {segment.target for segment in segments_in(document, by_model.window)}
    samples = tuple(
        replace(each, errors=_each_once(each.errors, by_rules.errors, segments)) for each in verdict.samples
    )
    errors = (
        merge_errors([each.errors for each in samples])
        if samples
        else _each_once(verdict.errors, by_rules.errors, segments)
    )
    return replace(by_model, verdict=replace(verdict, errors=errors, samples=samples))


def _each_once(
    reported: Sequence[MqmError], checked: Sequence[MqmError], segments: Collection[Span]
) -> tuple[MqmError, ...]:
    """Of an error that both found, the more severe account stands, and else the model's, which explains more."""
    errors = list(reported)
    unpaired = dict(enumerate(reported))
    for error in checked:
        same = next((index for index, each in unpaired.items() if _is_same(error, each, segments)), None)
        if same is None:
            errors.append(error)
        elif SEVERITIES.index(error.severity) > SEVERITIES.index(unpaired.pop(same).severity):
            errors[same] = error
    return tuple(errors)


def _is_same(checked: MqmError, reported: MqmError, segments: Collection[Span]) -> bool:
    both_of_terms = checked.category.lower() == reported.category.lower() == "terminology"
    same_kind = both_of_terms or checked.type.lower() == reported.type.lower()
    if checked.place and reported.place:
        if same_kind or checked.check == "code":
            return overlap(checked.place, reported.place) > 0
        if checked.check in _SYNTAX_CHECKS:
            return checked.place == reported.place and checked.place not in segments
        # A check that cannot name the words marks the whole segment, which says nothing of which fault it is.
        return checked.place not in segments and _share(checked.place, reported.place) >= _LEAST_SHARED
    if checked.source_place and reported.source_place:
        return same_kind and overlap(checked.source_place, reported.source_place) > 0
    return same_kind and (checked.segment or "") in (reported.segment or "").split(", ")


def _share(one: Span, other: Span) -> float:
    return overlap(one, other) / (max(one[1], other[1]) - min(one[0], other[0]))
