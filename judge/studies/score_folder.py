"""The folder that `judge score --out` writes."""

from pathlib import Path

from judge.metrics.board import Board, bootstrap_clusters
from judge.report import figures, score_plots, score_tables
from judge.report.score_tables import View
from judge.runs.writing import csv_text, write_file
from judge.studies.scoring import INCONSISTENT, MISSED, Scored


def write_scores(scored: Scored, board: Board, view: View, folder: Path, seed: int = 0) -> None:
    """No name is one of a run's, so this can be the run's folder."""
    rows = board.rows
    write_file(folder / "metrics.csv", csv_text([list(rows[0]), *(list(row.values()) for row in rows)]))
    write_file(folder / "missed_terms.csv", csv_text([MISSED, *scored.missed]))
    write_file(folder / "inconsistent_terms.csv", csv_text([INCONSISTENT, *scored.inconsistent]))
    rankings = score_tables.ranking_tables(board, view, bootstrap_clusters(scored.corpora, seed))
    for table in (score_tables.scores_table(board), score_tables.main_table(board, view), *rankings):
        table.write(folder / "tables")
    with figures.style():
        for name, plot in (("trade_off", score_plots.trade_off_plot), ("mode_effect", score_plots.mode_plot)):
            if figure := plot(board, view):
                figures.save(figure, folder / "plots", name)
