"""`judge probe`: plant errors in good translations, and count how many a judge catches."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from judge import outputs
from judge.accounts import Watch
from judge.agreement.plants import KINDS, Plant, Site, sites
from judge.assessments import Assessment
from judge.blocking import blocking
from judge.documents import Document, Span, Window, overlap
from judge.judges.choices import JudgeChoices, choose_judges
from judge.judges.panel import ask_judges
from judge.judges.protocol import Assignment
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.method import Method
from judge.methods.prompter import Prompter
from judge.mqm import Judged, MqmError
from judge.options import CallOptions, MethodOptions
from judge.problems import InputError
from judge.selection import checked_documents
from judge.settings import PathName, Settings, takes_options
from judge.tables.result_frame import ResultFrame, estimate_frame, result_frame
from judge.tables.table import Table, integer, table_files, text
from judge.windows.plan import Plan, plan, plan_all

_DONORS_A_LANGUAGE = 40

# More would only take longer to lay out.
_MOST_DOCUMENTS = 300

_PROBE_SHARE_HEADS = {
    "recall": "Caught %",
    "false_alarms": "False alarms %",
    "recall_start": "Start %",
    "recall_middle": "Middle %",
    "recall_end": "End %",
}


@blocking
@takes_options(*MethodOptions.names(), *CallOptions.names(), "encoding")
async def probe(
    documents: Iterable[Document],
    judges: JudgeChoices | None = "rules",
    *,
    samples: int = 30,
    out: PathName | None = None,
    watch: Watch | None = None,
    method: Method | PathName | None = None,
    **options: Any,
) -> ResultFrame:
    """Plant each kind of error up to `samples` times in good translations, and count how many each judge catches.

    There is a row for each judge and kind, and one of the kind `all`; a dry run gives the estimates instead. With
    `out`, the table is written there. The other keywords are those of `evaluate`.
    """
    settings = Settings.of(**options)
    if samples < 1:
        raise InputError(f"--samples {samples}: give 1 or more.")
    if out is not None:
        outputs.check(Path(out), "probe", table_files(["probe"]))
    prompter = Prompter(method or DEFAULT_METHOD, settings)
    settings = prompter.settings
    chosen = choose_judges(judges, settings)
    trials = await _trials(checked_documents(documents), samples, settings, watch)
    panel = await ask_judges(chosen, _assignments(trials, settings), prompter, settings, watch)
    if panel.ended_by:
        raise panel.ended_by
    accounts = {name: findings.account for name, findings in panel.findings.items()}
    if settings.dry_run:
        return estimate_frame(accounts)
    rows = [row for name, assessments in panel.assessments.items() for row in _rows(name, trials, assessments)]
    json_rows = [asdict(row) for row in rows]
    table = _probe_table(json_rows)
    if out is not None:
        with outputs.replacing(Path(out), "probe") as stage:
            table.write(stage)
    return result_frame(json_rows, [table], accounts, complete=all(row.judged == row.planted for row in rows))


@dataclass(frozen=True, slots=True)
class Trial:
    kind: str
    site: Site
    plant: Plant


def _draw_trials(plans: Sequence[Plan], samples: int, chance: random.Random) -> Iterator[Trial]:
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


def _windows_around(plan: Plan, target: Span, source: Span) -> list[Window]:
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


def _probe_row(judge: str, kind: str, results: Sequence[TrialResult]) -> ProbeRow:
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


async def _trials(documents: Sequence[Document], samples: int, settings: Settings, watch: Watch | None) -> list[Trial]:
    chance = random.Random(settings.seed)
    some = chance.sample(documents, min(len(documents), max(_MOST_DOCUMENTS, samples)))
    trials = list(_draw_trials(await plan_all(some, settings, watch), samples, chance))
    if not trials:
        raise InputError("No error can be planted: the input has no translated sentence that is long enough.")
    return trials


def _assignments(trials: Sequence[Trial], settings: Settings) -> list[Assignment]:
    """Two for each trial: the windows around the plant, with it and then without."""
    assignments = []
    of_kind: Counter[str] = Counter()
    for number, trial in enumerate(trials):
        plant, original = trial.plant, trial.site.plan
        # The kinds take turns, so that a cap leaves some of each.
        rank = of_kind[trial.kind] * len(KINDS) + list(KINDS).index(trial.kind)
        of_kind[trial.kind] += 1
        changed = plan(plant.apply(original.document, str(number)), settings)
        assignments.append(Assignment(changed, _windows_around(changed, plant.planted, plant.source), rank))
        assignments.append(Assignment(original, _windows_around(original, plant.span, plant.source), rank))
    return assignments


def _rows(judge: str, trials: Sequence[Trial], assessments: Sequence[Assessment]) -> list[ProbeRow]:
    results = list(map(TrialResult, trials, assessments[::2], assessments[1::2]))
    by_kind = [_probe_row(judge, kind, [each for each in results if each.trial.kind == kind]) for kind in KINDS]
    return [*by_kind, _probe_row(judge, "all", results)]


def _probe_table(rows: Sequence[dict[str, Any]]) -> Table:
    columns = [text("Judge"), text("Planted error"), integer("Planted"), integer("Judged")]
    columns += [integer(head) for head in _PROBE_SHARE_HEADS.values()]
    cells = []
    notes = ["False alarms are marks at the same place in the untouched text. The last columns are recall by third."]
    for row in rows:
        percentages = [None if row[key] is None else 100 * row[key] for key in _PROBE_SHARE_HEADS]
        cells.append([row["judge"], row["kind"], row["planted"], row["judged"], *percentages])
        flagged = row["untouched_windows_flagged"]
        if row["kind"] == "all" and flagged is not None:
            notes.append(f"{row['judge']} marked something in {flagged:.0%} of the untouched windows.")
    return Table("probe", "Planted errors caught at the right place.", columns, cells, notes, sections=True)
