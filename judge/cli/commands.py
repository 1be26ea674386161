"""The commands. Each parses, calls its function in `judge`, and prints."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import judge as library
from judge.cli import terminal
from judge.cli.flags import (
    GROUPS,
    USUAL,
    CallFlags,
    CheckFlags,
    ConsensusFlags,
    Formats,
    InputFlags,
    Json,
    Judges,
    MethodFlags,
    ScoringFlags,
    keywords_of,
)
from judge.cli.progress import progress
from judge.cli.terminal import DONE, GO_ON, INCOMPLETE, out_json, say, show, show_result, show_spending
from judge.mqm import Severity
from judge.options import Options

_MOST_FILES = 6


def run(
    inputs: list[Path],
    /,
    *,
    judge: Judges = None,
    out: Annotated[Path | None, USUAL] = None,
    since: Path | None = None,
    examples: list[Path] | None = None,
    reference: Path | None = None,
    export: Formats = None,
    sample: int | None = None,
    shard: str | None = None,
    no_report: bool = False,
    write_requests: Path | None = None,
    read_replies: list[Path] | None = None,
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
        examples: People's ratings, or a reviewed or audited run. A model sees those of the same source. Repeatable.
        reference: The reference, or a folder of them, for a prompt that shows it.
        export: Also export in this format, to exports/ in the run folder. Repeatable.
        sample: Judge only so many source documents, spread over the input. A larger number later adds to them.
        shard: I/N judges the I-th of N parts of the documents. judge report joins the parts.
        no_report: Skip the tables, plots and page. judge report can make them later.
        write_requests: Send nothing, and write the requests that the cache lacks, as OpenAI's batch input.
        read_replies: Send nothing, and take the replies from a batch's output file. Repeatable.
    """
    from judge.exports.formats import check_export_folder
    from judge.judges.config import read_config
    from judge.runs.default_folder import default_folder
    from judge.settings import Settings
    from judge.tables.costs import estimate_table

    keywords = keywords_of(method, scoring, calls, sample=sample, shard=shard, encoding=reading.encoding)
    # A mistyped flag should not wait for a large input to be read.
    Settings.of(**keywords | {"method": None})
    is_dry = calls.dry_run or bool(write_requests and not read_replies)
    with progress() as watch:
        ignore = [*read_config(calls.config).ignore, *(reading.ignore or ())]
        documents = replace(reading, ignore=ignore).read(inputs, reference)
        if out is None and not is_dry:
            out = default_folder(inputs[0], shard, documents)
        if out is not None and export:
            check_export_folder(out, export)
        result = library.evaluate(
            documents,
            judge,
            out=out,
            since=since,
            examples=examples,
            consensus=agreed.votes_needed,
            report=not no_report,
            write_requests=write_requests,
            read_replies=read_replies,
            watch=watch,
            **keywords,
        )
    if is_dry or out is None:
        say(f"{len(result.documents):,} documents, {result.unjudged // len(result.judges):,} windows for each judge.")
        show(estimate_table(result.accounts).with_notes(result.sample_notes))
        return DONE
    # Imported here, as a dry run needs no pandas.
    from judge.cli.outcome import exit_status, show_run

    show_spending(result.accounts)
    show_run(result)
    exported = library.export(result, format=export, out=out / "exports") if export else []
    files = ", ".join(map(str, [out / ("scores.csv" if no_report else "report.html"), *exported[:_MOST_FILES]]))
    if no_report:
        say(f"Wrote {files}. For tables, plots and the page: judge report {out}")
    else:
        say(f"Wrote {files}, with scores, tables and plots in {out}.")
    return exit_status(result)


def check(*, judge: list[str], calls: CheckFlags = CheckFlags(), json: Json = False) -> int:
    """Try a judge on the bundled example, for a few cents: key, model, schema, context, cache, latency and limits.

    Args:
        judge: As for judge run. Repeatable.
    """
    with progress() as watch:
        result = library.check(judge, watch=watch, **keywords_of(calls))
    return show_result(result, json)


