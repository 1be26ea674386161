"""Bytes to text: size limits, encodings and line ends."""

import codecs
import re
import unicodedata
from pathlib import Path

from judge.problems import InputError

MAX_FILE_BYTES = 256 * 2**20

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Windows writes supersets under these names.
_SUPERSETS = {"big5": ("cp950", "big5hkscs"), "gb2312": ("gb18030",), "gbk": ("gb18030",), "shift_jis": ("cp932",)}


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size.
            size = path.stat().st_size
            data = b"" if size > MAX_FILE_BYTES else file.read(size or MAX_FILE_BYTES + 1)
            if max(len(data), size) > MAX_FILE_BYTES:
                raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split the file.")
            return data
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def decode(data: bytes, place: object, encoding: str | None = None) -> str:
    """Text with `\\n` line ends. A byte-order mark decides, then valid UTF-8, then `encoding`; nothing is guessed."""
    marked = next((name for mark, name in _BOMS if data.startswith(mark)), None) or _unmarked_utf16(data)
    candidates = [marked] if marked else ["utf-8", *_codecs(encoding, place)]
    for candidate in candidates:
        try:
            text = data.decode(candidate)
            break
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(candidate, "replace").count("\n") + 1
    else:
        raise InputError(
            f"{place}, line {line}: not valid {marked or encoding or 'UTF-8'}. "
            "Save it as UTF-8, or name its encoding: --encoding cp1252, big5, gb18030 or another."
        )
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(f"{place}, line {line}: holds a NUL byte, so it is not text. Save it as UTF-8.")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" not in text:
        return text
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # A lone carriage return ends a line only in a file that has no other line end.
    return text if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Split at `\\n` alone. `str.splitlines` also splits at U+2028 and others, which shifts all later lines."""
    return [line.lstrip("\ufeff") for line in text.removesuffix("\n").split("\n")] if text else []


def label(text: object) -> str:
    """A header or key as it is compared: no case, no width, one space between words."""
    return " ".join(re.sub(r"[_\-.:*]", " ", unicodedata.normalize("NFKC", str(text))).casefold().split())


def _codecs(encoding: str | None, place: object) -> tuple[str, ...]:
    if encoding is None:
        return ()
    try:
        b"x".decode(encoding, "ignore")
    except (LookupError, UnicodeError):
        raise InputError(f"{place}: {encoding!r} is not an encoding. Try cp1252, big5 or gb18030.") from None
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, (name,))


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 or max(even, odd) < len(head) / 8 or min(even, odd) * 4 > max(even, odd) or not head:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
