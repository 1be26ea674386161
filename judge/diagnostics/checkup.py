"""`judge check`: try a judge on the bundled example, for a few cents."""

import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from judge.accounts import Account, Watch, dollars
from judge.blocking import blocking
from judge.diagnostics.longest_prompt import LongestPrompt, find_longest_prompt
from judge.documents import Document, Span, overlap
from judge.engine.engine import Engine
from judge.judges.choices import JudgeChoices, choose_judges
from judge.judges.combined import CombinedJudge
from judge.judges.llm import LlmJudge
from judge.judges.protocol import Assignment, Findings, Judge, Setup
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.method import Method
from judge.methods.prompter import Prompter
from judge.mqm import Judged, MqmError
from judge.providers.calls import Answer, Call, Outcome, Provider, Rejection
from judge.providers.models import Model
from judge.readers.collection import read
from judge.settings import PathName, Settings, takes_options
from judge.tables.result_frame import ResultFrame, result_frame
from judge.tables.table import Table, text
from judge.windows.plan import plan

_KEY_STATUSES = {401, 403}
_MODEL_STATUSES = {404}
_UNTRANSLATED = "Never run the circulation pump while the system is empty."
_KNOWN_ERRORS = {
    "control panel": "Steuertafel",
    "1.2": "2,1",
    _UNTRANSLATED: _UNTRANSLATED,
    "refrigerant": "Kühlmittel",
    "Keep the invoice, because you will need it for every claim that you make.": "",
}
"""The words of the example's source that are wrong in its translation, and what stands there."""


@dataclass(slots=True)
class _Observed:
    """What a model's provider did with each call."""

    answers: list[Answer] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    """Of each answer."""
    statuses: set[int | None] = field(default_factory=set)
    """Of the rejections."""


@dataclass(frozen=True, slots=True)
class _ObservedProvider:
    provider: Provider
    observed: _Observed

    async def send(self, call: Call) -> Outcome:
        start = time.monotonic()
        outcome = await self.provider.send(call)
        if isinstance(outcome, Rejection):
            self.observed.statuses.add(outcome.status)
        else:
            self.observed.answers.append(outcome)
            self.observed.seconds.append(time.monotonic() - start)
        return outcome

    async def close(self) -> None:
        await self.provider.close()


@blocking
@takes_options("context", "config", "base_url", "api_key_env", "max_cost", "flex", "timeout")
async def check(
    judges: JudgeChoices, *, watch: Watch | None = None, method: Method | PathName | None = None, **options: Any
) -> ResultFrame:
    """Try each judge on the bundled example: a row for each. The keywords are those of `evaluate`.

    The reply cache is not used, as the point is how the service behaves now. `complete` is False if a judge failed,
    or does not read the longest prompts that `context` allows. In a row, None is what could not be seen.
    """
    prompter = Prompter(method or DEFAULT_METHOD, Settings.of(**options))
    tried = [_with_observer(judge) for judge in choose_judges(judges, prompter.settings)]
    folder = Path(str(files("judge.examples") / "terms.csv")).parent
    (document,) = read(folder / "manual.de.md", source=folder / "manual.en.md", glossary=folder / "terms.csv")
    rows, accounts = [], {}
    with tempfile.TemporaryDirectory() as cache:
        settings = replace(prompter.settings, cache=Path(cache))
        planned = plan(document, settings)
        async with Engine(settings, watch) as engine:
            setup = Setup(settings, prompter, engine, watch)
            begun = [await judge.begin([Assignment(planned, planned.windows)], setup) for judge, _ in tried]
            # Under a cap, every judge's example comes before any judge's long prompts.
            for (judge, observed), judging in zip(tried, begun, strict=True):
                if not isinstance(judging, Findings):
                    await judging.run()
                findings = judging if isinstance(judging, Findings) else judging.findings()
                rows.append({"judge": judge.name} | _example_facts(findings, observed, document))
                accounts[judge.name] = findings.account
            for (judge, observed), row in zip(tried, rows, strict=True):
                longest = LongestPrompt()
                if isinstance(judge, LlmJudge) and observed.answers:
                    work = engine.prepare(judge.model, [], prompter.reply_format)
                    longest = await find_longest_prompt(await engine.caller_for(work), prompter, planned)
                    accounts[judge.name] += work.account()
                row |= _final_facts(longest, observed, accounts[judge.name], row.pop("problem"))
    return result_frame(rows, [_table(rows)], accounts, not any(row["problem"] for row in rows))


