"""`--write-requests` and `--read-replies`."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from judge import outputs
from judge.engine.batch_files import BatchFiles
from judge.grouping import grouped
from judge.problems import InputError
from judge.readers.files import read_text, split_lines

log = logging.getLogger(__name__)

_COMMAND = "run --write-requests"


def read_replies(paths: Sequence[Path]) -> BatchFiles:
    lines = (line for path in paths for line in _reply_lines(path))
    return BatchFiles(grouped(lines, lambda line: line["custom_id"]))


def _reply_lines(path: Path) -> Iterator[dict[str, Any]]:
    """A job that was killed leaves a broken last line, which must not cost the others."""
    texts = {number: text for number, text in enumerate(split_lines(read_text(path)), 1) if text.strip()}
    lines = {number: _reply_line(text) for number, text in texts.items()}
    broken = [number for number, line in lines.items() if line is None]
    if broken:
        message = f'{path}, line {broken[0]}: not a line of a batch\'s output, with "custom_id" and "response".'
        if len(broken) == len(lines):
            raise InputError(f"{message} Give the file that the service wrote.")
        log.warning("%s Such lines are skipped: %s in all.", message, f"{len(broken):,}")
    return filter(None, lines.values())


def _reply_line(text: str) -> dict[str, Any] | None:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(line, dict) or not isinstance(line.get("custom_id"), str):
        return None
    response = line.get("response")
    return line if isinstance(response, dict) or (response is None and line.get("error")) else None


def check_request_file(path: Path) -> None:
    outputs.check_file(path, _COMMAND)


def conclude(files: BatchFiles, request_file: Path | None) -> None:
    """Write the requests that have no valid reply, if a file is named, and say what was of no use."""
    if not files.has_a_model:
        raise InputError("Requests and replies are a model's. Name it, as in --judge openai:MODEL.")
    if files.unused:
        log.warning(
            "%s replies answer no request of this command. Give the input, judge and flags that wrote their requests.",
            f"{len(files.unused):,}",
        )
    if request_file:
        with outputs.adding(request_file.parent, _COMMAND) as stage, (stage / request_file.name).open("wb") as file:
            file.writelines(line() + b"\n" for line in files.requests)
        log.info("Wrote %s requests to %s.", f"{len(files.requests):,}", request_file)
