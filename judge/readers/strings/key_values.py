"""Files of keys and values: Java's `.properties` and Apple's `.strings`."""

import re
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.strings.entries import Catalogue, Entry, catalogue_of, with_whole_characters

_SHORT_ESCAPE = re.compile(r"(?:[^\\]|\\[^u]|\\u[0-9a-fA-F]{4})*+(?P<escape>\\u.{0,4})")

_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+\*/|//[^\n]*+"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w.$:/-]++'
_PIECE = re.compile(
    rf"\s++|(?P<comment>{_COMMENT})|(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;", re.DOTALL
)
_ESCAPE = re.compile(r"\\(?:[Uu](?P<code>[0-9a-fA-F]{4})|(?P<escaped>.))", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# What Xcode writes where the code has no comment.
_NO_COMMENT = "No comment provided by engineer."


def read_properties(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    """Java itself reads a file that is not UTF-8 as Latin-1. The comments right above a string are its note."""
    # Slow to import, and most runs have no such file.
    from translate.storage import properties

    store = properties.javautf8file()
    # The store would guess the encoding anew.
    store.detect_encoding = lambda text, default_encodings: (text, "utf-8")
    store.parse(read_text(path, encoding or "latin-1"))
    entries = []
    for unit in store.units:
        if unit.name:
            line = unit.line_number + len(unit.comments)
            # The store would read it as some other character.
            if short := _SHORT_ESCAPE.match(unit.value):
                raise InputError(
                    f"{path}, line {line}: {short['escape']} is no escape. Write four hex digits after \\u."
                )
            text = with_whole_characters(unit.source)
            formats = ("java-format",) if "{0" in text else ()
            entries.append(Entry(_unescaped(unit.name), text, line, note=unit.getnotes(), formats=formats))
    return catalogue_of(entries, path)


def read_strings(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    """translate-toolkit's store takes a comment after a string, or a second string on its line, for its text."""
    text = read_text(path, encoding)
    entries = []
    position, line, last_entry_line = 0, 1, 0
    note = ""
    while position < len(text):
        piece = _PIECE.match(text, position)
        if piece is None:
            raise InputError(f'{path}, line {line}: expected "key" = "text"; with its quotes and its semicolon.')
        end_line = line + piece[0].count("\n")
        if piece["key"]:
            # A key that stands alone is its own text.
            entries.append(Entry(_unquoted(piece["key"]), _unquoted(piece["value"] or piece["key"]), line, note=note))
            note, last_entry_line = "", end_line
        elif piece["comment"] and line != last_entry_line:
            note = " ".join(piece["comment"][2:].removesuffix("*/").split()).removeprefix(_NO_COMMENT)
        position, line = piece.end(), end_line
    return catalogue_of(entries, path)


def _unquoted(string: str) -> str:
    return _unescaped(string.removeprefix('"').removesuffix('"'))


def _unescaped(written: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape["code"], 16)) if escape["code"] else _ESCAPES.get(escape["escaped"], escape["escaped"])

    return with_whole_characters(_ESCAPE.sub(character, written))
