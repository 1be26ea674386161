"""The metrics of each document, and how they agree with a judge's scores of the same documents."""

from collections.abc import Sequence
from statistics import fmean

import pandas as pd

from judge.display_names import DisplayNames
from judge.metrics.board import KEYS, METRIC_NAMES, metric_name, metric_of_judge, scale
from judge.metrics.corpus import Corpus, document_rows
from judge.metrics.tables import MIN_CORRELATED
from judge.results.scores import document_scores
from judge.runs.run import Run
from judge.stats.agreement import kendall
from judge.tables.labels import direction_name
from judge.tables.table import Table, integer, number, text
from judge.terminology.glossary_effect import effect_table, effects, measured_in

_DOCUMENT_KEYS = [*KEYS, "doc"]


def document_frame(scored: Sequence[Corpus], run: Run | None = None) -> pd.DataFrame:
    """With a column for each of the run's judges. What is not known is NaN."""
    if not scored:
        return pd.DataFrame(columns=_DOCUMENT_KEYS)
    frame = pd.DataFrame(document_rows(scored)).set_index(_DOCUMENT_KEYS)
    if run:
        results: dict[tuple[str, ...], float] = {
            (each.judge, each.system, each.mode, each.direction, each.doc): each.result for each in document_scores(run)
        }
        for judge in run.judges:
            frame[metric_of_judge(run, judge)] = [results.get((judge, *key)) for key in frame.index]
    return frame.astype(float).reset_index()


def effect_with_metrics(by_document: pd.DataFrame, run: Run | None) -> Table | None:
    """The glossary's effect on term accuracy and chrF++, beside that on the errors of the run's judges."""
    shown = [metric for metric in ("proper_term_accuracy", "chrf") if metric in by_document]
    measured = by_document[_DOCUMENT_KEYS].assign(
        **{metric_name(each): by_document[each] * scale(each) for each in shown}
    )
    if run:
        found = list(effects(measured_in(run).merge(measured, how="left", on=_DOCUMENT_KEYS), run.names, run.seed))
    else:
        found = list(effects(measured.assign(judge=""), DisplayNames(), seed=0))
    note = "Term accuracy and chrF++ are in points, and better translations give a positive value."
    return effect_table(found).with_notes([note]) if found else None


def mqm_correlations(by_document: pd.DataFrame, scored: Sequence[Corpus], run: Run) -> Table | None:
    """Each direction is apart, as a metric's level depends on the language."""
    lengths = [max(1, len(document.source)) for corpus in scored for document in corpus.documents]
    judged = {metric_of_judge(run, judge): run.measure(judge) for judge in run.judges}
    metrics = [name for name in by_document.columns if name in METRIC_NAMES and name not in judged]
    rows = []
    for column, measure in judged.items() if scored else ():
        # MQM is a sum of penalties, which grows with the document. The metrics are shares.
        merits = -by_document[column] / lengths if measure == "mqm" else by_document[column]
        for direction, translations in by_document.assign(merit=merits).groupby("direction"):
            section = f"{metric_name(column)}, {direction_name(str(direction))}"
            for metric in metrics:
                both = translations.dropna(subset=[metric, "merit"])
                across = _tau(both, metric)
                if len(both) >= MIN_CORRELATED and across is not None:
                    within = [tau for _, of_doc in both.groupby("doc") if (tau := _tau(of_doc, metric)) is not None]
                    mean = fmean(within) if within else None
                    rows.append([section, metric_name(metric), len(both), across, len(within), mean])
    if not rows:
        return None
    columns = [text("Score, direction"), text("Metric")]
    columns += [integer("Across documents", "Translations"), number("Across documents", "τ", digits=2)]
    columns += [integer("Within a document", "Documents"), number("Within a document", "τ", digits=2)]
    caption = (
        "Kendall's τ between each metric and the judge's score, with MQM divided by the source's length: over all "
        "translations of all documents, and as a mean over documents of τ among the translations of each. "
        "Positive is agreement on which is better."
    )
    return Table("mqm_correlations", caption, columns, rows, sections=True)


def _tau(translations: pd.DataFrame, metric: str) -> float | None:
    result = kendall(translations[metric].tolist(), translations["merit"].tolist())
    return result.tau if result else None
