"""Findings as translator's comments in a PO file."""

from collections.abc import Sequence

from judge.exports.own_files import Note, line_end_of

MARK = "# judge: "


def with_notes(text: str, notes: Sequence[Note]) -> str:
    """In the place of those of an earlier hand-back. No other line changes."""
    line_end = line_end_of(text)
    separator = line_end[-1]
    lines = text.split(separator)
    added: dict[int, list[str]] = {}
    for note in notes:
        added.setdefault(_entry_start(lines, note.line - 1), []).append(f"{MARK}{note.text}{line_end[:-1]}")
    kept = []
    for index, line in enumerate(lines):
        kept += added.get(index, [])
        if not line.startswith(MARK):
            kept.append(line)
    return separator.join(kept)


def _entry_start(lines: Sequence[str], msgid: int) -> int:
    """Above the entry's context and comments, as gettext wants a translator's comments first."""
    start = msgid
    while start and lines[start - 1].strip()[:1] in ('"', ""):
        start -= 1
    start = start - 1 if start and lines[start - 1].lstrip().startswith("msgctxt") else msgid
    while start and (above := lines[start - 1].lstrip()).startswith("#") and not above.startswith("#~"):
        start -= 1
    return start
