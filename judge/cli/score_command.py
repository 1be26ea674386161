from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import judge as library
from judge.cli.options import CallFlags, Flags, InputFlags, Json, keywords_of


@Parameter(name="*", group="Rankings")
@dataclass(frozen=True, kw_only=True)
class RankingFlags(Flags):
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
    reading: InputFlags = InputFlags(),
    rankings: RankingFlags = RankingFlags(),
    calls: CallFlags = CallFlags(),
) -> int:
    """Compute BLEU, chrF++, term accuracy and term consistency, and rank the systems.

    Args:
        inputs: Translations, in any format that judge run reads.
        reference: The reference, or a folder of them, for input that does not hold it.
        aligner: What finds a term's wording for consistency: glossary-only, a model such as openai:gpt-5.4, or none.
        out: A folder for the tables, the plots and the lists of missed and inconsistent terms.
    """
    from judge.cli.outcome import show_result
    from judge.cli.progress import progress
    from judge.cli.terminal import say

    keywords = keywords_of(
        rankings, calls, encoding=reading.encoding, tagged_outputs=inputs, tagged_reference=reference
    )
    with progress() as watch:
        documents = reading.read(inputs, reference) if inputs else []
        result = library.score(documents, aligner=aligner, out=out, watch=watch, **keywords)
    status = show_result(result, json)
    if out and not calls.dry_run:
        say(f"Wrote the tables, plots and term lists to {out}.")
    if not result.complete:
        say("Some aligner calls have no reply, so some systems lack consistency. Run it again.")
    return status
