from pathlib import Path

import judge as library
from judge.cli.options import CallFlags, InputFlags
from judge.cli.status import DONE, INCOMPLETE


def terms(
    inputs: list[Path],
    /,
    *,
    judge: str,
    random: bool = False,
    out: Path | None = None,
    reading: InputFlags = InputFlags(),
    calls: CallFlags = CallFlags(),
) -> int:
    """Extract a glossary from parallel documents with a model, or make the random control glossary.

    Args:
        inputs: Good translations of one direction, in any format that judge run reads.
        judge: The model, such as openai:gpt-5.4.
        random: Draw as many ordinary words as --glossary or the test set has terms in the text.
        out: The JSON file to write. Default: standard output.
    """
    from judge.cli.outcome import show_spending
    from judge.cli.progress import progress
    from judge.cli.terminal import out_json, say, show
    from judge.tables.costs import estimate_table

    if out and reading.glossary and out.resolve() == reading.glossary.resolve():
        raise library.InputError(f"{out} would be overwritten, and is this command's --glossary. Give another --out.")
    with progress() as watch:
        draft = library.terms(reading.read(inputs), judge, random=random, out=out, watch=watch, **calls.keywords())
    if calls.dry_run:
        show(estimate_table(draft.accounts))
        return DONE
    show_spending(draft.accounts)
    if not draft.complete:
        say(f"{draft.unanswered:,} requests have no reply, so no glossary is written. Run the same command to go on.")
        return INCOMPLETE
    if not out:
        out_json(draft.entries)
    say(f"{len(draft.entries):,} terms. {draft.dropped:,} pairs were dropped, as they do not occur in the text.")
    return DONE
