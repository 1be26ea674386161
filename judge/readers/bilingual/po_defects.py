"""What gettext refuses in a PO file, and translate-toolkit's parser takes without a word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.problems import InputError

_KEYWORD = re.compile(r"msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]|.)")
_ESCAPED = 'abfnrtv\\"01234567'


@dataclass(slots=True)
class _PoEntry:
    """Its keywords in their order, each with its strings joined and not unescaped."""

    line: int = 0
    keywords: list[str] = field(default_factory=list)
    texts: list[list[str]] = field(default_factory=list)

    @property
    def forms(self) -> list[str]:
        return [keyword for keyword in self.keywords if keyword.startswith("msgstr")]

    @property
    def identity(self) -> tuple[str, ...]:
        pairs = zip(self.keywords, self.texts, strict=True)
        return tuple("".join(text) for keyword, text in pairs if keyword in ("msgctxt", "msgid"))


def defects_by_line(lines: Sequence[str], path: Path) -> dict[int, str]:
    """For each entry that is not obsolete, by the line of its `msgid`. A sound one has empty text."""
    defects = {}
    first_lines: dict[tuple[str, ...], int] = {}
    for entry in _entries(lines):
        if "msgid_plural" in entry.keywords and (not entry.forms or "msgstr" in entry.forms):
            raise InputError(f"{path}, line {entry.line}: msgid_plural needs msgstr[0], msgstr[1] and so on.")
        first_line = first_lines.setdefault(entry.identity, entry.line)
        is_repeat = first_line != entry.line
        defects[entry.line] = (
            f"This message is defined twice, first on line {first_line}." if is_repeat else _defect(entry)
        )
    return defects


def _entries(lines: Sequence[str]) -> list[_PoEntry]:
    entries: list[_PoEntry] = []
    for number, line in enumerate(lines, 1):
        if keyword := _KEYWORD.match(line):
            if not entries or (keyword[0] in ("msgctxt", "msgid") and entries[-1].line):
                entries.append(_PoEntry())
            if keyword[0] == "msgid":
                entries[-1].line = number
            entries[-1].keywords.append(keyword[0])
            entries[-1].texts.append([])
        if entries and (keyword or line.startswith('"')):
            entries[-1].texts[-1].append(line[line.find('"') + 1 : -1])
    return [entry for entry in entries if entry.line]


def _defect(entry: _PoEntry) -> str:
    forms = entry.forms
    is_plural = "msgid_plural" in entry.keywords
    expected = [f"msgstr[{index}]" for index in range(len(forms))] if is_plural else ["msgstr"]
    if forms != expected:
        return f"The entry has {', '.join(forms) or 'no msgstr'}, where gettext expects {', '.join(expected)}."
    escapes = (match for text in entry.texts for part in text for match in _ESCAPE.finditer(part))
    unknown = next((match[0] for match in escapes if len(match[1]) == 1 and match[1] not in _ESCAPED), None)
    return f"gettext does not know the escape {unknown}." if unknown else ""
