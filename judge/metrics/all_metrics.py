"""`judge score`: every metric of the papers for each system, mode and direction."""

from collections.abc import Iterable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from judge import outputs
from judge.accounts import Account, Watch
from judge.blocking import blocking
from judge.documents import Document
from judge.escaping import csv_text
from judge.joins.joint_run import open_runs
from judge.metrics import tables
from judge.metrics.board import Board, View, board_of, view_of
from judge.metrics.consistency import GLOSSARY_ALIGNER, add_consistency
from judge.metrics.corpus import Corpus, InconsistentTerm, MissedTerm, Submission, TermPlace, cluster_ranks, corpora
from judge.metrics.document_scores import document_frame, effect_with_metrics, mqm_correlations
from judge.metrics.tagged import score_tagged
from judge.options import CallOptions
from judge.problems import InputError
from judge.readers.files import files_in
from judge.readers.formats import format_of
from judge.readers.ratings.score_tables import read_scores
from judge.readers.read_options import ReadOptions
from judge.readers.wmt import wmt21
from judge.runs.arguments import Runs
from judge.runs.store import DESCRIPTION
from judge.selection import checked_documents, listed_documents
from judge.settings import PathName, Settings, takes_options
from judge.tables.result_frame import ResultFrame, estimate_frame, frame_csv, result_frame
from judge.tables.table import Table, table_files
from judge.windows.lemmas import lemmatizer

_FILES = (
    "metrics.csv",
    "document_metrics.csv",
    "missed_terms.csv",
    "inconsistent_terms.csv",
    *(f"tables/{name}" for name in table_files(tables.TABLE_NAMES)),
    *(f"plots/{name}.{suffix}" for name in ("trade_off", "mode_effect") for suffix in ("png", "pdf")),
)


@blocking
@takes_options(*CallOptions.names(), "encoding")
async def score(
    documents: Iterable[Document] = (),
    *,
    aligner: str | None = GLOSSARY_ALIGNER,
    out: PathName | None = None,
    watch: Watch | None = None,
    tagged_outputs: PathName | Sequence[PathName] | None = None,
    tagged_reference: PathName | None = None,
    run: Runs | None = None,
    scores: PathName | Sequence[PathName] | None = None,
    lower_is_better: str | Sequence[str] | None = None,
    quality: str | None = None,
    terminology: str | None = None,
    rank_by: str | None = None,
    conditions: str | None = None,
    **options: Any,
) -> ResultFrame:
    """BLEU, chrF++, term accuracy and term consistency: a row for each system, mode and direction.

    The result's `document_scores` has a row for each document.

    `aligner` finds a term's wording for consistency: `glossary-only`, a model, or None to leave consistency out.
    WMT21's metrics need the SGML files that the documents were read from, as `tagged_outputs` and `tagged_reference`.
    `run` adds MQM and `scores` outside metrics. With `out`, tables, plots and term lists are written there. The other
    keywords are the flags of `judge score`. A dry run gives the aligner's estimate instead.
    """
    settings = Settings.of(**options)
    if not isinstance(scores, str | PathLike | Sequence | None):
        raise InputError(f"scores is a {type(scores).__name__}. Give the path of a table.")
    if out is not None:
        _check_out(Path(out), _paths(scores))
    scored = corpora(_scorable(listed_documents(documents), bool(scores)), settings.lemmatizer)
    accounts: dict[str, Account] = {}
    unanswered = 0
    if aligner is not None and aligner != "none":
        accounts, unanswered = await add_consistency(scored, aligner, settings, watch)
    if settings.dry_run:
        return estimate_frame(accounts)
    if tagged_reference is not None:
        for output in (file for path in _paths(tagged_outputs) for file in files_in(path)):
            if format_of(output, ReadOptions()) == "sgml":
                _add_tagged(scored, output, Path(tagged_reference), settings)

    board = board_of(scored)
    for path in _paths(scores):
        board.join(read_scores(path, settings.encoding), path)
    notes = []
    judged = open_runs(run) if run else None
    if judged:
        board.join_mqm(judged)
        notes = [f"On the MQM scores: {note}" for note in judged.sample_notes]
    for metric in [lower_is_better] if isinstance(lower_is_better, str) else lower_is_better or ():
        board.lower.add(board.known(metric))
    view = view_of(board, quality, terminology, conditions, rank_by)
    by_document = cache(lambda: document_frame(scored, judged))
    shown = [tables.scores_table(board), *tables.ranking_tables(board, view)]
    if judged and (correlations := mqm_correlations(by_document(), scored, judged)):
        shown.append(correlations)
    # The table in a run's folder must not lose that run's errors.
    keeps_errors = judged or out is None or not Path(out, DESCRIPTION).exists()
    has_modes = len({each.submission.mode for each in scored}) > 1
    if keeps_errors and has_modes and (effect := effect_with_metrics(by_document(), judged)):
        shown.append(effect)
    if out is not None:
        only_written = [tables.main_table(board, view), tables.cluster_table(cluster_ranks(scored, settings.seed))]
        _write(Path(out), scored, board, by_document(), view, [*shown, *filter(None, only_written)], notes)
    result = result_frame(board.rows, [table.with_notes(notes) for table in shown], accounts, complete=not unanswered)
    result.by_document = by_document
    return result


