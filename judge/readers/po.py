"""gettext PO catalogues. Each plural form is a segment."""

import logging
import re
from pathlib import Path

from translate.storage import pypo

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import decode, read_bytes, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

_LINE = re.compile(r'(#.*|(msgctxt|msgid|msgid_plural|msgstr(\[\d+\])?)?\s*"([^"\\]|\\.)*+")?')
_CHARSET = r"(?<=charset=)[\w-]+"


def read(path: Path, options: ReadOptions) -> list[Document]:
    catalogue = _parse(path, options.encoding)
    header = catalogue.parseheader()
    source = header.get("X-Source-Language")
    if not source and not options.source_lang:
        log.warning("%s: taking the source as English, as gettext does. --source-lang sets another.", path)
        source = "en"
    pair = options.pair(path, source, header.get("Language", "").partition("@")[0])
    entries = [entry for entry in catalogue.units if entry.istranslatable()]
    if fuzzy := sum(entry.isfuzzy() for entry in entries):
        log.warning("%s: %d fuzzy entries are judged as they stand, though gettext does not show them.", path, fuzzy)
    units = []
    for number, entry in enumerate(entries, 1):
        id = entry.getcontext() or str(number)
        if not entry.hasplural():
            units.append(Unit(id, str(entry.source), str(entry.target)))
            continue
        sources, forms = entry.source.strings, entry.target.strings
        for form, text in enumerate(forms):
            singular = form == 0 and len(forms) > 1
            units.append(Unit(f"{id}[{form}]", str(sources[0 if singular else -1]), str(text)))
    return [join(units, pair, "")]


def _parse(path: Path, encoding: str | None) -> pypo.pofile:
    data = read_bytes(path)
    declared = re.search(_CHARSET.encode(), data[:4096])
    stated = declared[0].decode() if declared and declared[0] != b"CHARSET" else None
    lines = [line.strip() for line in split_lines(decode(data, path, encoding or stated))]
    # The parser takes an unclosed string or a stray line without a word.
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            raise InputError(f"{path}, line {number}: not a comment, a keyword or a closed string of a PO file.")
    text = "\n".join(lines).replace("\r", r"\r") + "\n"
    if declared or "charset=" in text[:4096]:
        text = re.sub(_CHARSET, "UTF-8", text, count=1)
    try:
        return pypo.pofile(text.encode(), noheader=True)
    except ValueError as error:
        raise InputError(f"{path}: not a valid PO file ({error}).") from None
