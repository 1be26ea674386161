"""The folder that `judge score --out` writes. No name in it is one of a run's, so it can be the run's folder."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from judge import outputs
from judge.escaping import csv_text
from judge.metrics import score_tables
from judge.metrics.board import Board, bootstrap_clusters
from judge.metrics.corpus import Corpus
from judge.metrics.score_tables import View
from judge.metrics.term_reports import InconsistentTerm, MissedTerm, TermReport
from judge.problems import InputError
from judge.tables.table import table_files

_TABLES = ("metrics", "main_results", "pareto", "clusters", "metric_correlations", "gold_first", "change")


def check_score_folder(folder: Path, inputs: Sequence[Path]) -> None:
    """Raises `InputError` if an input or a user's file has the name of one that `write_scores` can write."""
    names = ["metrics.csv", "missed_terms.csv", "inconsistent_terms.csv"]
    names += [f"tables/{name}" for name in table_files(_TABLES)]
    names += [f"plots/{name}.{suffix}" for name in ("trade_off", "mode_effect") for suffix in ("png", "pdf")]
    for path in inputs:
        if path.resolve() in [(folder / name).resolve() for name in names]:
            raise InputError(f"{path} would be overwritten, and is this command's --scores. Give another --out.")
    outputs.check(folder, "score", names)


def write_scores(
    corpora: Sequence[Corpus],
    terms: TermReport,
    board: Board,
    view: View,
    folder: Path,
    seed: int,
    notes: Sequence[str],
) -> None:
    # Imported here, as only the plots need matplotlib.
    from judge.metrics import score_plots
    from judge.tables import figures

    rows = board.rows
    _write_terms(folder / "missed_terms.csv", MissedTerm, terms.missed)
    (folder / "metrics.csv").write_bytes(csv_text([list(rows[0]), *(list(row.values()) for row in rows)]).encode())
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
    path.write_bytes(csv_text([header, *([getattr(term, name) for name in header] for term in terms)]).encode())
