"""A language model as a judge, under the run's method."""

import asyncio
import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from judge.assessments import Judgement
from judge.documents import Document, Window
from judge.engine.requests import GivenUp, NotAsked, Replied, Result
from judge.engine.work import Work
from judge.judges.protocol import Assignment, Findings, Setup
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.certain_errors import CertainErrors
from judge.methods.grounding import ground
from judge.methods.method import Reply
from judge.methods.window_prompts import DocumentPrompts, WindowRequest
from judge.mqm import MQM_TYPOLOGY, Failed, Judged, Pending
from judge.providers.models import Model
from judge.samples import combine
from judge.signature import Signature, fingerprint

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LlmJudge:
    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    async def begin(self, assignments: Sequence[Assignment], setup: Setup) -> "_ModelJudging":
        requests = []
        certain = [
            CertainErrors(each.plan, setup.prompter.method.typology, setup.prompter.gaps) for each in assignments
        ]
        for assignment, known in zip(assignments, certain, strict=True):
            prompts = DocumentPrompts(setup.prompter, assignment.plan)
            for window in filter(known.needs_a_model, assignment.windows):
                for repeat in range(setup.settings.repeats):
                    requests.append(prompts.request(window, self.model.context, repeat, assignment.rank))
            # Lets Ctrl-C through.
            await asyncio.sleep(0)
        work = setup.engine.prepare(self.model, requests, setup.prompter.reply_format)
        return _ModelJudging(self.model, assignments, certain, setup, work)


@dataclass(frozen=True, slots=True)
class _ModelJudging:
    model: Model
    assignments: Sequence[Assignment]
    certain: Sequence[CertainErrors]
    """For each assignment."""
    setup: Setup
    work: Work[Reply]

    async def run(self) -> None:
        await self.setup.engine.send(self.work)

    def findings(self) -> Findings:
        results = self.work.results()
        in_order = iter(results)
        judgements = [
            self._judgements(assignment, in_order, certain)
            for assignment, certain in zip(self.assignments, self.certain, strict=True)
        ]
        replies = [result for result in results if isinstance(result, Replied)]
        signature = replace(self._signature(replies), context_cut=self._least_cut_context(replies))
        typology = self.setup.prompter.method.typology
        return Findings(
            judgements, signature, self.work.account(), typology, self.model.endpoint or None, self._prompt()
        )

    def _prompt(self) -> str | None:
        """That of a document with terms, if any has them."""
        plans = (each.plan for each in self.assignments)
        plan = max(plans, key=lambda each: any(window.terms for window in each.windows), default=None)
        return DocumentPrompts(self.setup.prompter, plan).specimen() if plan else None

    def _judgements(
        self, assignment: Assignment, results: Iterator[Result[Reply]], certain: CertainErrors
    ) -> list[Judgement]:
        """It takes the document's samples from `results`."""
        settings = self.setup.settings
        windows = list(filter(certain.needs_a_model, assignment.windows))
        samples = [list(islice(results, settings.repeats)) for _ in windows]
        verdicts = [self._grounded(assignment.document, *each) for each in zip(windows, samples, strict=True)]
        certain.leave_out_reported(error for own in verdicts for verdict in own for error in verdict.errors)
        asked = {
            window.index: _judgement(window, own_samples, [certain.added_to(each, window) for each in own_verdicts])
            for window, own_samples, own_verdicts in zip(windows, samples, verdicts, strict=True)
        }
        return [
            asked.get(window.index)
            or Judgement(window, Pending() if settings.dry_run else combine([certain.alone(window)] * settings.repeats))
            for window in assignment.windows
        ]

    def _grounded(self, document: Document, window: Window, samples: Sequence[Result[Reply]]) -> list[Judged]:
        typology = self.setup.prompter.method.typology
        return [
            Judged(ground(each.value.errors, document, window, typology), each.value.quality_score, each.text)
            for each in samples
            if isinstance(each, Replied)
        ]

    def _least_cut_context(self, replies: Sequence[Replied[Reply]]) -> int | None:
        """If the server could not take a prompt, so that it showed less than `--context`. That is also said."""
        requests = [reply.request for reply in replies if isinstance(reply.request, WindowRequest)]
        cut = [request.context for request in requests if request.context < self.model.context]
        if cut:
            log.warning(
                "%s: the context was cut for %s of %s replies, to as little as %s tokens, as the prompts were too long "
                "for the server. After giving it a longer context, run: judge cache prune --too-long",
                *(self.model.name, f"{len(cut):,}", f"{len(replies):,}", f"{min(cut):,}"),
            )
        return min(cut, default=None)

    def _signature(self, replies: Sequence[Replied[Reply]]) -> Signature:
        model, prompter = self.model, self.setup.prompter
        method = prompter.method
        parameters = [f"{name}={json.dumps(value, sort_keys=True)}" for name, value in sorted(model.parameters.items())]
        served = None if self.work.served == model.id else self.work.served
        signature = Signature(
            judge=model.label,
            parameters=tuple(parameters),
            served=served if replies else "",
            method=None if method.name == DEFAULT_METHOD else method.name,
            typology=None if method.typology == MQM_TYPOLOGY else fingerprint(json.dumps(dict(method.typology.types))),
            suggestions=getattr(method, "suggestions", False) or None,
            result=None if prompter.result == "mqm" else prompter.result,
            prompt=prompter.template.fingerprint,
            instructions=prompter.instructions_name or "none",
            examples=prompter.examples.name if prompter.examples else None,
            context=model.context if prompter.shows_context else None,
            max_errors=model.max_items(prompter.reply_format.schema),
            repeats=self.setup.settings.repeats,
        )
        return signature.without(field for reply in replies for field in reply.refused_fields)


def _judgement(window: Window, samples: Sequence[Result[Reply]], verdicts: Sequence[Judged]) -> Judgement:
    """A window is judged only when all of its samples are."""
    for sample in samples:
        if isinstance(sample, GivenUp):
            return Judgement(window, Failed(sample.reason, sample.text))
    for sample in samples:
        if isinstance(sample, NotAsked):
            return Judgement(window, Pending(sample.reason))
    assert isinstance(samples[0], Replied) and isinstance(samples[0].request, WindowRequest)
    return Judgement(window, combine(verdicts), samples[0].request.excerpt)
