"""`judge run --since`: keep an earlier run's verdicts on unchanged text, and ask only about the rest."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from judge.assessments import Assessment, Judgement
from judge.documents import Document, Link, Window
from judge.judges.combined import CombinedJudge, without_checks
from judge.judges.keeping import KeepingJudge, Kept
from judge.judges.panel import ask_judges, run_signature
from judge.judges.protocol import Judge
from judge.judges.rules_judge import RulesJudge
from judge.methods.prompter import Prompter
from judge.methods.window_prompts import facts_of
from judge.mqm import Judged
from judge.passages import Passages, aligned_sentences
from judge.problems import InputError
from judge.reviews.edits import Edit
from judge.reviews.fates import with_review_of
from judge.reviews.kept_windows import kept_judgement, window_now
from judge.reviews.run_diff import RunDiff
from judge.runs.arguments import NamedRun
from judge.runs.document_pairs import document_pairs
from judge.runs.run import Run
from judge.segments import segments_in
from judge.settings import Settings
from judge.windows.extents import Extent
from judge.windows.plan import Plan
from judge.windows.refitted_plan import refitted

log = logging.getLogger(__name__)

_LANGUAGES = attrgetter("source_lang", "target_lang")


@dataclass(frozen=True, slots=True)
class Continuation:
    """The judges, each with the verdicts that it keeps, and the plans whose windows those verdicts are on."""

    judges: list[Judge]
    plans: list[Plan]


async def continuation(
    earlier: NamedRun, judges: Sequence[Judge], plans: Sequence[Plan], prompter: Prompter, settings: Settings
) -> Continuation:
    keeping = await _of_the_same_method(judges, earlier, prompter, [plan.document for plan in plans])
    successors = document_pairs(earlier.run.documents, [plan.document for plan in plans])
    if not successors:
        log.warning("No document of %s has the name or the source of one here, so nothing is kept.", earlier.name)
    old_assessments: dict[str, list[Assessment]] = {}
    for old in earlier.run.assessments:
        new = successors.get(old.document.id)
        if new and old.judge in keeping and _LANGUAGES(old.document) == _LANGUAGES(new):
            old_assessments.setdefault(new.id, []).append(old)

    kept: dict[str, dict[str, Mapping[int, Judgement]]] = {name: {} for name in keeping}
    new_plans = []
    for plan in plans:
        new_plan, by_judge = _continued(plan, old_assessments.get(plan.document.id, []), prompter)
        new_plans.append(new_plan)
        for name, judgements in by_judge.items():
            kept[name][plan.document.id] = judgements
    windows = sum(len(plan.windows) for plan in new_plans)
    for name, by_document in kept.items():
        count = sum(map(len, by_document.values()))
        log.warning("%s keeps its verdicts of %s on %s windows.", name, earlier.name, f"{count:,} of {windows:,}")
    return Continuation([_keeping(each, kept[each.name]) if each.name in kept else each for each in judges], new_plans)


def _keeping(judge: Judge, kept: Kept) -> Judge:
    if not isinstance(judge, CombinedJudge):
        return KeepingJudge(judge, kept)
    own = {id: {index: without_checks(each) for index, each in by_window.items()} for id, by_window in kept.items()}
    return replace(judge, model=KeepingJudge(judge.model, own))


def following(run: Run, earlier: NamedRun) -> Run:
    """The new run with the earlier one's review, and with what has changed since."""
    records = dict(run.judge_records)
    for name in run.keeping_judges & earlier.run.judge_records.keys():
        # A signature also names what the requests for its kept verdicts went without.
        now, then = records[name].signature, earlier.run.judge_records[name].signature
        records[name] = replace(records[name], signature=now.joined(then))
        # Which model answers is known only from its replies, after the verdicts to keep were chosen.
        if now.joined(then).served != then.joined(now).served:
            raise InputError(
                f"{name} is now served by {now.served or 'the model named'}, and in {earlier.name} was by another. "
                "Run without --since: the new replies are in the cache."
            )
    run = with_review_of(run, earlier.run)
    compared = RunDiff.of(earlier.run, run)
    changes = compared.changes(earlier.name) if compared.pairs else None
    return replace(run, judge_records=records, changes=changes).with_settings(since=earlier.name)


async def _of_the_same_method(
    judges: Sequence[Judge], earlier: NamedRun, prompter: Prompter, documents: Sequence[Document]
) -> list[str]:
    """The judges that would be asked just as they were then. The rules cost nothing, and always judge again."""
    settings, reference = prompter.settings, prompter.reference_fingerprint(documents)
    candidates = [judge for judge in judges if not isinstance(judge, RulesJudge)]
    panel = await ask_judges(candidates, [], prompter, replace(settings, dry_run=True), None)
    names = []
    for name, findings in panel.findings.items():
        record = earlier.run.judge_records.get(name)
        if record is None:
            log.warning("%s is not a judge of %s, so it is asked about everything.", name, earlier.name)
            continue
        # Glossary entries are compared window by window, and an upgrade changes no reply.
        now = run_signature(findings, settings, record.signature.glossary, reference)
        then = record.signature
        now = replace(now, lemmas=then.lemmas, version=then.version)
        if differing := now.differences(then):
            log.warning("%s differs from %s in its %s, so it is asked about everything.", name, earlier.name, differing)
        else:
            names.append(name)
    return names


def _continued(
    plan: Plan, olds: Sequence[Assessment], prompter: Prompter
) -> tuple[Plan, dict[str, dict[int, Judgement]]]:
    """All judges share their windows, so those of the one that had judged the most are kept."""
    if not olds:
        return plan, {}
    document = plan.document
    leading = max(olds, key=lambda each: each.judged)
    passages = Passages(document, aligned_sentences(document, plan.links))
    edit = Edit(leading.passages(), passages)
    unchanged = {old.judge: _unchanged(old, edit) for old in olds}
    fixed = [Extent(now.source, now.target, old.window.gap) for now, old in unchanged[leading.judge].items()]
    plan = refitted(plan, fixed, prompter.settings)

    by_judge = {}
    for name, old_judgements in unchanged.items():
        found = [(old_judgements.get(Link(window.source, window.target)), window) for window in plan.windows]
        same = [(old, window) for old, window in found if old and _is_shown_alike(old.window, window, edit, prompter)]
        moved = [kept_judgement(old, window, edit) for old, window in same]
        by_judge[name] = {each.window.index: each for each in moved if each}
    return plan, by_judge


def _is_shown_alike(old: Window, new: Window, edit: Edit, prompter: Prompter) -> bool:
    """For two windows of the same text."""
    if old.gap != new.gap or not prompter.template.uses("segments"):
        return old.gap == new.gap
    then, now = segments_in(edit.old.document, old), segments_in(edit.new.document, new)
    return list(map(facts_of, then)) == list(map(facts_of, now))


def _unchanged(old: Assessment, edit: Edit) -> dict[Link, Judgement]:
    """The verdicts whose text is unchanged, by where that text is now."""
    judged = [each for each in old.judgements if isinstance(each.verdict, Judged)]
    return {now: each for each in judged if (now := window_now(each.window, edit))}
