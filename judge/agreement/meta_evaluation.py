"""`judge meta`."""

import logging
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from judge import languages, outputs
from judge.agreement.grids import left_out_note, references_note
from judge.agreement.measures import MEASURES
from judge.agreement.meta_tables import meta_tables
from judge.agreement.scorers import scorers_of
from judge.agreement.standings import MetaEvaluation, Standing, meta_evaluation
from judge.joins.consensus import Votes, with_consensus
from judge.joins.joint_run import open_runs
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.ratings.any_ratings import PairFilter, Ratings, listed_ratings, read_human, read_outside
from judge.readers.ratings.rating_matches import are_one_pair
from judge.runs.arguments import Runs, listed
from judge.runs.run import Run
from judge.settings import PathName, Settings
from judge.tables.result_frame import ResultFrame, result_frame

log = logging.getLogger(__name__)

_HAD_EXAMPLES = "was shown people's ratings of other translations as examples, which a judge of new text may lack"


def meta(
    runs: Runs | None = None,
    *,
    human: Ratings,
    outside: Ratings | Sequence[Ratings] = (),
    source_lang: str | None = None,
    target_lang: str | None = None,
    consensus: Votes = False,
    rank_by: str = "acc_eq",
    weights: str = "wmt",
    seed: int = 0,
    encoding: str | None = None,
    out: PathName | None = None,
) -> ResultFrame:
    """Measure how well judges agree with the ratings in `human`: a row for each judge, metric and baseline.

    `outside` has other metrics' scores or spans. Both take a path, a data frame, a list of records, or what
    `read_ratings` returns. `weights` are for the judges' errors, and by default the scheme of the human scores.
    With `out`, the tables and a plot of agreement against cost are written there.
    """
    Settings.of(weights=weights, seed=seed)
    measure = next((each for each in MEASURES if each == rank_by), None)
    if measure is None:
        raise InputError(f"--rank-by {rank_by}: use one of {', '.join(MEASURES)}.")
    folders = [] if runs is None else listed(runs)
    others = listed_ratings(outside)
    if not folders and not others:
        raise InputError("There is nothing to measure. Give a run folder, or another metric's scores with --outside.")
    run = with_consensus(open_runs(folders), consensus).rescored(weights=weights) if folders else None

    wanted = _wanted_pairs(source_lang, target_lang, run)
    ratings = read_human(human, encoding, wanted)
    metrics = [metric for each in others for metric in read_outside(each, encoding, wanted)]
    scorers, rated = scorers_of(ratings, run, metrics, wanted)
    evaluation = meta_evaluation(rated, scorers, measure, seed)

    left_out = left_out_note(rated, evaluation.grids)
    if left_out:
        log.warning("%s", left_out)
    notes = [each.note for each in (ratings, *metrics) if each.note]
    if references := references_note(rated):
        notes.append(references)
    pooled = [each.name for each in metrics if any(len(segment.raters) > 1 for segment in each.segments)]
    notes += [f"{name} has several raters or judges: their scores are averaged, their spans pooled." for name in pooled]
    notes += [f"{each.name} {_HAD_EXAMPLES}: {each.examples}." for each in scorers if each.examples]
    if run:
        notes.append(f"The judges' errors have the weights {run.scoring.weights}.")
    sample_notes = run.sample_notes if run else []
    tables = [table.with_notes(sample_notes) for table in meta_tables(evaluation, notes)]
    if out is not None:
        # Imported here, as the tables alone do not need matplotlib.
        from judge.agreement.cost_plot import cost_plot
        from judge.tables import figures

        with outputs.replacing(Path(out), "meta") as stage, figures.style():
            for table in tables:
                # The files are read without the warning.
                table.with_notes([left_out] if left_out else []).write(stage)
            figures.save(cost_plot(evaluation), stage, "agreement_by_cost", sample_notes)
    rows = [_row(each, evaluation) for each in evaluation.standings]
    return result_frame(rows, tables, complete=run is None or run.complete)


def _wanted_pairs(source_lang: str | None, target_lang: str | None, run: Run | None) -> PairFilter:
    """Those that the flags choose and the run has."""
    source, target = (tag and languages.tag(tag) for tag in (source_lang, target_lang))
    in_run = {LanguagePair(each.source_lang, each.target_lang) for each in run.documents} if run else {None}

    def is_wanted(pair: LanguagePair | None) -> bool:
        chosen = pair and LanguagePair(source or pair.source, target or pair.target)
        return are_one_pair(pair, chosen) and any(are_one_pair(pair, each) for each in in_run)

    return cache(is_wanted)


def _row(standing: Standing, evaluation: MetaEvaluation) -> dict[str, Any]:
    figures: dict[str, float] = {"epsilon": standing.epsilon}
    figures |= {name: interval.value for name, interval in standing.measures.items()}
    for name, interval in standing.measures.items():
        figures |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
    return {
        "judge": standing.name,
        "systems": evaluation.systems,
        "segments": evaluation.segments,
        **{name: None if math.isnan(value) else value for name, value in figures.items()},
        "by_category": {category: each.shares() for category, each in standing.categories.items()},
        "cost": standing.cost,
        "examples": standing.examples,
        "rank": standing.rank,
        "ranked_by": evaluation.ranked_by,
        "best_baseline": evaluation.best_baseline,
        "beats_baselines": standing.beats_baselines,
        "baseline_p": standing.baseline_p,
        "p_against": evaluation.p_against(standing.name),
    }
