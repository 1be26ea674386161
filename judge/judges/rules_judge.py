"""The rules as a judge."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from judge import parallel, rules
from judge.accounts import Tally
from judge.assessments import Judgement
from judge.judges.protocol import Assignment, Findings, Setup
from judge.methods.mqm_core import MQM_CORE, in_core
from judge.mqm import Judged, Pending, Verdict
from judge.quiet_repeats import warn_once
from judge.rules.checks import DEFAULT_RULES, RulesSettings
from judge.signature import Signature

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RulesJudge:
    name: ClassVar[str] = "rules"
    is_alone: bool = True
    """Otherwise the run has another judge, and the advice to name a model is not given."""
    settings: RulesSettings = DEFAULT_RULES

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> Findings:
        if self.is_alone:
            warn_once(log, rules.NOTICE)
        verdicts = await self._verdicts_by_plan(assignments, setup)
        is_core = setup.prompter.method.typology == MQM_CORE
        if is_core:
            verdicts = {plan: list(map(_in_core, each)) for plan, each in verdicts.items()}
        judgements = [
            [Judgement(window, verdicts[id(each.plan)][window.index]) for window in each.windows]
            for each in assignments
        ]
        instructions = setup.prompter.instructions_name
        unread = instructions and f"{instructions}(unread)"
        signature = Signature(judge=self.name, parameters=self.settings.differences(), instructions=unread)
        if is_core:
            return Findings(judgements, replace(signature, typology="mqm-core"), typology=MQM_CORE)
        return Findings(judgements, signature)

    async def _verdicts_by_plan(self, assignments: Sequence[Assignment], setup: Setup) -> dict[int, Sequence[Verdict]]:
        # The probe gives one plan many times, with other windows.
        plans = list({id(each.plan): each.plan for each in assignments}.values())
        settings = setup.settings
        if settings.dry_run:
            return {id(plan): [Pending()] * len(plan.windows) for plan in plans}
        tally = Tally(self.name, total=len(plans))
        setup.show_progress(tally)
        check = partial(
            rules.judge, lemmatizer=settings.lemmatizer, settings=self.settings, checks_terms=settings.terms
        )
        verdicts = await parallel.map_documents(
            check, plans, [plan.document for plan in plans], settings.workers, tally
        )
        return dict(zip(map(id, plans), rules.with_consistency(plans, verdicts, self.settings), strict=True))


def _in_core(verdict: Verdict) -> Verdict:
    return replace(verdict, errors=tuple(map(in_core, verdict.errors))) if isinstance(verdict, Judged) else verdict