def _with_observer(judge: Judge) -> tuple[Judge, _Observed]:
    judge, observed = judge.model if isinstance(judge, CombinedJudge) else judge, _Observed()
    if not isinstance(judge, LlmJudge):
        return judge, observed
    model = judge.model

    async def connect(_: Model) -> Provider:
        return _ObservedProvider(await model.connect(), observed)

    return LlmJudge(replace(model, service=replace(model.service, connect=connect))), observed


def _example_facts(findings: Findings, observed: _Observed, document: Document) -> dict[str, Any]:
    (judgements,) = findings.judgements
    errors = [error for judgement in judgements for error in judgement.errors]
    reasons = [each.verdict.reason for each in judgements if not isinstance(each.verdict, Judged)]
    keeps_schema = len(reasons) < len(judgements) and "json_schema" not in findings.signature.refused
    thinking = [answer.usage.reasoning for answer in observed.answers if answer.usage]

    def works(failing_statuses: set[int]) -> bool | None:
        return True if observed.answers else False if observed.statuses & failing_statuses else None

    return {
        "key_works": works(_KEY_STATUSES),
        "model_works": works(_MODEL_STATUSES),
        "schema_works": keeps_schema if observed.answers else None,
        "windows": len(judgements),
        "judged": len(judgements) - len(reasons),
        "errors_found": sum(any(_marks(error, known, document) for error in errors) for known in _KNOWN_ERRORS),
        "errors_known": len(_KNOWN_ERRORS),
        "thinking_tokens": round(statistics.fmean(thinking)) if thinking else None,
        "latency_seconds": statistics.median(observed.seconds) if observed.seconds else None,
        "problem": next(iter(reasons), None),
    }


def _marks(error: MqmError, known: str, document: Document) -> bool:
    if error.place:
        return overlap(error.place, _place(_KNOWN_ERRORS[known], document.translation)) > 0
    return overlap(error.source_place or (0, 0), _place(known, document.source)) > 0


def _place(words: str, text: str) -> Span:
    start = text.index(words)
    return start, start + len(words)


def _final_facts(longest: LongestPrompt, observed: _Observed, account: Account, failure: str | None) -> dict[str, Any]:
    usages = [answer.usage for answer in observed.answers if answer.usage]
    limits = {resource: limit for answer in observed.answers for resource, limit in answer.limits.items()}
    advice = f", or use --context {longest.fitting_context}" if longest.fitting_context else ""
    too_short = f"it does not read the longest prompts whole. Give the server a longer context{advice}."
    return {
        "longest_prompt_tokens": longest.tokens,
        "covers_context": longest.covers_context,
        "cache_hit": any(usage.cached for usage in usages) if len(usages) > 1 else None,
        "rpm": limits.get("requests"),
        "tpm": limits.get("tokens"),
        "cost": account.cost,
        "problem": account.stopped or failure or (too_short if longest.covers_context is False else None),
    }


def _table(rows: Sequence[dict[str, Any]]) -> Table:
    lines = [[row["judge"], name, finding] for row in rows for name, finding in _in_words(row).items()]
    notes = [f"{row['judge']}: {row['problem']}" for row in rows if row["problem"]]
    notes.append("So small an example shows that a judge works, and not how well: for that, see judge meta and probe.")
    return Table("check", "On the bundled example.", [text("Judge"), text("Check"), text("Result")], lines, notes, True)


def _in_words(row: dict[str, Any]) -> dict[str, str | None]:
    def either(name: str, yes: str, no: str) -> str | None:
        return None if row[name] is None else yes if row[name] else no

    def filled(name: str, wording: str) -> str | None:
        return None if row[name] is None else wording.format(row[name])

    limits = [filled("rpm", "{:,.0f} requests a minute"), filled("tpm", "{:,.0f} tokens a minute")]
    longest = filled("longest_prompt_tokens", "{:,} tokens") or "none of those tried"
    reach = either("covers_context", "all that --context needs", "less than --context needs")
    return {
        "Key": either("key_works", "works", "refused"),
        "Model": either("model_works", "answers", "not found"),
        "Schema": either("schema_works", "kept", "not kept"),
        "Windows judged": f"{row['judged']} of {row['windows']}",
        "Known errors found": f"{row['errors_found']} of {row['errors_known']}",
        "Longest prompt read whole": reach and f"{longest}, {reach}",
        "Prefix cache": either("cache_hit", "hit", "no hit"),
        "Thinking tokens": filled("thinking_tokens", "{:,} a reply"),
        "Latency": filled("latency_seconds", "{:.1f} s"),
        "Limits": ", ".join(filter(None, limits)) or ("not told" if row["model_works"] else None),
        "Cost": dollars(row["cost"]),
    }
