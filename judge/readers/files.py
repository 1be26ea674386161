"""Read a file within the size limit, as bytes, text or lines."""

import re
import unicodedata
from pathlib import Path

from judge.problems import InputError
from judge.readers.decoding import decode

MAX_FILE_BYTES = 256 * 2**20
"""Every input is held in memory, several times over once it is parsed."""

_WORD_JOINERS = re.compile(r"[_\-.:*]")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if size <= MAX_FILE_BYTES:
                # A pipe has no size.
                data = file.read(size or MAX_FILE_BYTES + 1)
                size = len(data)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Split the file.")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """Text with `\\n` line ends. `encoding` applies only to a file that is not valid Unicode."""
    return decode(read_bytes(path), path, encoding)


def split_lines(text: str) -> list[str]:
    """Split at `\\n` alone. `str.splitlines` also splits at U+2028 and others, which shifts all later lines."""
    if not text:
        return []
    # Files that were joined keep a byte-order mark at the start of each part.
    return [line.lstrip("\ufeff") for line in text.removesuffix("\n").split("\n")]


def label(text: object) -> str:
    """A header or key as it is compared: no case, no width, one space between words."""
    plain = unicodedata.normalize("NFKC", str(text))
    words = _WORD_JOINERS.sub(" ", plain).casefold().split()
    return " ".join(words)
