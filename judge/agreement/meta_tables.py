"""The tables of `judge meta`."""

import math
from collections.abc import Sequence

from judge.accounts import dollars
from judge.agreement.measures import MeasureName
from judge.agreement.scorers import BASELINES, RATERS
from judge.agreement.standings import MetaEvaluation, Standing
from judge.stats.resampling import ALPHA
from judge.tables.table import Table, integer, number, text

MEASURE_HEADS: dict[MeasureName, str] = {
    "acc_eq": "acc_eq",
    "segment_pearson": "Segment r",
    "pairwise_accuracy": "Pairwise acc.",
    "soft_pairwise_accuracy": "Soft pairwise",
    "system_pearson": "System r",
    "span_precision": "Span P",
    "span_recall": "Span R",
    "span_f1": "Span F1",
    "mpp_f1": "MPP F1",
}
_LEVELS: dict[str, tuple[MeasureName, ...]] = {
    "segments": ("acc_eq", "segment_pearson"),
    "systems": ("pairwise_accuracy", "soft_pairwise_accuracy", "system_pearson"),
    "spans": ("span_precision", "span_recall", "span_f1", "mpp_f1"),
}
_YARDSTICKS = (*BASELINES, RATERS)
_DIGITS = 3
_P_DIGITS = 4


def meta_tables(evaluation: MetaEvaluation, notes: Sequence[str]) -> list[Table]:
    """The ranking first. A table that would have no figure is left out."""
    tables = [_ranking_table(evaluation, notes)]
    judges = [each for each in evaluation.standings if each.name not in BASELINES]
    for level, measures in _LEVELS.items():
        if not all(math.isnan(each.measures[measures[0]].value) for each in judges):
            rows = [[each.name, *(each.measures[name] for name in measures)] for each in _in_order(evaluation)]
            columns = [text("Judge"), *(number(MEASURE_HEADS[name], digits=_DIGITS) for name in measures)]
            tables.append(Table(f"meta_{level}", f"Agreement with people on {level}.", columns, rows))
    if any(each.categories for each in judges):
        tables.append(_category_table(evaluation))
    if evaluation.tests:
        tables.append(_test_table(evaluation))
    return tables


def _in_order(evaluation: MetaEvaluation) -> list[Standing]:
    """The ranked ones best first, and then the others as they come."""
    return evaluation.ranked + [each for each in evaluation.standings if not each.rank]


def _category_table(evaluation: MetaEvaluation) -> Table:
    columns = [text("Judge"), text("Category"), integer("People's spans"), integer("Judge's spans")]
    columns += [number(head, digits=_DIGITS) for head in ("Recall", "Precision", "Labelled")]
    rows = [
        [standing.name, category, each.people_spans, each.judge_spans, *each.shares().values()]
        for standing in _in_order(evaluation)
        for category, each in standing.categories.items()
    ]
    note = "Recall and precision are MPP's, under any label. Labelled is the share of the recalled that has people's."
    return Table("meta_categories", "Agreement with people by category.", columns, rows, [note], sections=True)


def _ranking_table(evaluation: MetaEvaluation, notes: Sequence[str]) -> Table:
    head = MEASURE_HEADS[evaluation.ranked_by]
    rows = []
    for each in _in_order(evaluation):
        beats = {True: "yes", False: "no", None: ""}[each.beats_baselines]
        shown_cost = dollars(each.cost) if each.cost is not None else "unknown" if each.rank else ""
        rows.append([each.name, each.rank, each.measures[evaluation.ranked_by], beats, shown_cost])
    columns = [text("Judge"), integer("Rank"), number(head, digits=_DIGITS), text("Beats baselines"), number("Cost")]
    pairs = f" in {len(evaluation.grids)} language pairs" if len(evaluation.grids) > 1 else ""
    segments = "1 segment" if evaluation.segments == 1 else f"{evaluation.segments:,} segments"
    caption = f"Agreement with people: {evaluation.systems:,} systems, {segments}{pairs}."
    return Table("meta", caption, columns, rows, [*_verdicts(evaluation), _uncertainty(evaluation), *notes])


def _verdicts(evaluation: MetaEvaluation) -> list[str]:
    ranked = evaluation.ranked
    if not ranked or evaluation.best_baseline is None:
        return [f"No judge has a figure for {MEASURE_HEADS[evaluation.ranked_by]}. Choose another with --rank-by."]
    baseline = f"the best baseline, {evaluation.best_baseline}, in {MEASURE_HEADS[evaluation.ranked_by]}"
    verdicts = []
    if better := [each.name for each in ranked if each.beats_baselines]:
        verdicts.append(f"Better than {baseline}: {'; '.join(better)}.")
    if others := [each.name for each in ranked if not each.beats_baselines]:
        verdicts.append(f"Not shown to be better than {baseline}: {'; '.join(others)}.")
    if len(ranked) > 1 and ranked[0].beats_baselines:
        best = ranked[0].name
        rivals = "; ".join(name for name, p in evaluation.p_against(best).items() if p >= ALPHA)
        in_doubt = f"The highest is {best}, but it is not shown to be better than: {rivals}."
        verdicts.append(in_doubt if rivals else f"The best is {best}.")
    if unranked := [each.name for each in evaluation.standings if not each.rank and each.name not in _YARDSTICKS]:
        verdicts.append(f"Without spans, or with one score for all, these have no rank: {'; '.join(unranked)}.")
    return verdicts


def _uncertainty(evaluation: MetaEvaluation) -> str:
    if all(math.isnan(each.measures["acc_eq"].low) for each in evaluation.standings):
        return "Intervals and tests need at least 5 segments."
    units = " or ".join(dict.fromkeys(grid.unit_name for grid in evaluation.grids))
    return f"Brackets are 95% bootstrap intervals over {units}. Judges that cannot be told apart share a rank."


def _test_table(evaluation: MetaEvaluation) -> Table:
    columns = [text("First"), text("Second"), number("Difference", digits=_DIGITS)]
    columns += [number("p", digits=_P_DIGITS), number("p (Holm)", digits=_P_DIGITS)]
    caption = f"Paired bootstrap tests of {MEASURE_HEADS[evaluation.ranked_by]}, the first less the second."
    return Table("meta_tests", caption, columns, evaluation.tests)
