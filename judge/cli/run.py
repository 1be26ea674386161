from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from judge import escaping
from judge.cli.options import Calls, Input, Judges, Method, Scoring
from judge.cli.status import DONE

Format = Literal["xlsx", "csv", "tsv", "mtme", "xliff", "pearmut"]


def run(
    inputs: list[Path],
    /,
    *,
    judge: Judges = None,
    out: Path | None = None,
    export: list[Format] | None = None,
    shard: str | None = None,
    reading: Input = Input(),
    method: Method = Method(),
    scoring: Scoring = Scoring(),
    calls: Calls = Calls(),
) -> int:
    """Judge translations, and write scores, tables, plots and a report.

    Args:
        inputs: Files, or folders that are searched recursively.
        out: The run folder. Default: runs/ and the first input's name.
        export: Also export in this format, to exports/ in the run folder. Repeatable.
        shard: I/N judges the I-th of N parts of the documents. judge report joins the parts.
    """
    from judge.cli.terminal import progress, say, show
    from judge.evaluation import evaluate
    from judge.settings import Settings

    settings: dict[str, Any] = dict(
        method.settings(), **asdict(scoring), **asdict(calls), shard=shard, encoding=reading.encoding
    )
    Settings.of(**settings)
    if out is None and not calls.dry_run:
        name = inputs[0].resolve().stem + (f".shard-{shard.replace('/', '-of-')}" if shard else "")
        out = Path("runs") / escaping.file_name(name)
    with progress() as watch:
        result = evaluate(reading.read(inputs), judge or "rules", out=out, watch=watch, **settings)
    if calls.dry_run or out is None:
        from judge.report.account_tables import estimate_table

        say(f"{len(result.documents):,} documents, {result.unjudged // len(result.judges):,} windows for each judge.")
        show(estimate_table(result.accounts))
        return DONE
    from judge.cli.outcome import conclude, show_spending, warn_of_old_exports
    from judge.runs.export import export as write_exports

    show_spending(result.judges)
    status = conclude(result)
    if not export:
        warn_of_old_exports(out)
    exported = write_exports(result, out / "exports", list(export)) if export else []
    say(f"Wrote {', '.join(map(str, [out / 'report.html', *exported[:6]]))}, with scores, tables and plots in {out}.")
    return status
