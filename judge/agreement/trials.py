"""`judge probe`: plant errors in good translations, and count how many a judge catches."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from judge import outputs
from judge.accounts import Watch
from judge.agreement.plants import KINDS, Plant, Site, sites
from judge.assessments import Assessment
from judge.blocking import blocking
from judge.documents import Document, Span, Window, overlap
from judge.grouping import grouped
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

_DONORS = 40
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
    rows = [_row(name, kind, trials, each) for name, each in panel.assessments.items() for kind in (*KINDS, "all")]
    table = _probe_table(rows)
    if out is not None:
        with outputs.replacing(Path(out), "probe") as stage:
            table.write(stage)
    return result_frame(rows, [table], accounts, complete=all(row["judged"] == row["planted"] for row in rows))


@dataclass(frozen=True, slots=True)
class Trial:
    kind: str
    site: Site
    plant: Plant

    def is_caught(self, changed: Assessment, original: Assessment) -> bool:
        """An error that the untouched text gets too is no catch."""
        known = {(error.type, error.span, error.explanation) for each in original.judgements for error in each.errors}
        found = self._errors_at(changed, self.plant.planted)
        return any((error.type, error.span, error.explanation) not in known for error in found)

    def is_false_alarm(self, original: Assessment) -> bool:
        return any(self._errors_at(original, self.site.link.target if self.plant.is_insertion else self.plant.span))

    def _errors_at(self, assessment: Assessment, target: Span) -> Iterator[MqmError]:
        """What was dropped needs an omission; elsewhere the span must touch the plant."""
        for judgement in assessment.judgements:
            for error in judgement.errors:
                in_source = overlap(error.source_place or judgement.window.source, self.plant.source) > 0
                if not self.plant.text:
                    is_there = error.type.lower() == "omission" and in_source
                elif error.place:
                    is_there = overlap(error.place, target) > 0
                else:
                    # A replaced number or term can fairly be reported as the source's being missing.
                    is_there = not self.plant.is_insertion and error.source_place is not None and in_source
                if is_there and error.by_majority:
                    yield error


def _windows_around(plan: Plan, target: Span, source: Span) -> list[Window]:
    near = (target[0] - 1, target[1] + 1)
    return [window for window in plan.windows if overlap(window.target, near) or overlap(window.source, source)]


def _row(judge: str, kind: str, trials: Sequence[Trial], assessments: Sequence[Assessment]) -> dict[str, Any]:
    """Shares are over the plants that were judged, and None where there are none."""
    results = zip(trials, assessments[::2], assessments[1::2], strict=True)
    planted = [(trial, changed, original) for trial, changed, original in results if kind in (trial.kind, "all")]
    judged = [
        (trial, changed, original) for trial, changed, original in planted if changed.complete and original.complete
    ]
    flagged = {
        (original.document.id, judgement.window.index): bool(judgement.errors)
        for _, _, original in planted
        for judgement in original.judgements
        if isinstance(judgement.verdict, Judged)
    }

    def recall_in(*thirds: int) -> float | None:
        return _share([trial.is_caught(*both) for trial, *both in judged if trial.site.third in thirds])

    return {
        "judge": judge,
        "kind": kind,
        "planted": len(planted),
        "judged": len(judged),
        "recall": recall_in(0, 1, 2),
        "false_alarms": _share([trial.is_false_alarm(original) for trial, _, original in judged]),
        "untouched_windows_flagged": _share(list(flagged.values())),
        "recall_start": recall_in(0),
        "recall_middle": recall_in(1),
        "recall_end": recall_in(2),
    }


def _share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


async def _trials(documents: Sequence[Document], samples: int, settings: Settings, watch: Watch | None) -> list[Trial]:
    chance = random.Random(settings.seed)
    some = chance.sample(documents, min(len(documents), max(_MOST_DOCUMENTS, samples)))
    everywhere = [site for each in await plan_all(some, settings, watch) for site in sites(each)]
    by_language = grouped(chance.sample(everywhere, len(everywhere)), lambda site: site.document.target_lang)
    trials: list[Trial] = []
    for kind, make in KINDS.items():
        shuffled = chance.sample(everywhere, len(everywhere))
        plants = ((site, make(site, chance, by_language[site.document.target_lang][:_DONORS])) for site in shuffled)
        trials += islice((Trial(kind, site, plant) for site, plant in plants if plant), samples)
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
