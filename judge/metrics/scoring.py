"""`judge score`: every metric of the papers for each system, mode and direction."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from judge import outputs
from judge.accounts import Watch
from judge.blocking import blocking
from judge.documents import Document
from judge.metrics import score_tables, term_reports
from judge.metrics.board import board_of
from judge.metrics.corpus import corpora
from judge.metrics.score_folder import check_score_folder, write_scores
from judge.metrics.term_reports import GLOSSARY_ALIGNER, NO_ALIGNER, TermReport
from judge.problems import InputError
from judge.readers.files import files_in
from judge.readers.formats import format_of
from judge.readers.ratings.outside_scores import read_scores
from judge.readers.read_options import ReadOptions
from judge.runs.joining import Runs, open_runs
from judge.settings import LemmatizerName, PathName, Settings
from judge.tables.result_frame import ResultFrame, estimate_frame, result_frame
from judge.windows.planning import checked_documents, listed_documents


@blocking
async def score(
    documents: Iterable[Document] = (),
    *,
    aligner: str | None = GLOSSARY_ALIGNER,
    out: PathName | None = None,
    watch: Watch | None = None,
    tagged_outputs: PathName | Sequence[PathName] | None = None,
    tagged_reference: PathName | None = None,
    # Rankings
    run: Runs | None = None,
    scores: PathName | Sequence[PathName] | None = None,
    lower_is_better: str | Sequence[str] | None = None,
    quality: str | None = None,
    terminology: str | None = None,
    rank_by: str | None = None,
    conditions: str | None = None,
    lemmatizer: LemmatizerName | None = None,
    encoding: str | None = None,
    context: int | None = None,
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
    """BLEU, chrF++, term accuracy and term consistency: a row for each system, mode and direction.

    `aligner` finds a term's wording for consistency: `glossary-only`, a model, or None to leave consistency out.
    WMT21's metrics need the SGML files that the documents were read from, as `tagged_outputs` and `tagged_reference`.
    `run` adds MQM and `scores` outside metrics. With `out`, tables, plots and term lists are written there. The other
    keywords are the flags of `judge score`. A dry run gives the aligner's estimate instead.
    """
    settings = Settings.from_arguments(locals())
    if out is not None:
        check_score_folder(Path(out), _paths(scores))
    scored = corpora(_scorable(listed_documents(documents), bool(scores)), settings.lemmatizer)
    terms = TermReport(list(term_reports.missed_terms(scored)))
    if aligner not in (None, NO_ALIGNER):
        await term_reports.add_consistency(scored, str(aligner), terms, settings, watch)
    if settings.dry_run:
        return estimate_frame(terms.accounts)
    if tagged_reference is not None:
        for output in _sgml_files(_paths(tagged_outputs)):
            term_reports.add_tagged(scored, output, Path(tagged_reference), terms, settings)

    board = board_of(scored)
    for path in _paths(scores):
        board.join(read_scores(path, settings.encoding), path)
    notes = []
    if run:
        judged = open_runs(run)
        board.join_mqm(judged)
        notes = [f"On the MQM scores: {note}" for note in judged.sample_notes]
    for metric in [lower_is_better] if isinstance(lower_is_better, str) else lower_is_better or ():
        board.lower.add(board.known(metric))
    view = score_tables.view_of(board, quality, terminology, conditions, rank_by)
    if out is not None:
        with outputs.replacing(Path(out), "score") as stage:
            write_scores(scored, terms, board, view, stage, settings.seed, notes)
    tables = [score_tables.scores_table(board), *score_tables.ranking_tables(board, view, {})]
    tables = [table.with_notes(notes) for table in tables]
    return result_frame(board.rows, tables, terms.accounts, complete=not terms.unanswered)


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


def _sgml_files(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths for file in files_in(path) if format_of(file, ReadOptions()) == "sgml"]
