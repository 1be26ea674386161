"""Test a judge without human ratings: plant known errors, and see whether it marks them where they are."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from judge.documents import Document, Span, Window, overlap
from judge.engine.asking import Watch
from judge.evaluation.judging import Assignment, judge_windows
from judge.evaluation.planning import plan_all
from judge.judges.prompts import Prompter
from judge.judges.specs import resolve
from judge.mqm import Judged, MqmError
from judge.problems import InputError
from judge.runs.records import Assessment
from judge.settings import Settings
from judge.studies.plants import KINDS, Plant, Site, sites
from judge.windows.plan import Plan, plan

THIRDS = ("start", "middle", "end")
_MOST_DOCUMENTS = 300


@dataclass(frozen=True, slots=True)
class Probe:
    """A row for each judge and kind, and one of the kind `all`. Shares are over the plants that were judged."""

    rows: list[dict[str, Any]]
    accounts: dict[str, dict[str, Any]]

    @property
    def complete(self) -> bool:
        return all(row["judged"] == row["planted"] for row in self.rows)


@dataclass(frozen=True, slots=True)
class _Trial:
    kind: str
    site: Site
    plant: Plant


async def probe(
    documents: Sequence[Document],
    judges: Sequence[str],
    settings: Settings,
    samples: int = 30,
    watch: Watch | None = None,
) -> Probe:
    """Plants each kind up to `samples` times. Only the windows around a plant are judged, with it and without."""
    if samples < 1:
        raise InputError(f"--samples {samples}: give 1 or more.")
    specs, prompter, chance = resolve(judges or ["rules"], settings), Prompter(settings), random.Random(settings.seed)
    settings = settings.model_copy(update={"gaps": prompter.gaps})
    plans = await plan_all(
        chance.sample(documents, min(len(documents), max(_MOST_DOCUMENTS, samples))), settings, watch
    )
    trials = list(_trials(plans, samples, chance))
    if not trials:
        raise InputError("No error can be planted: the input has no translated sentence that is long enough.")
    assignments: list[Assignment] = []
    for number, trial in enumerate(trials):
        changed = plan(trial.plant.apply(trial.site.plan.document, str(number)), settings)
        assignments.append((changed, _around(changed, trial.plant.planted, trial.plant.source)))
        assignments.append((trial.site.plan, _around(trial.site.plan, trial.plant.span, trial.plant.source)))
    judging = await judge_windows(assignments, specs, prompter, settings, watch)
    if judging.ended_by:
        raise judging.ended_by
    rows = []
    for judge, assessments in judging.assessments.items():
        results = list(zip(trials, assessments[::2], assessments[1::2], strict=True))
        rows += [_row(judge, kind, [each for each in results if each[0].kind == kind]) for kind in KINDS]
        rows.append(_row(judge, "all", results))
    return Probe(rows, judging.accounts)


def _trials(plans: Sequence[Plan], samples: int, chance: random.Random) -> Iterator[_Trial]:
    everywhere = [site for each in plans for site in sites(each)]
    donors: dict[str, list[Site]] = {}
    for site in chance.sample(everywhere, len(everywhere)):
        if len(group := donors.setdefault(site.plan.document.target_lang, [])) < 40:
            group.append(site)
    for kind, make in KINDS.items():
        count = 0
        for site in chance.sample(everywhere, len(everywhere)):
            if plant := make(site, chance, donors[site.plan.document.target_lang]):
                yield _Trial(kind, site, plant)
                if (count := count + 1) == samples:
                    break


def _around(plan: Plan, target: Span, source: Span) -> list[Window]:
    near = (target[0] - 1, target[1] + 1)
    return [window for window in plan.windows if overlap(window.target, near) or overlap(window.source, source)]


def _at(assessment: Assessment, target: Span, plant: Plant) -> list[MqmError]:
    """The errors at the right place. What was dropped needs an omission; elsewhere the span must touch the plant."""
    found = []
    for judgement in assessment.judgements:
        for error in judgement.errors:
            in_source = overlap(error.source_place or judgement.window.source, plant.source)
            if not plant.text:
                right = error.type == "omission" and bool(in_source)
            elif error.place:
                right = bool(overlap(error.place, target))
            else:
                # A replaced number or term can fairly be reported as the source's being missing.
                right = plant.span[0] < plant.span[1] and error.source_place is not None and bool(in_source)
            if right and error.share >= 0.5:
                found.append(error)
    return found


def _row(judge: str, kind: str, results: Sequence[tuple[_Trial, Assessment, Assessment]]) -> dict[str, Any]:
    caught: list[list[bool]] = [[], [], []]
    alarms = []
    untouched: dict[tuple[str, int], bool] = {}
    for trial, changed, original in results:
        if changed.complete and original.complete:
            # An error that the untouched text gets too is not a catch.
            known = {(e.type, e.span, e.explanation) for each in original.judgements for e in each.errors}
            errors = _at(changed, trial.plant.planted, trial.plant)
            caught[trial.site.third].append(any((e.type, e.span, e.explanation) not in known for e in errors))
            inserted = trial.plant.span[0] == trial.plant.span[1]
            alarms.append(bool(_at(original, trial.site.link.target if inserted else trial.plant.span, trial.plant)))
        for each in original.judgements:
            if isinstance(each.verdict, Judged):
                untouched[original.document.id, each.window.index] = bool(each.errors)

    def share(flags: Sequence[bool]) -> float | None:
        return sum(flags) / len(flags) if flags else None

    return {
        "judge": judge,
        "kind": kind,
        "planted": len(results),
        "judged": len(alarms),
        "recall": share([flag for third in caught for flag in third]),
        "false_alarms": share(alarms),
        "untouched_windows_flagged": share(list(untouched.values())),
        **{f"recall_{name}": share(third) for name, third in zip(THIRDS, caught, strict=True)},
    }