def report(
    runs: list[Path],
    /,
    *,
    out: Path | None = None,
    seed: int | None = None,
    config: Path | None = None,
    scoring: ScoringFlags = ScoringFlags(),
    agreed: ConsensusFlags = ConsensusFlags(),
) -> int:
    """Remake scores, tables, plots, the appendix and the report from run folders, without the network.

    Args:
        runs: Run folders: other judges, other systems, or the shards of one run.
        out: Where to write. Default: the run's own folder, or runs/joined for several.
        seed: For resampling.
        config: The file of display names. Default: judge.toml.
    """
    from judge.cli.outcome import exit_status, show_run

    out = out or (runs[0] if len(runs) == 1 else Path("runs/joined"))
    keywords = keywords_of(scoring, seed=seed, config=config, consensus=agreed.votes_needed)
    result = library.write_report(runs, out, **keywords)
    show_run(result)
    say(f"Wrote {out / 'report.html'}, with scores, tables, plots and appendix.tex in {out}.")
    return exit_status(result)


def compare(
    runs: list[Path], /, *, out: Path | None = None, weights: str | None = None, windows: int = 10, json: Json = False
) -> int:
    """Set two or more judges side by side, with their consensus.

    Args:
        runs: A run folder with several judges, or several folders.
        out: Where to write the tables and the plot. Default: compare/ in the first run folder.
        weights: A scheme's name, or MINOR,MAJOR,CRITICAL. Default: the run's.
        windows: How many of the windows on which the judges differ most to list.
    """
    out = out or runs[0] / "compare"
    result = library.compare(runs, out=out, weights=weights, windows=windows)
    return show_result(result, json, wrote=f"the tables, the scatter plot and the consensus errors to {out}")


def export(
    runs: list[Path],
    /,
    *,
    format: Formats = None,
    out: Path | None = None,
    weights: str | None = None,
    agreed: ConsensusFlags = ConsensusFlags(),
) -> int:
    """Write a run as a workbook, CSV, WMT's formats, XLIFF, Pearmut, SARIF, JUnit, or notes in its own files.

    Args:
        runs: Run folders.
        format: Repeatable. Default: what the suffix of --out names, else all but notes.
        out: A file or a folder. Default: exports/ in the first run folder.
        weights: A scheme's name, or MINOR,MAJOR,CRITICAL. Default: the run's.
    """
    run = library.open_runs(runs)
    out = out or runs[0] / "exports"
    for path in library.export(run, format=format, out=out, weights=weights, consensus=agreed.votes_needed):
        terminal.out(str(path))
    return DONE if run.complete else INCOMPLETE


def review(run: Path, file: Path, /) -> int:
    """Store the decisions downloaded from report.html, and score the run again. The verdicts stay untouched.

    Args:
        run: The run folder.
        file: The file that the page downloaded.
    """
    from judge.cli.outcome import exit_status, show_run

    result = library.review(run, file)
    show_run(result)
    return exit_status(result)


def audit(
    run: Path,
    /,
    *,
    windows: int | None = None,
    seed: int | None = None,
    blind: Annotated[bool | None, Parameter(negative="--no-blind")] = None,
    judge: str | None = None,
    human: Path | None = None,
    json: Json = False,
) -> int:
    """Draw windows for a person to check, and estimate how she would score everything.

    What is not given stays as the folder's audit has it.

    Args:
        run: The run folder.
        windows: For each system, mode and direction; at first 100. A larger number extends the sample.
        seed: For the sample; at first 1.
        blind: Hide the judge's marks, which can sway her.
        judge: Of several, the one whose marks and scores are used; at first the first that is not rules.
        human: Simulate the audit on these ratings, in any form that judge meta takes. Nothing is stored.
    """
    return show_result(library.audit(run, windows, seed, human, blind=blind, judge=judge), json)


def diff(
    old: Path,
    new: Path,
    /,
    *,
    fail_on: Severity | None = None,
    fail_if_worse: bool = False,
    no_report: bool = False,
    json: Json = False,
) -> int:
    """List the errors that are fixed, new and still open since an earlier run.

    Args:
        old: The earlier run folder. Its review counts in the later run too.
        new: The later run folder. Its page gets the changes.
        fail_on: Exit with 4 on a new error of this severity or worse.
        fail_if_worse: Exit with 4 if a paired test finds the penalty higher.
        no_report: Write nothing to the later run's folder.
    """
    result = library.diff(old, new, fail_on=fail_on, fail_if_worse=fail_if_worse, report=not no_report)
    unfinished = "Some windows are not judged, so this is not the whole difference. Finish the runs."
    status = show_result(result, json, if_incomplete=unfinished)
    if result.complete and (fail_on or fail_if_worse):
        say("Pass." if result.passed else f"Fail: {'; '.join(result.failures)}.")
    return status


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
    return show_result(result, json, wrote=f"the tables and the plot to {out}" if out else "")


