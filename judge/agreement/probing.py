"""`judge probe`: test a judge without human ratings."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from judge import outputs
from judge.accounts import Watch
from judge.agreement.plants import KINDS
from judge.agreement.probe_tables import probe_table
from judge.agreement.trials import ProbeRow, Trial, TrialResult, draw_trials, probe_row, windows_around
from judge.assessments import Assessment
from judge.blocking import blocking
from judge.documents import Document
from judge.judges.choices import JudgeChoices, choose_judges
from judge.judges.panel import ask_judges
from judge.judges.protocol import Assignment
from judge.methods.bundled import DEFAULT_METHOD
from judge.methods.method import Method
from judge.methods.prompter import Prompter
from judge.problems import InputError
from judge.settings import LemmatizerName, PathName, Settings
from judge.tables.result_frame import ResultFrame, estimate_frame, result_frame
from judge.tables.table import table_files
from judge.windows.plan import plan
from judge.windows.planning import checked_documents, plan_all

# More would only take longer to lay out.
_MOST_DOCUMENTS = 300


@blocking
async def probe(
    documents: Iterable[Document],
    judges: JudgeChoices | None = "rules",
    *,
    samples: int = 30,
    out: PathName | None = None,
    watch: Watch | None = None,
    # The method
    method: Method | PathName | None = None,
    window: int | None = None,
    gaps: bool = True,
    terms: bool = True,
    document_terms: bool = False,
    lemmatizer: LemmatizerName | None = None,
    prompt: PathName | None = None,
    instructions: PathName | None = None,
    encoding: str | None = None,
    context: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    # Calls
    cache: PathName | None = None,
    config: PathName | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    concurrency: int | None = None,
    rpm: int | None = None,
    tpm: int | None = None,
    max_cost: float | None = None,
    workers: int | None = None,
    dry_run: bool = False,
    offline: bool = False,
    batch: bool = False,
    flex: bool = False,
    timeout: float | None = None,
) -> ResultFrame:
    """Plant each kind of error up to `samples` times in good translations, and count how many each judge catches.

    There is a row for each judge and kind, and one of the kind `all`; a dry run gives the estimates instead. With
    `out`, the table is written there. The other keywords are those of `evaluate`.
    """
    settings = Settings.from_arguments(locals())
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
    table = probe_table(json_rows)
    if out is not None:
        with outputs.replacing(Path(out), "probe") as stage:
            table.write(stage)
    return result_frame(json_rows, [table], accounts, complete=all(row.judged == row.planted for row in rows))


async def _trials(documents: Sequence[Document], samples: int, settings: Settings, watch: Watch | None) -> list[Trial]:
    chance = random.Random(settings.seed)
    some = chance.sample(documents, min(len(documents), max(_MOST_DOCUMENTS, samples)))
    trials = list(draw_trials(await plan_all(some, settings, watch), samples, chance))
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
        assignments.append(Assignment(changed, windows_around(changed, plant.planted, plant.source), rank))
        assignments.append(Assignment(original, windows_around(original, plant.span, plant.source), rank))
    return assignments


def _rows(judge: str, trials: Sequence[Trial], assessments: Sequence[Assessment]) -> list[ProbeRow]:
    results = list(map(TrialResult, trials, assessments[::2], assessments[1::2]))
    by_kind = [probe_row(judge, kind, [each for each in results if each.trial.kind == kind]) for kind in KINDS]
    return [*by_kind, probe_row(judge, "all", results)]