def _scorable(documents: list[Document], has_outside_scores: bool) -> list[Document]:
    if not documents:
        if has_outside_scores:
            return []
        raise InputError("Give the translations to score, or outside scores with --scores.")
    documents = checked_documents(documents)
    if not any(each.reference is not None or each.glossary.terms for each in documents):
        raise InputError("There is nothing to score against. Give --reference, --glossary or --testset.")
    return documents


def _paths(given: PathName | Sequence[PathName] | None) -> list[Path]:
    if isinstance(given, Sequence) and not isinstance(given, str):
        return [Path(path) for path in given]
    return [] if given is None else [Path(given)]


def _add_tagged(scored: Sequence[Corpus], output: Path, reference: Path, settings: Settings) -> None:
    """Add WMT21's metrics for one SGML output, whose terms are tagged in the reference."""
    translated, references = wmt21.parallel(output, reference, settings.encoding)
    keys = list(references.segments)
    tokens = [translated.segments[key].tokens for key in keys]
    of_that_system = [each for each in scored if each.submission.system == translated.attributes.get("sysid")]
    for corpus in scored if len(scored) == 1 else of_that_system:
        lemmas = lemmatizer(settings.lemmatizer, corpus.documents[0].target_lang)
        scores = score_tagged(tokens, list(references.segments.values()), lemmas)
        corpus.scores |= {"exact_match": scores.exact_match, "one_minus_term": scores.one_minus_term}
        corpus.scores |= {f"window_overlap_{size}": share for size, share in scores.window_overlap.items()}
        for index, term in scores.missed:
            missed = MissedTerm(term.source, " | ".join(term.renderings), in_source=1, in_output=0)
            corpus.missed.append((TermPlace(*keys[index], source_offset=None), missed))


def _check_out(folder: Path, inputs: Sequence[Path]) -> None:
    """The folder can be the run's."""
    for path in inputs:
        if path.resolve() in [(folder / name).resolve() for name in _FILES]:
            raise InputError(f"{path} would be overwritten, and is this command's --scores. Give another --out.")
    outputs.check(folder, "score", _FILES)


def _write(
    folder: Path,
    scored: Sequence[Corpus],
    board: Board,
    by_document: pd.DataFrame,
    view: View,
    all_tables: Sequence[Table],
    notes: Sequence[str],
) -> None:
    # Imported here, as only the plots need matplotlib.
    from judge.metrics.plots import mode_plot, trade_off_plot
    from judge.tables import figures

    place_heads = Submission._fields + TermPlace._fields
    missed = [(*each.submission, *place, *term) for each in scored for place, term in each.missed]
    inconsistent = [(*each.submission, *place, *term) for each in scored for place, term in each.inconsistent]
    lists = {
        "metrics.csv": frame_csv(board.frame),
        "missed_terms.csv": csv_text([place_heads + MissedTerm._fields, *missed]),
        "inconsistent_terms.csv": csv_text([place_heads + InconsistentTerm._fields, *inconsistent]),
    }
    if scored:
        lists["document_metrics.csv"] = frame_csv(by_document)
    with outputs.replacing(folder, "score") as stage, figures.style():
        for name, text in lists.items():
            (stage / name).write_bytes(text.encode())
        for table in all_tables:
            table.with_notes(notes).write(stage / "tables")
        for name, plot in (("trade_off", trade_off_plot), ("mode_effect", mode_plot)):
            if figure := plot(board, view):
                figures.save(figure, stage / "plots", name, notes)
