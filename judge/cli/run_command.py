from pathlib import Path

import judge as library
from judge.cli.options import (
    CallFlags,
    ConsensusFlags,
    Format,
    InputFlags,
    Judges,
    MethodFlags,
    ScoringFlags,
    keywords_of,
)


def run(
    inputs: list[Path],
    /,
    *,
    judge: Judges = None,
    out: Path | None = None,
    since: Path | None = None,
    reference: Path | None = None,
    export: list[Format] | None = None,
    sample: int | None = None,
    shard: str | None = None,
    no_report: bool = False,
    reading: InputFlags = InputFlags(),
    method: MethodFlags = MethodFlags(),
    scoring: ScoringFlags = ScoringFlags(),
    agreed: ConsensusFlags = ConsensusFlags(),
    calls: CallFlags = CallFlags(),
) -> int:
    """Judge translations, and write scores, tables, plots and a report.

    Args:
        inputs: Files, or folders that are searched recursively.
        out: The run folder. Default: runs/ and the first input's name, after its folder's if another input has it.
        since: An earlier run folder. Keep its verdicts and decisions on unchanged text, and judge only the rest.
        reference: The reference, or a folder of them, for a prompt that shows it.
        export: Also export in this format, to exports/ in the run folder. Repeatable.
        sample: Judge only so many source documents, spread over the input. A larger number later adds to them.
        shard: I/N judges the I-th of N parts of the documents. judge report joins the parts.
        no_report: Skip the tables, plots and page. judge report can make them later.
    """
    from judge.cli import outcome
    from judge.cli.progress import progress
    from judge.exports.formats import check_export_folder
    from judge.runs.default_folder import default_folder
    from judge.settings import Settings

    keywords = keywords_of(method, scoring, calls, sample=sample, shard=shard, encoding=reading.encoding)
    # A mistyped flag should not wait for a large input to be read.
    Settings.from_arguments(keywords)
    with progress() as watch:
        documents = reading.read(inputs, reference)
        if out is None and not calls.dry_run:
            out = default_folder(inputs[0], shard, documents)
        if out is not None and export:
            check_export_folder(out, export)
        result = library.evaluate(
            documents,
            judge,
            out=out,
            since=since,
            consensus=agreed.votes_needed,
            report=not no_report,
            watch=watch,
            **keywords,
        )
    if calls.dry_run or out is None:
        return outcome.show_dry_run(result)
    outcome.show_spending(result.accounts)
    status = outcome.conclude(result)
    exported = library.export(result, format=export, out=out / "exports") if export else []
    outcome.say_what_was_written(out, exported, report=not no_report)
    return status
