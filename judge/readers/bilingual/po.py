"""gettext PO catalogues. Each plural form is a segment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from judge.documents import Ends, PluralForm
from judge.gettext_rules import gettext_rule
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import read_text, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, length_limit

if TYPE_CHECKING:
    from translate.storage import pypo

_VALID_LINE = re.compile(r'#.*|(?P<keyword>msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"(?:[^"\\]|\\.)*+"|')
_UNKNOWN_ESCAPE = re.compile(r'(?:[^\\]|\\[abfnrtv\\"0-7]|\\x[0-9a-fA-F])*+(?P<escape>\\.)')
# Weblate's flag.
_LIMIT_FLAG = "max-length:"


@dataclass(frozen=True, slots=True)
class PoMessage:
    """gettext looks it up by its `key`, which is its context and its `msgid`. `line` is that of the `msgid`."""

    key: tuple[str, str]
    line: int
    units: tuple[Unit, ...]
    is_shown: bool


@dataclass(frozen=True, slots=True)
class PoFile:
    path: Path
    header: dict[str, str]
    messages: list[PoMessage]

    @property
    def source_lang(self) -> str | None:
        return self.header.get("X-Source-Language")

    def pair(self, options: ReadOptions, path_lang: str | None = None) -> LanguagePair:
        """`path_lang` is the locale in the file's path. It serves where neither the header nor a flag names one."""
        target_lang, _, _modifier = self.header.get("Language", "").partition("@")
        source_lang = self.source_lang or options.source_lang or "en"
        return options.pair(self.path, source_lang, target_lang or options.target_lang or path_lang)


def entries(path: Path, encoding: str | None) -> dict[int, tuple[Unit, ...]]:
    """Each message's segments, by its line."""
    return {message.line: message.units for message in parse(path, encoding).messages}


def declared_charset(data: bytes) -> str | None:
    from translate.storage import poparser, pypo

    try:
        header = poparser.parse_unit(poparser.PoParseState(data.splitlines(keepends=True), pypo.pounit, "latin-1"))
    except (ValueError, IndexError):
        return None
    return None if header is None else str(poparser.get_header_charset(header))


def parse(path: Path, encoding: str | None) -> PoFile:
    lines = [line.strip() for line in split_lines(read_text(path, encoding, declared_charset))]
    defects = _defects(lines, path)
    store = _store(lines, path)
    header = store.parseheader()
    plural_rule = header.get("Plural-Forms", "")
    # Each entry but the obsolete ones has one `msgid`, the header too.
    live = [entry for entry in store.units if entry.msgid and not entry.isobsolete()]
    by_line = {line: entry for entry, line in zip(live, defects, strict=False) if entry.istranslatable()}
    # With plural entries, the check of their forms reports the header.
    has_plurals = any(entry.hasplural() for entry in by_line.values())
    if by_line and plural_rule and not has_plurals and (fault := gettext_rule(plural_rule).fault):
        defects[min(by_line)] = defects[min(by_line)] or f"{fault}."

    messages = []
    first_lines: dict[tuple[str, str], int] = {}
    for number, (line, entry) in enumerate(by_line.items(), 1):
        key = (entry.getcontext(), str(entry.source))
        if first_lines.setdefault(key, line) != line:
            defects[line] = f"This message is defined twice, first on line {first_lines[key]}."
        is_shown = bool(entry.target) and not entry.isfuzzy()
        first, *others = _units(entry, number, line, plural_rule)
        messages.append(PoMessage(key, line, (replace(first, defect=defects[line]), *others), is_shown))
    return PoFile(path, header, messages)


def _store(lines: list[str], path: Path) -> "pypo.pofile":
    # Slow to import, and most runs have no PO file.
    from translate.storage import poparser, pypo

    store = pypo.pofile(noheader=True)
    # Given bytes, the store would end a line at a lone carriage return, and decode by a charset that may be stale.
    state = poparser.PoParseState([f"{line}\n" for line in lines], store.create_unit)
    with suppress(poparser.PoParseError):
        while entry := poparser.parse_unit(state):
            store.addunit(entry)
    if not state.eof:
        raise InputError(
            f"{path}, line {state.lineno}: not valid in a PO file here. An entry is a msgid and its msgstr."
        )
    return store


def _defects(lines: list[str], path: Path) -> dict[int, str]:
    """What gettext refuses and the parser takes without a word, by the line of each `msgid`. A sound entry has none."""
    keywords = []
    for number, line in enumerate(lines, 1):
        valid = _VALID_LINE.fullmatch(line)
        if valid is None:
            raise InputError(f"{path}, line {number}: not a comment, a keyword or a closed string of a PO file.")
        keywords.append(valid["keyword"] or "")
    present = [(index, keyword) for index, keyword in enumerate(keywords) if keyword]
    after_context = {index for (_, before), (index, _) in pairwise(present) if before == "msgctxt"}
    starts = [index for index, keyword in present if keyword in ("msgctxt", "msgid") and index not in after_context]
    defects = {}
    for start, end in pairwise([*starts, len(lines)]):
        if "msgid" not in keywords[start:end]:
            raise InputError(f"{path}, line {start + 1}: msgctxt needs a msgid after it.")
        msgid_line = keywords.index("msgid", start) + 1
        forms = [keyword for keyword in keywords[start:end] if keyword.startswith("msgstr")]
        is_plural = "msgid_plural" in keywords[start:end]
        if is_plural and (not forms or "msgstr" in forms):
            raise InputError(f"{path}, line {msgid_line}: msgid_plural needs msgstr[0], msgstr[1] and so on.")
        expected = [f"msgstr[{index}]" for index in range(len(forms))] if is_plural else ["msgstr"]
        defect = ""
        if forms != expected:
            defect = f"The entry has {', '.join(forms) or 'no msgstr'}, where gettext expects {', '.join(expected)}."
        elif unknown := _UNKNOWN_ESCAPE.match("".join(line for line in lines[start:end] if not line.startswith("#"))):
            defect = f"gettext does not know the escape {unknown['escape']}."
        defects[msgid_line] = defect
    return defects


def _units(entry: "pypo.pounit", number: int, line: int, plural_rule: str) -> Iterator[Unit]:
    id = entry.getcontext() or str(number)
    if not entry.hasplural():
        yield _unit(entry, id, line, str(entry.source), str(entry.target))
        return
    singular, plural = str(entry.source.strings[0]), str(entry.source.strings[-1])
    forms = entry.target.strings
    for index, form in enumerate(forms):
        # A language with one form uses it for every number.
        source = singular if index == 0 and len(forms) > 1 else plural
        unit = _unit(entry, f"{id}[{index}]", line, source, str(form))
        yield replace(unit, plural=PluralForm(str(number), str(index), plural_rule, plural))


def _unit(entry: "pypo.pounit", id: str, line: int, source: str, target: str) -> Unit:
    flags = [flag.strip() for comment in entry.typecomments for flag in comment.removeprefix("#,").split(",")]
    limits = [length_limit(flag.removeprefix(_LIMIT_FLAG)) for flag in flags if flag.startswith(_LIMIT_FLAG)]
    return Unit(
        id,
        source,
        target,
        note=entry.getnotes("developer"),
        max_length=limits[0] if limits else None,
        line=line,
        state="fuzzy" if entry.isfuzzy() else "",
        formats=tuple(flag for flag in flags if flag.endswith("-format")),
        ends=Ends.of(source, target),
    )
