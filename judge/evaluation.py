"""`judge run`: the main job, from documents to a run."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from judge.accounts import Watch
from judge.blocking import blocking
from judge.documents import Document
from judge.engine.spending_log import SpendingLog
from judge.joins.consensus import Votes, check_votes, with_consensus
from judge.judges import request_files
from judge.judges.choices import JudgeChoices, choose_judges
from judge.judges.config import read_config
from judge.judges.panel import PanelResult, ask_judges, run_signature
from judge.judges.protocol import Assignment
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.method import Method
from judge.methods.prompter import Prompter
from judge.options import CallOptions, MethodOptions, ScoringOptions
from judge.problems import InputError, StorageError
from judge.readers.ignoring import leave_out
from judge.readers.patterns import patterns_of
from judge.report.folder import check_destination, save_new_run
from judge.reviews.ratings_as_examples import read_examples
from judge.reviews.since import continuation, following
from judge.runs.arguments import RunOrFolder, Runs, named_run
from judge.runs.records import CONSENSUS, JudgeRecord, RunSettings, Sample
from judge.runs.run import Run
from judge.runs.term_uses import with_reference_terms
from judge.selection import checked_documents, shard_of, source_of, source_ranks
from judge.settings import PathName, Settings, listed_paths, takes_options
from judge.windows.plan import plan_all

# Paths stay on this machine, and a URL can hold a password.
_NOT_RECORDED = {"cache", "config", "base_url", "api_key_env", "prompt", "instructions"}
_INTERNAL = {"method_context", "delivery", "as_wmt25", "given"}


@takes_options(*MethodOptions.names(), *ScoringOptions.names(), *CallOptions.names(), "encoding", "shard", "sample")
async def evaluate_async(
    documents: Iterable[Document],
    judges: JudgeChoices | None = "rules",
    *,
    out: PathName | None = None,
    since: RunOrFolder | None = None,
    report: bool = True,
    watch: Watch | None = None,
    method: Method | PathName | None = None,
    consensus: Votes = False,
    examples: Runs | None = None,
    ignore: str | Iterable[str] | None = None,
    write_requests: PathName | None = None,
    read_replies: PathName | Iterable[PathName] | None = None,
    **options: Any,
) -> Run:
    """Judge the documents. With `out`, write the run folder, and with `report` its tables, plots and page too.

    A judge is a name such as `rules` or `openai:MODEL`, a function of a document and a window, or a `Judge`. The
    other keywords are the flags of `judge run`, and None is a flag's default.

    Windows that could not be judged raise nothing: check `Run.complete`. Bad input raises `InputError` before
    anything is sent, and a cache or folder that cannot be written raises `StorageError`.
    """
    reply_files = listed_paths(read_replies)
    if reply_files and options.get("dry_run"):
        raise InputError("--read-replies stores replies, and --dry-run changes nothing. Give one.")
    if write_requests and not reply_files:
        options["dry_run"] = True
    prompter = Prompter(method or DEFAULT_METHOD, Settings.of(**options))
    settings = prompter.settings
    config = read_config(settings.config)
    all_documents = checked_documents(documents)
    if patterns := patterns_of(config.ignore) + patterns_of(ignore):
        all_documents = leave_out(all_documents, patterns)
    chosen = choose_judges(judges, settings, for_markdown=any(each.markdown for each in all_documents))
    judge_names = [judge.name for judge in chosen]
    check_votes(consensus, judge_names)
    ranks = source_ranks(all_documents, settings.seed)
    sampled = [each for each in all_documents if ranks[source_of(each)] < (settings.sample or len(ranks))]
    to_judge = shard_of(sampled, settings.shard)
    prompter.check_references(to_judge)
    if examples:
        prompter.show_examples(read_examples(examples, all_documents, settings.encoding))
    names = config.names.limited_to((each.system for each in to_judge), judge_names)
    if out is not None:
        check_destination(Path(out), judge_names + [CONSENSUS] * bool(consensus), report and not settings.dry_run)
    if write_requests:
        request_files.check_request_file(Path(write_requests))
    files = request_files.read_replies(reply_files) if write_requests or reply_files else None
    earlier = None if since is None else named_run(since)

    if settings.terms and not settings.dry_run:
        to_judge = with_reference_terms(to_judge)
    plans = await plan_all(to_judge, settings, watch)
    if earlier:
        continued = await continuation(earlier, chosen, plans, prompter, settings)
        chosen, plans = continued.judges, continued.plans
    if prompter.examples:
        prompter.examples.say_how_many(plans)
    assignments = [Assignment(plan, plan.windows, ranks[source_of(plan.document)]) for plan in plans]
    spending_log = None if out is None else SpendingLog(Path(out))
    panel = await ask_judges(chosen, assignments, prompter, settings, watch, files, spending_log)
    if files:
        request_files.conclude(files, Path(write_requests) if write_requests else None)
    run = _run_of(panel, all_documents, prompter, sources=len(ranks)).with_names(names)
    if not settings.dry_run:
        run = with_consensus(run, consensus)
    if earlier and not settings.dry_run:
        run = following(run, earlier)
    try:
        if out is not None and spending_log:
            run = save_new_run(run, Path(out), spending_log, settings.dry_run, report and not panel.ended_by)
    except StorageError as error:
        error.after_sending = True
        raise panel.ended_by or error from None
    if panel.ended_by:
        raise panel.ended_by
    return run


evaluate = blocking(evaluate_async)


def _run_of(panel: PanelResult, documents: Sequence[Document], prompter: Prompter, sources: int) -> Run:
    settings = prompter.settings
    glossary = _glossary_fingerprint(documents) if settings.terms else "none"
    records = {}
    for name, findings in panel.findings.items():
        signature = run_signature(findings, settings, glossary, prompter.reference_fingerprint(documents))
        records[name] = JudgeRecord(
            signature, findings.account, findings.typology, findings.endpoint, prompt=findings.prompt
        )
    names = [name for name in Settings.names() if name not in _NOT_RECORDED | _INTERNAL]
    recorded = RunSettings.model_validate({name: getattr(settings, name) for name in names})
    if settings.sample and settings.sample < sources:
        recorded = recorded.changed(sampled=Sample(settings.sample, sources, settings.seed))
    return Run(
        assessments=tuple(assessment for assessments in panel.assessments.values() for assessment in assessments),
        judge_records=records,
        settings_record=recorded,
        date=datetime.now().astimezone().isoformat(timespec="seconds"),
    )


def _glossary_fingerprint(documents: Sequence[Document]) -> str:
    """A hash of the distinct glossaries, or `none`."""
    glossaries = {document.glossary for document in documents if document.glossary.terms}
    digests = {hashlib.sha256(ascii(glossary.terms).encode()).digest() for glossary in glossaries}
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:8] if digests else "none"
