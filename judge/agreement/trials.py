"""The probe's trials: where errors are planted, and whether a judge caught them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.agreement.plants import KINDS, Plant, Site, sites
from judge.assessments import Assessment
from judge.documents import Span, Window, overlap
from judge.mqm import Judged, MqmError
from judge.windows.plan import Plan

_DONORS_A_LANGUAGE = 40


@dataclass(frozen=True, slots=True)
class Trial:
    kind: str
    site: Site
    plant: Plant


def draw_trials(plans: Sequence[Plan], samples: int, chance: random.Random) -> Iterator[Trial]:
    """Up to `samples` of each kind."""
    everywhere = [site for plan in plans for site in sites(plan)]
    donors: dict[str, list[Site]] = {}
    for site in chance.sample(everywhere, len(everywhere)):
        of_language = donors.setdefault(site.document.target_lang, [])
        if len(of_language) < _DONORS_A_LANGUAGE:
            of_language.append(site)
    for kind, make in KINDS.items():
        count = 0
        for site in chance.sample(everywhere, len(everywhere)):
            if plant := make(site, chance, donors[site.document.target_lang]):
                yield Trial(kind, site, plant)
                count += 1
                if count == samples:
                    break


def windows_around(plan: Plan, target: Span, source: Span) -> list[Window]:
    near = (target[0] - 1, target[1] + 1)
    return [window for window in plan.windows if overlap(window.target, near) or overlap(window.source, source)]


@dataclass(frozen=True, slots=True)
class TrialResult:
    """A judge's verdicts on the windows around a plant, with it and without."""

    trial: Trial
    changed: Assessment
    original: Assessment

    @property
    def is_judged(self) -> bool:
        return self.changed.complete and self.original.complete

    @property
    def is_caught(self) -> bool:
        """An error that the untouched text gets too is no catch."""
        known = {_wording(error) for judgement in self.original.judgements for error in judgement.errors}
        return any(_wording(error) not in known for error in self._errors_at(self.changed, self.trial.plant.planted))

    @property
    def is_false_alarm(self) -> bool:
        plant = self.trial.plant
        place = self.trial.site.link.target if plant.is_insertion else plant.span
        return any(self._errors_at(self.original, place))

    def _errors_at(self, assessment: Assessment, target: Span) -> Iterator[MqmError]:
        for judgement in assessment.judgements:
            for error in judgement.errors:
                if error.by_majority and self._is_at(error, judgement.window, target):
                    yield error

    def _is_at(self, error: MqmError, window: Window, target: Span) -> bool:
        """What was dropped needs an omission; elsewhere the span must touch the plant."""
        plant = self.trial.plant
        in_source = overlap(error.source_place or window.source, plant.source) > 0
        if not plant.text:
            return error.type.lower() == "omission" and in_source
        if error.place:
            return overlap(error.place, target) > 0
        # A replaced number or term can fairly be reported as the source's being missing.
        return not plant.is_insertion and error.source_place is not None and in_source


def _wording(error: MqmError) -> tuple[str, str, str]:
    return error.type, error.span, error.explanation


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeRow:
    """Shares are over the plants that were judged, and None where there are none."""

    judge: str
    kind: str
    planted: int
    judged: int
    recall: float | None
    false_alarms: float | None
    untouched_windows_flagged: float | None
    recall_start: float | None
    recall_middle: float | None
    recall_end: float | None


def probe_row(judge: str, kind: str, results: Sequence[TrialResult]) -> ProbeRow:
    judged = [result for result in results if result.is_judged]
    flagged = {
        (result.original.document.id, judgement.window.index): bool(judgement.errors)
        for result in results
        for judgement in result.original.judgements
        if isinstance(judgement.verdict, Judged)
    }

    def recall_in(third: int) -> float | None:
        return _share([result.is_caught for result in judged if result.trial.site.third == third])

    return ProbeRow(
        judge=judge,
        kind=kind,
        planted=len(results),
        judged=len(judged),
        recall=_share([result.is_caught for result in judged]),
        false_alarms=_share([result.is_false_alarm for result in judged]),
        untouched_windows_flagged=_share(list(flagged.values())),
        recall_start=recall_in(0),
        recall_middle=recall_in(1),
        recall_end=recall_in(2),
    )


def _share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None
