"""gettext PO catalogues. Each plural form is a segment."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from judge.documents import Document
from judge.problems import InputError
from judge.readers.decoding import decode
from judge.readers.files import read_bytes, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

if TYPE_CHECKING:
    from translate.storage import pypo

log = logging.getLogger(__name__)

_KEYWORD = r"msgctxt|msgid|msgid_plural|msgstr(\[\d+\])?"
_STRING = r'"([^"\\]|\\.)*+"'
_VALID_LINE = re.compile(rf"(#.*|({_KEYWORD})?\s*{_STRING})?")
_CHARSET = r"(?<=charset=)[\w-]+"
# What a template has in the place of a charset.
_NO_CHARSET = b"CHARSET"
# The header is the first entry. Further on, `charset=` is some message's text.
_HEADER_LENGTH = 4096


def read(path: Path, options: ReadOptions) -> list[Document]:
    catalogue = _parse(path, options.encoding)
    header = catalogue.parseheader()
    source_lang = header.get("X-Source-Language")
    if not source_lang and not options.source_lang:
        log.warning("%s: taking the source as English, as gettext does. --source-lang sets another.", path)
        source_lang = "en"
    target_lang, _, _modifier = header.get("Language", "").partition("@")
    pair = options.pair(path, source_lang, target_lang)

    entries = [entry for entry in catalogue.units if entry.istranslatable()]
    if fuzzy := sum(entry.isfuzzy() for entry in entries):
        log.warning("%s: %d fuzzy entries are judged as they stand, though gettext does not show them.", path, fuzzy)
    units: list[Unit] = []
    for number, entry in enumerate(entries, 1):
        units += _units(entry, entry.getcontext() or str(number))
    return [join(units, pair, "")]


def _units(entry: "pypo.pounit", id: str) -> Iterator[Unit]:
    if not entry.hasplural():
        yield Unit(id, str(entry.source), str(entry.target))
        return
    singular, plural = entry.source.strings[0], entry.source.strings[-1]
    forms = entry.target.strings
    for index, form in enumerate(forms):
        # A language with one form uses it for every number.
        source = singular if index == 0 and len(forms) > 1 else plural
        yield Unit(f"{id}[{index}]", str(source), str(form))


def _parse(path: Path, encoding: str | None) -> "pypo.pofile":
    # Slow to import, and most runs have no PO file.
    from translate.storage import pypo

    data = read_bytes(path)
    text = decode(data, path, encoding or _declared_charset(data))
    lines = [line.strip() for line in split_lines(text)]
    # The parser takes an unclosed string or a stray line without a word.
    for number, line in enumerate(lines, 1):
        if not _VALID_LINE.fullmatch(line):
            raise InputError(f"{path}, line {number}: not a comment, a keyword or a closed string of a PO file.")
    # It would end a line at a lone carriage return, and decode the text again by the header's charset.
    text = "\n".join(lines).replace("\r", r"\r") + "\n"
    if "charset=" in text[:_HEADER_LENGTH]:
        text = re.sub(_CHARSET, "UTF-8", text, count=1)
    try:
        return pypo.pofile(text.encode(), noheader=True)
    except ValueError as error:
        raise InputError(f"{path}: not a valid PO file ({error}).") from None


def _declared_charset(data: bytes) -> str | None:
    declared = re.search(_CHARSET.encode(), data[:_HEADER_LENGTH])
    if declared is None or declared[0] == _NO_CHARSET:
        return None
    return declared[0].decode()
