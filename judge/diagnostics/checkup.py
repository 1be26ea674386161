"""`judge check`: try a judge on the bundled example, for a few cents."""

import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.accounts import Account, Watch
from judge.assessments import Judgement
from judge.blocking import blocking
from judge.diagnostics.check_table import CheckRow, check_table
from judge.diagnostics.example import KNOWN_ERRORS, example_document
from judge.diagnostics.longest_prompt import LongestPrompt, find_longest_prompt
from judge.diagnostics.observing import Exchange, observed
from judge.documents import Document
from judge.judges.choices import JudgeChoices, choose_judges
from judge.judges.combined import CombinedJudge
from judge.judges.llm import LlmJudge
from judge.judges.panel import engine_for
from judge.judges.protocol import Assignment, Findings, Judge, Judging, Setup
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.method import Method
from judge.methods.prompter import Prompter
from judge.mqm import Judged
from judge.providers.calls import Answer, Rejection, Resource
from judge.providers.models import Model
from judge.settings import PathName, Settings, takes_options
from judge.tables.result_frame import ResultFrame, result_frame
from judge.windows.plan import plan

_KEY_STATUSES = (401, 403)
_NO_SUCH_MODEL = 404


@dataclass(slots=True)
class _Examination:
    """All that was seen of one judge. Only a model has exchanges."""

    judge: Judge
    model: Model | None = None
    exchanges: list[Exchange] = field(default_factory=list)
    window_exchanges: list[Exchange] = field(default_factory=list)
    longest: LongestPrompt = field(default_factory=LongestPrompt)
    judgements: Sequence[Judgement] = ()
    account: Account = field(default_factory=Account)
    signature_refused: tuple[str, ...] = ()


@blocking
@takes_options("context", "config", "base_url", "api_key_env", "max_cost", "flex", "timeout")
async def check(
    judges: JudgeChoices,
    *,
    watch: Watch | None = None,
    method: Method | PathName | None = None,
    **options: Any,
) -> ResultFrame:
    """Try each judge on the bundled example: a row for each. The keywords are those of `evaluate`.

    The reply cache is not used, as the point is how the service behaves now. `complete` is False if a judge failed,
    or does not read the longest prompts that `context` allows.
    """
    prompter = Prompter(method or DEFAULT_METHOD, Settings.of(**options))
    examinations = [_examination(judge) for judge in choose_judges(judges, prompter.settings)]
    document = example_document()
    with tempfile.TemporaryDirectory() as cache:
        settings = replace(prompter.settings, cache=Path(cache))
        planned = plan(document, settings)
        assignment = Assignment(planned, planned.windows)
        async with engine_for(settings, watch) as engine:
            setup = Setup(settings, prompter, engine, watch)
            begun = [await each.judge.begin([assignment], setup) for each in examinations]
            # Under a cap, every judge's example comes before any judge's long prompts.
            for examination, judging in zip(examinations, begun, strict=True):
                await _judge_the_example(examination, judging)
            for examination in examinations:
                await _try_long_prompts(examination, assignment, setup)
    rows = [_row(each, document) for each in examinations]
    accounts = {each.judge.name: each.account for each in examinations}
    return result_frame(list(map(asdict, rows)), [check_table(rows)], accounts, not any(row.problem for row in rows))


def _examination(judge: Judge) -> _Examination:
    if isinstance(judge, CombinedJudge):
        judge = judge.model
    if not isinstance(judge, LlmJudge):
        return _Examination(judge)
    exchanges: list[Exchange] = []
    model = observed(judge.model, exchanges)
    return _Examination(LlmJudge(model), model, exchanges)


async def _judge_the_example(examination: _Examination, begun: Findings | Judging) -> None:
    if not isinstance(begun, Findings):
        await begun.run()
    findings = begun if isinstance(begun, Findings) else begun.findings()
    (examination.judgements,) = findings.judgements
    examination.account = findings.account
    examination.signature_refused = findings.signature.refused
    examination.window_exchanges = list(examination.exchanges)


async def _try_long_prompts(examination: _Examination, assignment: Assignment, setup: Setup) -> None:
    model = examination.model
    if model is None or not _answers(examination.exchanges):
        return
    work = setup.engine.prepare(model, [], setup.prompter.reply_format)
    caller = await setup.engine.caller_for(work)
    example, window = assignment.document, assignment.windows[0]
    examination.longest = await find_longest_prompt(caller, setup.prompter, example, window, model.context)
    examination.account += work.account()


def _answers(exchanges: Sequence[Exchange]) -> list[Answer]:
    return [each.outcome for each in exchanges if isinstance(each.outcome, Answer)]


def _row(examination: _Examination, document: Document) -> CheckRow:
    answers = _answers(examination.exchanges)
    statuses = {each.outcome.status for each in examination.exchanges if isinstance(each.outcome, Rejection)}
    usages = [answer.usage for answer in answers if answer.usage]
    window_usages = [answer.usage for answer in _answers(examination.window_exchanges) if answer.usage]
    latencies = [each.seconds for each in examination.window_exchanges if isinstance(each.outcome, Answer)]
    judged = [each for each in examination.judgements if isinstance(each.verdict, Judged)]
    errors = [error for judgement in judged for error in judgement.errors]

    def works(failing_statuses: Sequence[int]) -> bool | None:
        return True if answers else False if statuses.intersection(failing_statuses) else None

    return CheckRow(
        judge=examination.judge.name,
        key_works=works(_KEY_STATUSES),
        model_works=works([_NO_SUCH_MODEL]),
        schema_works=bool(judged) and "json_schema" not in examination.signature_refused if answers else None,
        windows=len(examination.judgements),
        judged=len(judged),
        errors_found=sum(any(known.is_marked_by(error, document) for error in errors) for known in KNOWN_ERRORS),
        errors_known=len(KNOWN_ERRORS),
        longest_prompt_tokens=examination.longest.tokens,
        covers_context=examination.longest.covers_context,
        cache_hit=any(usage.cached for usage in usages) if len(usages) > 1 else None,
        thinking_tokens=round(statistics.fmean(usage.reasoning for usage in window_usages)) if window_usages else None,
        latency_seconds=statistics.median(latencies) if latencies else None,
        rpm=_limit(answers, "requests"),
        tpm=_limit(answers, "tokens"),
        cost=examination.account.cost,
        problem=_problem(examination),
    )


def _limit(answers: Sequence[Answer], resource: Resource) -> float | None:
    return next((answer.limits[resource] for answer in reversed(answers) if resource in answer.limits), None)


def _problem(examination: _Examination) -> str | None:
    if examination.account.stopped:
        return examination.account.stopped
    for judgement in examination.judgements:
        if not isinstance(judgement.verdict, Judged):
            return judgement.verdict.reason
    longest = examination.longest
    if longest.covers_context is False:
        advice = f", or use --context {longest.fitting_context}" if longest.fitting_context else ""
        return f"it does not read the longest prompts whole. Give the server a longer context{advice}."
    return None
