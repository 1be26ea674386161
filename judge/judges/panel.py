"""Put a command's work to its judges, side by side, or to one model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic

from judge.accounts import Account, Estimate, Watch
from judge.assessments import Assessment
from judge.engine.batch_files import BatchFiles
from judge.engine.engine import Engine
from judge.engine.requests import Replied, ReplyFormat, Request, Value
from judge.engine.spending_log import SpendingLog
from judge.judges.choices import choose_model
from judge.judges.protocol import Assignment, Findings, Judge, Setup
from judge.methods.omissions import charged_once
from judge.methods.prompter import Prompter
from judge.passages import aligned_sentences
from judge.settings import Settings
from judge.signature import Signature
from judge.version import __version__


@dataclass(frozen=True, slots=True)
class PanelResult:
    """Both are by judge, and `assessments` has one for each assignment.

    `ended_by` is the cancellation or storage failure that cut the work short. The caller saves, and then raises it.
    """

    assessments: dict[str, list[Assessment]]
    findings: dict[str, Findings]
    ended_by: BaseException | None


async def ask_judges(
    judges: Sequence[Judge],
    assignments: Sequence[Assignment],
    prompter: Prompter,
    settings: Settings,
    watch: Watch | None,
    files: BatchFiles | None = None,
    spending_log: SpendingLog | None = None,
) -> PanelResult:
    """Raises `InputError` or `StorageError` only before anything is sent."""
    cancelled = None
    async with Engine(settings, watch, files, spending_log) as engine:
        setup = Setup(settings, prompter, engine, watch)
        begun = {judge.name: await judge.begin(assignments, setup) for judge in judges}
        try:
            async with asyncio.TaskGroup() as tasks:
                for each in begun.values():
                    if not (settings.dry_run or isinstance(each, Findings)):
                        tasks.create_task(each.run())
        except asyncio.CancelledError as error:
            cancelled = error
    findings = {name: each if isinstance(each, Findings) else each.findings() for name, each in begun.items()}
    if settings.dry_run:
        findings = {name: _with_estimate(name, each) for name, each in findings.items()}
    assessments = {name: _assessments(name, each, assignments) for name, each in findings.items()}
    return PanelResult(assessments, findings, cancelled or engine.failure)


def run_signature(findings: Findings, settings: Settings, glossary: str | None, reference: str | None) -> Signature:
    """A judge's own signature, with the run's settings. `glossary` and `reference` are fingerprints."""
    terms_shown = "document" if settings.document_terms else "window"
    return replace(
        findings.signature,
        window=settings.window,
        cuts=None if settings.cuts == "sentences" else settings.cuts,
        gaps=settings.gaps,
        terms=terms_shown if settings.terms else "none",
        glossary=glossary,
        reference=reference if findings.signature.prompt else None,
        lemmas=settings.lemmatizer,
        matching="substrings" if settings.as_wmt25 and settings.document_terms else None,
        version=__version__,
    )


def _with_estimate(judge: str, findings: Findings) -> Findings:
    """A judge that gave no estimate makes no calls."""
    return replace(findings, account=replace(findings.account, estimate=findings.account.estimate or Estimate(judge)))


def _assessments(judge: str, findings: Findings, assignments: Sequence[Assignment]) -> list[Assessment]:
    return [
        Assessment(judge, each.document, charged_once(judgements), aligned_sentences(each.document, each.plan.links))
        for each, judgements in zip(assignments, findings.judgements, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class ModelReplies(Generic[Value]):
    """Each request's parsed reply, or None where there is none."""

    values: Sequence[Value | None]
    accounts: dict[str, Account]

    @property
    def unanswered(self) -> int:
        return sum(value is None for value in self.values)


async def ask_model(
    name: str, requests: Sequence[Request], reply_format: ReplyFormat[Value], settings: Settings, watch: Watch | None
) -> ModelReplies[Value]:
    model = choose_model(name, settings)
    async with Engine(settings, watch) as engine:
        work = engine.prepare(model, requests, reply_format)
        await engine.send(work)
    if engine.failure:
        raise engine.failure
    values = [result.value if isinstance(result, Replied) else None for result in work.results()]
    return ModelReplies(values, {name: work.account()})
