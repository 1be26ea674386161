"""The folder that `judge score --out` writes. No name in it is one of a run's, so it can be the run's folder."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from judge.commands.term_reports import InconsistentTerm, MissedTerm, TermReport
from judge.metrics.board import Board, bootstrap_clusters
from judge.metrics.corpus import Corpus
from judge.report import figures, score_plots, score_tables
from judge.report.score_tables import View
from judge.runs.writing import csv_text, write_file


def write_scores(
    corpora: Sequence[Corpus],
    terms: TermReport,
    board: Board,
    view: View,
    folder: Path,
    seed: int,
    notes: Sequence[str],
) -> None:
    rows = board.rows
    write_file(folder / "metrics.csv", csv_text([list(rows[0]), *(list(row.values()) for row in rows)]))
    _write_terms(folder / "missed_terms.csv", MissedTerm, terms.missed)
    _write_terms(folder / "inconsistent_terms.csv", InconsistentTerm, terms.inconsistent)
    rankings = score_tables.ranking_tables(board, view, bootstrap_clusters(corpora, seed))
    for table in (score_tables.scores_table(board), score_tables.main_table(board, view), *rankings):
        table.with_notes(notes).write(folder / "tables")
    with figures.style():
        for name, plot in (("trade_off", score_plots.trade_off_plot), ("mode_effect", score_plots.mode_plot)):
            if figure := plot(board, view):
                figures.save(figure, folder / "plots", name, notes)


def _write_terms(
    path: Path, kind: type[MissedTerm | InconsistentTerm], terms: Sequence[MissedTerm | InconsistentTerm]
) -> None:
    header = [field.name for field in fields(kind)]
    write_file(path, csv_text([header, *([getattr(term, name) for name in header] for term in terms)]))
