"""Apple's `.strings`. The parsers at hand give no lines, and pass over what they cannot read."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.strings.entries import Catalogue, Entry, catalogue_of, with_whole_characters

_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+\*/|//[^\n]*+"
_GAP = rf"(?:[\s\ufeff]++|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w.$:/-]++'
_PIECE = re.compile(
    rf"[\s\ufeff]++|(?P<comment>{_COMMENT})|(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;", re.DOTALL
)
_ESCAPE = re.compile(r"\\(?:[Uu](?P<code>[0-9a-fA-F]{4})|(?P<escaped>.))", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# What Xcode writes where the code has no comment.
_NO_COMMENT = "No comment provided by engineer."


def read(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    return catalogue_of(_entries(read_text(path, encoding), path), path)


def _entries(text: str, path: Path) -> Iterator[Entry]:
    position, line, last_entry_line = 0, 1, 0
    note = ""
    while position < len(text):
        piece = _PIECE.match(text, position)
        if piece is None:
            raise InputError(f'{path}, line {line}: expected "key" = "text"; with its quotes and its semicolon.')
        end_line = line + piece[0].count("\n")
        if piece["key"]:
            # A key that stands alone is its own text.
            yield Entry(_unquoted(piece["key"]), _unquoted(piece["value"] or piece["key"]), line, note=note)
            note, last_entry_line = "", end_line
        elif piece["comment"] and line != last_entry_line:
            note = " ".join(piece["comment"][2:].removesuffix("*/").split()).removeprefix(_NO_COMMENT)
        position, line = piece.end(), end_line


def _unquoted(string: str) -> str:
    inner = string[1:-1] if string.startswith('"') else string
    return with_whole_characters(_ESCAPE.sub(_unescaped, inner))


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape["code"], 16)) if escape["code"] else _ESCAPES.get(escape["escaped"], escape["escaped"])
