from pathlib import Path

import judge as library
from judge.cli.options import CallFlags, InputFlags, Json, Judges, MethodFlags, keywords_of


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
    from judge.cli.outcome import show_result
    from judge.cli.progress import progress
    from judge.cli.terminal import say

    keywords = keywords_of(method, calls, encoding=reading.encoding)
    with progress() as watch:
        result = library.probe(reading.read(inputs), judge, samples=samples, out=out, watch=watch, **keywords)
    status = show_result(result, json)
    if not result.complete:
        say("Some plants are not judged, and count neither way. Run the same command to go on.")
    return status
