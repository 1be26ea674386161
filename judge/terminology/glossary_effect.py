"""Did the glossary help? One mode against each other, paired by document, for each system and pooled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from judge.display_names import DisplayNames
from judge.runs.run import Run
from judge.runs.scoring import names_of
from judge.stats.interval import Interval
from judge.stats.resampling import MIN_DOCUMENTS, intervals
from judge.tables.labels import mode_name, modes_in_order
from judge.tables.table import Table, integer, number, text

NAME = "glossary_effect"
POOLED = "All systems"
_SOURCE = ["direction", "doc"]


@dataclass(frozen=True, slots=True)
class Effect:
    """The mean over documents of one mode less another, by measure. `section` names the judge and the modes."""

    section: str
    system: str
    documents: int
    differences: Mapping[str, Interval]


def measured_in(run: Run) -> pd.DataFrame:
    """A row for each judge and complete document, before review."""
    rows = []
    for assessment, scores in zip(run.assessments, run.score_rows, strict=True):
        row = names_of(assessment)
        if run.marks_terms(assessment.judge):
            errors = run.scoring.standing(assessment, {})
            row["Terminology errors"] = sum(share for error, share in errors if error.category == "terminology")
            row["Other errors"] = sum(share for error, share in errors if error.category != "terminology")
        rows.append(row | {"MQM": scores["mqm"]})
    return pd.DataFrame(rows).dropna(subset="MQM")


def effects(measured: pd.DataFrame, names: DisplayNames, seed: int) -> Iterator[Effect]:
    """The first mode, which in WMT's data is Proper, against each of the others. `judge` is empty if there is none."""
    for judge, own in measured.groupby("judge", sort=False):
        first, *others = modes_in_order(own["mode"])
        values = own.drop(columns="judge").set_index(["mode", "system", *_SOURCE]).astype(float)
        for other in others:
            contrast = f"{mode_name(first)} against {mode_name(other)}"
            section = f"{names.judge(str(judge))}, {contrast}" if judge else contrast
            steps = pd.DataFrame(values.xs(first) - values.xs(other)).dropna(how="all")
            by_system = {names.system(str(system)): each for system, each in steps.groupby("system")}
            for system, of_system in (by_system | ({POOLED: steps} if len(by_system) > 1 else {})).items():
                # Systems share their sources, so the pooled effect takes each source once, with its mean over systems.
                means = of_system.groupby(_SOURCE).mean()
                known = {str(measure): column.dropna() for measure, column in means.items() if column.count()}
                yield Effect(section, system, len(means), {name: _mean(each, seed) for name, each in known.items()})


def _mean(values: "pd.Series[float]", seed: int) -> Interval:
    return Interval(float(values.mean()), *intervals(np.array([values]), seed)[0].tolist())


def measures_of(found: Sequence[Effect]) -> list[str]:
    return list(dict.fromkeys(name for effect in found for name in effect.differences))


def effect_table(found: Sequence[Effect]) -> Table:
    measures = measures_of(found)
    columns = [text("Comparison"), text("System"), integer("Docs"), *map(number, measures)]
    rows = [[each.section, each.system, each.documents, *map(each.differences.get, measures)] for each in found]
    caption = (
        "Effect of the glossary: the mean difference per document between two modes of one system, on the documents "
        "that it translated in both. Fewer errors and lower MQM in the first mode give a negative value."
    )
    if any(each.documents >= MIN_DOCUMENTS for each in found):
        note = "Brackets are 95% paired bootstrap intervals over source documents."
    else:
        note = f"Intervals need at least {MIN_DOCUMENTS} documents."
    return Table(NAME, caption, columns, rows, [note], sections=True)
