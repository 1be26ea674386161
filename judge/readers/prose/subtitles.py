"""SRT and WebVTT: a segment for each cue, or for each run of cues that the translation cuts otherwise.

The parsers at hand give no lines, and take a cue with a broken time for text of the cue before.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.prose.cue_pairing import Cue, CueGroup, paired
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})[,.](\d{1,3})"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(r"\d+:\d\d[\d:,.]*\s*-+\s?>|.*-->\s*\d")
_OTHER_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(
    r"</?(?P<name>[ibu]|c|v|font|lang|ruby|rt)(?:[ .][^<>]{0,200})?>|<[\d:.]{9,13}>|\{\\[^{}]{1,200}\}", re.I
)
_STYLES = ("i", "b", "u")


@dataclass(slots=True)
class _OpenCue:
    timing: re.Match[str]
    line: int
    lines: list[str]


def read(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    pair = options.pair(path)
    sources = _cues(source, options.encoding)
    if not any(cue.text for cue in sources):
        raise InputError(f"{source}: the source has no cue with text.")
    groups = paired(sources, _cues(path, options.encoding), path)
    references = None
    if reference:
        reference_groups = paired(sources, _cues(reference, options.encoding), reference)
        references = {group.sources[0]: _text(group.targets) for group in reference_groups if group.sources}
    return [join((_unit(group, references) for group in groups), pair, "")]


def _unit(group: CueGroup, references: dict[Cue, str] | None) -> Unit:
    """Its id is the number of the source's cue."""
    numbers = [cue.number for cue in group.sources or group.targets]
    id = str(numbers[0]) if len(numbers) == 1 else f"{numbers[0]}-{numbers[-1]}"
    is_one_to_one = len(group.sources) == len(group.targets) == 1
    return Unit(
        id if group.sources else f"extra {id}",
        _text(group.sources),
        _text(group.targets),
        group.sources[0].tags if is_one_to_one else (),
        group.targets[0].tags if is_one_to_one else (),
        reference=None if references is None else " ".join(references.get(cue, "") for cue in group.sources).strip(),
        line=group.targets[0].line if group.targets else None,
    )


def _text(cues: Sequence[Cue]) -> str:
    return " ".join(cue.text for cue in cues if cue.text)


def _cues(path: Path, encoding: str | None) -> list[Cue]:
    lines = [line.strip() for line in split_lines(read_text(path, encoding))]
    is_webvtt = bool(lines) and lines[0].startswith("WEBVTT")
    found = _open_cues(lines, path, is_webvtt=is_webvtt)
    return [_cue(each, number, path, is_webvtt=is_webvtt) for number, each in enumerate(found, 1)]


def _open_cues(lines: Sequence[str], path: Path, *, is_webvtt: bool) -> Iterator[_OpenCue]:
    """A cue's text runs to the next cue. A blank line inside it, which editors leave, does not end it."""
    cue: _OpenCue | None = None
    is_in_other_block = False
    for index, line in enumerate(lines):
        starts_block = index == 0 or not lines[index - 1]
        is_before_timing = index + 1 < len(lines) and _LIKE_TIMING.match(lines[index + 1]) is not None
        is_name = is_before_timing and (line.isdecimal() or (is_webvtt and starts_block))
        if timing := _TIMING.fullmatch(line):
            if cue:
                yield cue
            cue, is_in_other_block = _OpenCue(timing, index + 1, []), False
        elif _LIKE_TIMING.match(line):
            raise InputError(f"{path}, line {index + 1}: not a cue's times, such as 00:00:01,000 --> 00:00:03,000.")
        elif not line or (is_webvtt and starts_block and _OTHER_BLOCK.match(line)):
            is_in_other_block = bool(line)
        elif not is_name and not is_in_other_block:
            if cue is None or (starts_block and line.isdecimal()):
                raise InputError(f"{path}, line {index + 1}: a cue without its times. Add them, or take it out.")
            cue.lines.append(line)
    if cue:
        yield cue


def _cue(found: _OpenCue, number: int, path: Path, *, is_webvtt: bool) -> Cue:
    """Its lines are joined, as they break where the screen ends. Each speaker's dash keeps its line."""
    start, end = _milliseconds(found.timing.groups()[:4]), _milliseconds(found.timing.groups()[4:])
    if end < start:
        raise InputError(f"{path}, line {found.line}: the cue ends before it starts.")
    written = "\n".join(found.lines)
    # One pair of tags may span two lines, or each line have its own.
    styles = dict.fromkeys(tag["name"].lower() for tag in _TAG.finditer(written) if tag["name"])
    tags = tuple(tag for style in _STYLES if style in styles for tag in (f"<{style}>", f"</{style}>"))
    text = re.sub(r"\n(?![-–—])", " ", _TAG.sub("", written)).strip()
    return Cue(number, found.line, start, end, html.unescape(text).strip() if is_webvtt else text, tags)


def _milliseconds(parts: Sequence[str | None]) -> int:
    hours, minutes, seconds, fraction = (part or "0" for part in parts)
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))
