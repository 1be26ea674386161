import json
from dataclasses import asdict
from pathlib import Path

from judge.cli.options import Calls, Input
from judge.cli.status import DONE, INCOMPLETE


def terms(
    inputs: list[Path],
    /,
    *,
    judge: str,
    random: bool = False,
    out: Path | None = None,
    reading: Input = Input(),
    calls: Calls = Calls(),
) -> int:
    """Extract a glossary from parallel documents with a model, or make the random control glossary.

    Args:
        inputs: Good translations of one direction, in any format that judge run reads.
        judge: The model, such as openai:gpt-4o.
        random: Draw as many ordinary words as --glossary or the test set has terms in the text.
        out: The JSON file to write. Default: standard output.
    """
    from judge.cli.outcome import show_estimates, show_spending
    from judge.cli.terminal import out_json, progress, say
    from judge.evaluation.blocking import wait_for
    from judge.runs.writing import write_file
    from judge.settings import Settings
    from judge.studies.glossary_making import extract_terms, random_terms

    make, settings = random_terms if random else extract_terms, Settings.of(**asdict(calls))
    with progress() as watch:
        made = wait_for(make(reading.read(inputs), judge, settings, watch))
    if calls.dry_run:
        show_estimates(made.accounts)
        return DONE
    show_spending(made.accounts)
    if made.unanswered:
        say(f"{made.unanswered:,} requests have no reply, so no glossary is written. Run the same command to go on.")
        return INCOMPLETE
    if out:
        write_file(out, json.dumps(made.entries, ensure_ascii=False, indent=1, sort_keys=True) + "\n")
    else:
        out_json(made.entries)
    say(f"{len(made.entries):,} terms. {made.dropped:,} pairs were dropped, as they do not occur in the text.")
    return DONE
