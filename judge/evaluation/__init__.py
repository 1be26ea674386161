"""The main job, from documents to a run."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from judge.documents import Document, separate_variants
from judge.engine.asking import Watch
from judge.evaluation.blocking import wait_for
from judge.evaluation.judging import judge_windows
from judge.evaluation.method import glossary_name, method
from judge.evaluation.planning import choose, plan_all
from judge.evaluation.saving import save
from judge.judges.prompts import Prompter
from judge.judges.specs import resolve
from judge.mqm import Weights
from judge.problems import StorageError
from judge.runs.decisions import stored_decisions
from judge.runs.records import JudgeRecord, RunSettings
from judge.runs.run import Run
from judge.runs.scoring import Scoring
from judge.runs.writing import check_writable
from judge.settings import Settings

# Paths stay on this machine, and a URL can hold a password.
_NOT_RECORDED = {"cache", "config", "base_url", "api_key_env", "prompt", "instructions"}


async def evaluate_async(
    documents: Iterable[Document],
    judges: str | Sequence[str] = "rules",
    *,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    watch: Watch | None = None,
    **settings: Any,
) -> Run:
    """Judge the documents. With `out`, write the run folder, and with `report` its tables, plots and page too.

    `settings` are the flags of `judge run`: `window=3`, `gaps=False`, `max_cost=20`, `dry_run=True` and so on.
    Windows that could not be judged raise nothing: check `Run.complete`. Bad input raises `InputError` before
    anything is sent, and a cache or folder that cannot be written raises `StorageError`.
    """
    chosen = Settings.of(**settings)
    specs = resolve([judges] if isinstance(judges, str) else judges or ["rules"], chosen)
    prompter = Prompter(chosen)
    chosen = chosen.model_copy(update={"gaps": prompter.gaps})
    everything = separate_variants(list(documents))
    shard = choose(everything, chosen.shard)
    if out is not None:
        check_writable(Path(out))
        stored_decisions(Path(out))

    plans = await plan_all(shard, chosen, watch)
    judging = await judge_windows([(plan, plan.windows) for plan in plans], specs, prompter, chosen, watch)
    glossary = glossary_name(everything, chosen)
    run = Run(
        tuple(assessment for assessments in judging.assessments.values() for assessment in assessments),
        {
            spec.name: JudgeRecord.from_json(
                spec.name,
                {"method": method(spec, chosen, prompter, glossary), "endpoint": spec.endpoint or None}
                | judging.accounts[spec.name],
            )
            for spec in specs
        },
        Scoring(Weights.parse(chosen.weights), chosen.aggregate),
        RunSettings.from_json(chosen.model_dump(mode="json", exclude=_NOT_RECORDED)),
    )
    try:
        if out is not None:
            run = save(run, Path(out), chosen.dry_run, report and not judging.ended_by)
    except StorageError as error:
        error.after_sending = True
        if not judging.ended_by:
            raise
    if judging.ended_by:
        raise judging.ended_by
    return run


def evaluate(
    documents: Iterable[Document],
    judges: str | Sequence[str] = "rules",
    *,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    watch: Watch | None = None,
    **settings: Any,
) -> Run:
    """`evaluate_async` for plain code. It also works inside a notebook's running event loop."""
    return wait_for(evaluate_async(documents, judges, out=out, report=report, watch=watch, **settings))
