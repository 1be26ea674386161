from dataclasses import asdict
from pathlib import Path

from judge.cli.options import Calls, Input, Json, Judges, Method
from judge.cli.status import DONE, INCOMPLETE


def probe(
    inputs: list[Path],
    /,
    *,
    judge: Judges = None,
    samples: int = 30,
    out: Path | None = None,
    json: Json = False,
    reading: Input = Input(),
    method: Method = Method(),
    calls: Calls = Calls(),
) -> int:
    """Plant known errors in good translations, and count how many a judge catches.

    Args:
        inputs: Good translations, in any format that judge run reads.
        samples: How many errors of each kind to plant.
        out: A folder for the table as LaTeX, Markdown and CSV.
    """
    from judge.cli.outcome import show_estimates, show_spending
    from judge.cli.terminal import out_json, progress, say, show
    from judge.evaluation.blocking import wait_for
    from judge.report.trust_tables import probe_table
    from judge.settings import Settings
    from judge.studies.probe import probe as run_probe

    settings = Settings.of(**method.settings(), **asdict(calls), encoding=reading.encoding)
    with progress() as watch:
        result = wait_for(run_probe(reading.read(inputs), judge or [], settings, samples, watch))
    if json:
        out_json([each["estimate"] for each in result.accounts.values()] if calls.dry_run else result.rows)
    elif calls.dry_run:
        show_estimates(result.accounts)
    else:
        show(probe_table(result.rows))
    if calls.dry_run:
        return DONE
    show_spending(result.accounts)
    if out:
        probe_table(result.rows).write(out)
    if not result.complete:
        say("Some plants are not judged, and count neither way. Run the same command to go on.")
    return DONE if result.complete else INCOMPLETE
