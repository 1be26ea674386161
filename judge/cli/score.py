from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from judge.cli.options import Calls, Input, Json
from judge.cli.status import DONE, INCOMPLETE
from judge.problems import InputError


@Parameter(name="*", group="Rankings")
@dataclass(frozen=True, kw_only=True)
class Rankings:
    run: list[Path] | None = None
    """A run folder, whose MQM scores are joined in. Repeatable."""
    scores: list[Path] | None = None
    """A CSV of outside scores: system, mode and direction, then a column for each metric. Repeatable."""
    lower_is_better: list[str] | None = None
    """Names such a metric among the outside scores. Repeatable."""
    quality: str | None = None
    """The quality axis of the Pareto ranks. Default: chrf."""
    terminology: str | None = None
    """The terminology axis. Default: proper_term_accuracy."""
    rank_by: str | None = None
    """One metric or two, with a comma, for the gold-first ranking and the change. Default: the two axes."""
    conditions: str | None = None
    """BEFORE,AFTER: the two modes whose change is shown. Default: noterm,proper."""


def score(
    inputs: Annotated[list[Path] | None, Parameter(required=False)] = None,
    /,
    *,
    reference: Path | None = None,
    aligner: str = "glossary-only",
    out: Path | None = None,
    json: Json = False,
    reading: Input = Input(),
    rankings: Rankings = Rankings(),
    calls: Calls = Calls(),
) -> int:
    """Compute BLEU, chrF++, term accuracy and term consistency, and rank the systems.

    Args:
        inputs: Translations, in any format that judge run reads.
        reference: The reference, or a folder of them, for input that does not hold it.
        aligner: What finds a term's wording for consistency: glossary-only, a model such as openai:gpt-4o, or none.
        out: A folder for the tables, the plots and the lists of missed and inconsistent terms.
    """
    from judge.cli.outcome import show_estimates, show_spending
    from judge.cli.terminal import out_json, progress, say, show
    from judge.evaluation.blocking import wait_for
    from judge.report import score_tables
    from judge.settings import Settings
    from judge.studies import scoring

    if not inputs and not rankings.scores:
        raise InputError("Give the translations to score, or outside scores with --scores.")
    settings = Settings.of(**asdict(calls), encoding=reading.encoding)
    with progress() as watch:
        documents = reading.read(inputs, reference) if inputs else []
        scored = wait_for(scoring.score(documents, settings, None if aligner == "none" else aligner, watch))
    if calls.dry_run:
        show_estimates(scored.accounts)
        return DONE
    if reference:
        scoring.add_tagged(scored, inputs or [], reference, settings)
    board = scoring.joined_board(
        scored, rankings.run or [], rankings.scores or [], rankings.lower_is_better or [], settings
    )
    view = score_tables.view_of(board, rankings.quality, rankings.terminology, rankings.conditions, rankings.rank_by)
    if json:
        out_json(board.rows)
    for table in () if json else (score_tables.scores_table(board), *score_tables.ranking_tables(board, view, {})):
        show(table)
    show_spending(scored.accounts)
    if out:
        from judge.studies.score_folder import write_scores

        write_scores(scored, board, view, out, settings.seed)
        say(f"Wrote the tables, plots and term lists to {out}.")
    if scored.unanswered:
        say(f"{scored.unanswered:,} aligner calls have no reply, so some systems lack consistency. Run it again.")
    return INCOMPLETE if scored.unanswered else DONE
