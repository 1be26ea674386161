"""A user's `Judge`, whose verdicts are validated and grounded as a function's are."""

import asyncio
import inspect
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from pydantic import ValidationError

from judge import escaping
from judge.accounts import Account
from judge.assessments import Judgement
from judge.documents import Document, Window
from judge.judges.function import is_being_cancelled
from judge.judges.protocol import Assignment, Findings, Judge, Judging, Setup
from judge.methods.grounding import ground
from judge.methods.user_errors import checked_errors, checked_quality_score, failure_reason
from judge.mqm import Failed, Judged, Pending, Typology, Verdict
from judge.problems import InputError, validation_cause
from judge.samples import merge_errors
from judge.signature import Signature

log = logging.getLogger(__name__)

_FINDINGS_PARTS = {"signature": Signature, "account": Account, "typology": Typology}


@dataclass(frozen=True, slots=True)
class CheckedJudge:
    """A fault in `begin` stops the command, as nothing is paid yet. A later one only fails this judge's windows."""

    judge: Judge

    @property
    def name(self) -> str:
        return self.judge.name

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> Findings | Judging:
        beginning = self.judge.begin(assignments, setup)
        if not inspect.isawaitable(beginning):
            raise InputError(f"{self.name}: begin must be a coroutine function. Write async def begin.")
        begun = await beginning
        if isinstance(begun, Findings):
            return _checked_findings(self.name, begun, assignments)
        if not isinstance(begun, Judging):
            raise InputError(f"{self.name}: begin returns judge.Findings or judge.Judging, not {type(begun).__name__}.")
        return _CheckedJudging(self.name, begun, assignments)


@dataclass(slots=True)
class _CheckedJudging:
    name: str
    judging: Judging
    assignments: Sequence[Assignment]
    failure: Failed | None = None

    async def run(self) -> None:
        try:
            await self.judging.run()
        except (Exception, asyncio.CancelledError) as error:
            if is_being_cancelled():
                raise
            self._fail(error)

    def findings(self) -> Findings:
        try:
            findings = _checked_findings(self.name, self.judging.findings(), self.assignments)
        except Exception as error:
            self._fail(error)
            pending = [[Judgement(window, Pending()) for window in each.windows] for each in self.assignments]
            findings = Findings(pending, Signature(judge=self.name))
        judgements = [list(map(self._failed_if_left, on_document)) for on_document in findings.judgements]
        return replace(findings, judgements=judgements)

    def _failed_if_left(self, judgement: Judgement) -> Judgement:
        if self.failure and isinstance(judgement.verdict, Pending):
            return replace(judgement, verdict=self.failure)
        return judgement

    def _fail(self, error: BaseException) -> None:
        log.warning("%s failed: %s", self.name, failure_reason(error), exc_info=error)
        self.failure = self.failure or Failed(failure_reason(error))


def _checked_findings(name: str, findings: Findings, assignments: Sequence[Assignment]) -> Findings:
    """Raises `InputError` if they do not answer the assignments. A bad verdict fails only its window."""
    for part, kind in _FINDINGS_PARTS.items():
        if not isinstance(getattr(findings, part, None), kind):
            raise InputError(f"{name} must give judge.Findings whose {part} is a judge.{kind.__name__}.")
    try:
        Signature.parse(str(findings.signature))
    except ValidationError as invalid:
        raise InputError(f"{name}: its signature cannot be stored ({validation_cause(invalid)}).") from None
    # A window that a judge skipped would make its document look better.
    try:
        answered = [[judgement.window.index for judgement in on_document] for on_document in findings.judgements]
    except (TypeError, AttributeError):
        answered = None
    if answered != [[window.index for window in each.windows] for each in assignments]:
        raise InputError(f"{name} must give one judgement for each window of each assignment, in their order.")

    def checked(given: Judgement, document: Document, window: Window) -> Judgement:
        try:
            return Judgement(
                window, _checked_verdict(given.verdict, document, window, findings.typology), given.context
            )
        except (TypeError, ValueError, OverflowError) as error:
            return Judgement(window, Failed(failure_reason(error)), given.context)

    pairs = zip(assignments, findings.judgements, strict=True)
    judgements = [list(map(checked, given, repeat(each.document), each.windows)) for each, given in pairs]
    return replace(findings, judgements=judgements)


def _checked_verdict(verdict: object, document: Document, window: Window, typology: Typology) -> Verdict:
    if isinstance(verdict, Pending):
        return Pending(_text(verdict.reason))
    if isinstance(verdict, Failed):
        return Failed(_text(verdict.reason), verdict.reply and _text(verdict.reply))
    return _grounded(verdict, document, window, typology)


def _grounded(verdict: object, document: Document, window: Window, typology: Typology) -> Judged:
    if not isinstance(verdict, Judged):
        raise TypeError(f"a verdict is judge.Judged, Failed or Pending, and this one is {type(verdict).__name__}")
    samples = tuple(_grounded(sample, document, window, typology) for sample in verdict.samples)
    if samples:
        errors = merge_errors([sample.errors for sample in samples])
    else:
        errors = ground(checked_errors(verdict.errors, typology), document, window, typology)
    return Judged(errors, checked_quality_score(verdict.quality_score), verdict.reply and _text(verdict.reply), samples)


def _text(value: object) -> str:
    return escaping.encodable(str(value))
