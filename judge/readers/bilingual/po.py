"""gettext PO catalogues. Each plural form is a segment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from judge.documents import Document
from judge.gettext_rules import gettext_rule
from judge.messages import Ends, PluralForm
from judge.problems import InputError
from judge.readers.bilingual.po_defects import defects_by_line
from judge.readers.decoding import decode
from judge.readers.files import read_bytes, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join, length_limit

if TYPE_CHECKING:
    from translate.storage import pypo

_KEYWORD = r"msgctxt|msgid|msgid_plural|msgstr(\[\d+\])?"
_STRING = r'"([^"\\]|\\.)*+"'
_VALID_LINE = re.compile(rf"(#.*|({_KEYWORD})?\s*{_STRING})?")
# Weblate's flag.
_LIMIT_FLAG = "max-length:"
_CHARSET = r"(?<=charset=)[\w-]+"
# What a template has in the place of a charset.
_NO_CHARSET = b"CHARSET"
# The header is the first entry. Further on, `charset=` is some message's text.
_HEADER_LENGTH = 4096


@dataclass(frozen=True, slots=True)
class PoReading:
    """A file's document, and what a notice says once for all the files of a folder."""

    document: Document
    assumes_english: bool
    fuzzy_entries: int


def read(path: Path, options: ReadOptions) -> list[Document]:
    return [reading_of(path, options).document]


def reading_of(path: Path, options: ReadOptions, path_lang: str | None = None) -> PoReading:
    """`path_lang` is the locale in the file's path. It serves where neither the header nor a flag names one."""
    lines = _lines(path, options.encoding)
    defects = defects_by_line(lines, path)
    header, entries = _header_and_entries(lines, list(defects), path)
    source_lang = header.get("X-Source-Language")
    assumes_english = not source_lang and not options.source_lang
    if assumes_english:
        source_lang = "en"
    target_lang, _, _modifier = header.get("Language", "").partition("@")
    pair = options.pair(path, source_lang, target_lang or options.target_lang or path_lang)

    plural_rule = header.get("Plural-Forms", "")
    # With plural entries, the check of their forms reports the header.
    if entries and plural_rule and not any(entry.hasplural() for entry, _ in entries):
        _, first_line = entries[0]
        fault = gettext_rule(plural_rule).fault
        defects[first_line] = defects[first_line] or (fault and f"{fault}.")
    units: list[Unit] = []
    for number, (entry, line) in enumerate(entries, 1):
        first, *others = _units(entry, number, line, plural_rule)
        units += [replace(first, defect=defects[line]) if defects[line] else first, *others]
    return PoReading(join(units, pair, ""), assumes_english, sum(entry.isfuzzy() for entry, _ in entries))


def header_and_entries(path: Path, encoding: str | None) -> tuple[dict[str, str], list[tuple["pypo.pounit", int]]]:
    """Each message with its line."""
    lines = _lines(path, encoding)
    return _header_and_entries(lines, list(defects_by_line(lines, path)), path)


def _header_and_entries(
    lines: list[str], starts: list[int], path: Path
) -> tuple[dict[str, str], list[tuple["pypo.pounit", int]]]:
    catalogue = _parse(lines, path)
    # Each entry but the obsolete ones has one `msgid`, the header too.
    live = [entry for entry in catalogue.units if entry.msgid and not entry.isobsolete()]
    entries = [(entry, line) for entry, line in zip(live, starts, strict=False) if entry.istranslatable()]
    return catalogue.parseheader(), entries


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


def _lines(path: Path, encoding: str | None) -> list[str]:
    data = read_bytes(path)
    lines = [line.strip() for line in split_lines(decode(data, path, encoding or declared_charset(data)))]
    # The parser takes an unclosed string or a stray line without a word.
    for number, line in enumerate(lines, 1):
        if not _VALID_LINE.fullmatch(line):
            raise InputError(f"{path}, line {number}: not a comment, a keyword or a closed string of a PO file.")
    return lines


def _parse(lines: list[str], path: Path) -> "pypo.pofile":
    # Slow to import, and most runs have no PO file.
    from translate.storage import pypo

    # It would end a line at a lone carriage return, and decode the text again by the header's charset.
    text = "\n".join(lines).replace("\r", r"\r") + "\n"
    if "charset=" in text[:_HEADER_LENGTH]:
        text = re.sub(_CHARSET, "UTF-8", text, count=1)
    try:
        return pypo.pofile(text.encode(), noheader=True)
    except ValueError as error:
        raise InputError(f"{path}: not a valid PO file ({error}).") from None


def declared_charset(data: bytes) -> str | None:
    declared = re.search(_CHARSET.encode(), data[:_HEADER_LENGTH])
    if declared is None or declared[0] == _NO_CHARSET:
        return None
    return declared[0].decode()
