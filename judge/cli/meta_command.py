from pathlib import Path

import judge as library
from judge.cli.options import ConsensusFlags, Json


def meta(
    runs: list[Path] | None = None,
    /,
    *,
    human: Path,
    outside: list[Path] | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    rank_by: str = "acc_eq",
    agreed: ConsensusFlags = ConsensusFlags(),
    weights: str = "wmt",
    seed: int = 0,
    encoding: str | None = None,
    out: Path | None = None,
    json: Json = False,
) -> int:
    """Measure how well judges and other metrics agree with people, and say which is best.

    Args:
        runs: Run folders made from the rated translations.
        human: The ratings: WMT's MQM table, an mt-metrics-eval folder or one of its files, ESA, or a table of scores.
        outside: Another metric's scores or spans, in any of those forms. Repeatable.
        source_lang: Only this source language, where the ratings have several.
        target_lang: Only this target language.
        rank_by: The measure of the ranks and tests, as --json names it. Default: acc_eq.
        weights: For the judges' errors. The default is the scheme of the human scores.
        seed: For the resamples, the sign flips and the random baseline.
        encoding: For files that are not Unicode.
        out: Write the tables and a plot of agreement against cost to this folder.
    """
    from judge.cli.outcome import show_result
    from judge.cli.terminal import say

    result = library.meta(
        runs,
        human=human,
        outside=outside or (),
        source_lang=source_lang,
        target_lang=target_lang,
        consensus=agreed.votes_needed,
        rank_by=rank_by,
        weights=weights,
        seed=seed,
        encoding=encoding,
        out=out,
    )
    status = show_result(result, json)
    if out:
        say(f"Wrote the tables and the plot to {out}.")
    return status
