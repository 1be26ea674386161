"""`rules`: deterministic checks that give the same records as an LLM, with no key and no network."""

from collections.abc import Sequence
from dataclasses import replace

from judge.documents import Document, Window, index_at
from judge.mqm import Judged, MqmError
from judge.options import LemmatizerName
from judge.rules import style
from judge.rules.all_checks import find_errors
from judge.rules.checks import DEFAULT_RULES, RulesSettings
from judge.segments import name_segment
from judge.windows.plan import Plan

LIMITS = "rules is not an LLM: it checks terms, numbers, tags, language and coverage, and cannot see meaning or style."
NOTICE = f"{LIMITS} For those, name a model: --judge openai:gpt-5.4"


def judge(
    plan: Plan,
    lemmatizer: LemmatizerName,
    settings: RulesSettings = DEFAULT_RULES,
    checks_terms: bool = True,
) -> list[Judged]:
    """One verdict for each window of the plan, from the checks that need no other document."""
    return _verdicts(find_errors(plan, lemmatizer, settings, checks_terms), plan)


def with_consistency(
    plans: Sequence[Plan], verdicts: Sequence[list[Judged]], settings: RulesSettings
) -> Sequence[list[Judged]]:
    """Each plan's verdicts, with the errors that show only beside other segments and documents."""
    if not (settings.is_on("inconsistent") or settings.is_on("same-translation")):
        return verdicts
    joined = []
    for plan, own, more in zip(plans, verdicts, style.inconsistencies([plan.document for plan in plans]), strict=True):
        errors = [error for verdict in own for error in verdict.errors]
        joined.append(_verdicts([*errors, *settings.applied(more)], plan))
    return joined


def _verdicts(errors: list[MqmError], plan: Plan) -> list[Judged]:
    errors.sort(key=lambda error: error.place or error.source_place or (0, 0))
    by_window: list[list[MqmError]] = [[] for _ in plan.windows]
    for error in errors:
        window = _window_of(error, plan)
        within_window = _cut_at_end_of(window, error, plan.document)
        by_window[window.index].append(name_segment(within_window, plan.document, window))
    return [Judged(tuple(found)) for found in by_window]


def _window_of(error: MqmError, plan: Plan) -> Window:
    if error.start is not None:
        return plan.windows[index_at(plan.windows, "target", error.start)]
    return plan.windows[index_at(plan.windows, "source", error.source_start or 0)]


def _cut_at_end_of(window: Window, error: MqmError, document: Document) -> MqmError:
    window_end = window.target[1]
    if error.start is None or error.end is None or error.end <= window_end:
        return error
    span = document.translation[error.start : window_end].rstrip()
    return replace(error, span=span, end=error.start + len(span))
