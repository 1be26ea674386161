"""Have each judge give its verdicts on planned windows."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from judge.documents import Document, Link, Window
from judge.engine.asking import Answers, Watch, ask
from judge.engine.estimates import Estimate
from judge.engine.jobs import Replied, Result, Tally
from judge.evaluation import parallel
from judge.judges import rules
from judge.judges.grounding import ground
from judge.judges.prompts import DocumentPrompts, Prompter
from judge.judges.protocol import Request
from judge.judges.replies import MQM
from judge.judges.specs import Spec
from judge.mqm import Failed, Pending, Verdict
from judge.runs.records import Assessment, Judgement
from judge.runs.samples import combine
from judge.settings import Settings
from judge.windows.plan import Plan

log = logging.getLogger(__name__)

Assignment = tuple[Plan, Sequence[Window]]
"""A plan, and those of its windows that are to be judged."""


@dataclass(frozen=True, slots=True)
class Judging:
    """`assessments` has, for each judge, one for each assignment. See `Asked` for `ended_by`."""

    assessments: dict[str, list[Assessment]]
    accounts: dict[str, dict[str, Any]]
    ended_by: BaseException | None


def account(tally: Tally, estimate: Estimate, dry_run: bool) -> dict[str, Any]:
    """A judge's usage and cost, as `run.json` holds them."""
    usage = {"calls": tally.calls, "from_cache": tally.from_cache, "rate_limited": tally.rate_limited}
    usage |= {f"{name}_tokens": count for name, count in asdict(tally.usage).items()}
    found = {"usage": usage, "cost": tally.cost, "saved": tally.saved, "stopped": tally.stopped}
    return found | ({"estimate": asdict(estimate)} if dry_run else {})


async def judge_windows(
    assignments: Sequence[Assignment],
    specs: Sequence[Spec],
    prompter: Prompter,
    settings: Settings,
    watch: Watch | None,
) -> Judging:
    models = [spec for spec in specs if spec.provider != "rules"]
    assessments: dict[str, list[Assessment]] = {}
    accounts: dict[str, dict[str, Any]] = {}
    for spec in specs:
        if spec.provider == "rules":
            tally = Tally(spec.name)
            assessments[spec.name] = await _by_rules(assignments, settings, tally, watch)
            accounts[spec.name] = account(tally, Estimate(spec.name), settings.dry_run)

    by_context: dict[int, list[Request]] = {spec.context or settings.context: [] for spec in models}
    for plan, windows in assignments if models else ():
        prompts = DocumentPrompts(prompter, plan)
        for context, requests in by_context.items():
            requests += [prompts.request(w, context, repeat) for w in windows for repeat in range(settings.repeats)]
        await asyncio.sleep(0)
    asked = await ask(models, {s.name: by_context[s.context or settings.context] for s in models}, MQM, settings, watch)
    for name, answers in asked.answers.items():
        assessments[name] = _by_model(name, assignments, answers, settings)
        accounts[name] = account(answers.tally, answers.estimate, settings.dry_run)
    return Judging({spec.name: assessments[spec.name] for spec in specs}, accounts, asked.ended_by)


async def _by_rules(
    assignments: Sequence[Assignment], settings: Settings, tally: Tally, watch: Watch | None
) -> list[Assessment]:
    log.warning("%s", rules.NOTICE)
    if watch and not settings.dry_run:
        watch(tally)
    # The probe gives one plan many times, with other windows.
    plans = list({id(plan): plan for plan, _ in assignments}.values())
    tally.total = len(plans)
    verdicts: Sequence[Sequence[Verdict]] = [[Pending()] * len(plan.windows) for plan in plans]
    if not settings.dry_run:
        check = partial(rules.judge, lemmatizer=settings.lemmatizer)
        verdicts = await parallel.each(check, plans, [plan.document for plan in plans], settings.workers, tally)
    found = dict(zip(map(id, plans), verdicts, strict=True))
    return [
        Assessment(tally.judge, plan.document, tuple(Judgement(w, found[id(plan)][w.index]) for w in windows))
        for plan, windows in assignments
    ]


def _by_model(name: str, assignments: Sequence[Assignment], answers: Answers, settings: Settings) -> list[Assessment]:
    results = iter([Pending()] * len(answers.results) if settings.dry_run else answers.results)
    return [
        Assessment(
            name,
            plan.document,
            tuple(_judgement(plan.document, w, [next(results) for _ in range(settings.repeats)]) for w in windows),
        )
        for plan, windows in assignments
    ]


def _judgement(document: Document, window: Window, samples: list[Result]) -> Judgement:
    """A window is judged only when all its samples are."""
    replies = [sample for sample in samples if isinstance(sample, Replied)]
    missing = [sample for sample in samples if not isinstance(sample, Replied)]
    if missing:
        return Judgement(window, next((sample for sample in missing if isinstance(sample, Failed)), missing[0]))
    verdict = combine([ground(reply.value, reply.text, document, window) for reply in replies])
    excerpt = replies[0].request.excerpt
    return Judgement(window, verdict, Link(*excerpt) if excerpt else None)