def probe(
    inputs: list[Path],
    /,
    *,
    judge: Judges = None,
    samples: int = 30,
    out: Path | None = None,
    json: Json = False,
    reading: InputFlags = InputFlags(),
    method: MethodFlags = MethodFlags(),
    calls: CallFlags = CallFlags(),
) -> int:
    """Plant known errors in good translations, and count how many a judge catches.

    Args:
        inputs: Good translations, in any format that judge run reads.
        samples: How many errors of each kind to plant.
        out: A folder for the table as LaTeX, Markdown and CSV.
    """
    keywords = keywords_of(method, calls, encoding=reading.encoding)
    with progress() as watch:
        result = library.probe(reading.read(inputs), judge, samples=samples, out=out, watch=watch, **keywords)
    return show_result(result, json, if_incomplete=f"Some plants are not judged, and count neither way. {GO_ON}")


@Parameter(name="*", group=GROUPS["Rankings"])
@dataclass(frozen=True, kw_only=True)
class RankingFlags(Options):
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
    keywords = keywords_of(
        rankings, calls, encoding=reading.encoding, tagged_outputs=inputs, tagged_reference=reference
    )
    with progress() as watch:
        documents = reading.read(inputs, reference) if inputs else []
        result = library.score(documents, aligner=aligner, out=out, watch=watch, **keywords)
    wrote = f"the tables, plots and term lists to {out}" if out and not calls.dry_run else ""
    unfinished = f"Some aligner calls have no reply, so some systems lack consistency. {GO_ON}"
    return show_result(result, json, wrote=wrote, if_incomplete=unfinished)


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
    from judge.tables.costs import estimate_table

    if out and reading.glossary and out.resolve() == reading.glossary.resolve():
        raise library.InputError(f"{out} would be overwritten, and is this command's --glossary. Give another --out.")
    with progress() as watch:
        draft = library.terms(reading.read(inputs), judge, random=random, out=out, watch=watch, **keywords_of(calls))
    if calls.dry_run:
        show(estimate_table(draft.accounts))
        return DONE
    show_spending(draft.accounts)
    if not draft.complete:
        say(f"{draft.unanswered:,} requests have no reply, so no glossary is written. {GO_ON}")
        return INCOMPLETE
    if not out:
        out_json(draft.entries)
    say(f"{len(draft.entries):,} terms. {draft.dropped:,} pairs were dropped, as they do not occur in the text.")
    return DONE


cache_app = App(name="cache", help="Show, prune and merge reply caches.", sort_key=99)
Folder = Annotated[Path | None, Parameter(help="The cache's folder. Default: $JUDGE_CACHE, else cache/.")]


@cache_app.default
@cache_app.command(name="show")
def show_cache(*, cache: Folder = None, json: Json = False) -> int:
    """List what the cache holds for each model."""
    return show_result(library.show_cache(cache=cache), json)


@cache_app.command
def prune(
    *,
    model: str | None = None,
    older_than: float | None = None,
    too_long: bool = False,
    batches: bool = False,
    cache: Folder = None,
) -> None:
    """Delete the entries that meet every condition given.

    Args:
        model: Only this model's, as judge cache lists it.
        older_than: Only those older than this many days.
        too_long: Only the notes that a prompt was too long, after giving a server a longer context.
        batches: Delete no reply, and give up the open batches, so that their requests are asked again.
    """
    count = library.prune_cache(model=model, older_than=older_than, too_long=too_long, batches=batches, cache=cache)
    terminal.out(f"Gave up {count:,} batches." if batches else f"Deleted {count:,} entries.")


@cache_app.command
def merge(others: list[Path], /, *, cache: Folder = None) -> None:
    """Copy the replies of other caches into this one.

    Args:
        others: The folders of the other caches.
    """
    for other in others:
        terminal.out(f"{other}: added {library.merge_cache(other, cache=cache):,} entries.")
