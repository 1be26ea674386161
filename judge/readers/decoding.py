"""Bytes to text. Nothing is guessed."""

import codecs
import logging

from bs4.dammit import EncodingDetector, UnicodeDammit

from judge.problems import InputError

# It warns of replacing characters in text that is then refused here.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    codecs.BOM_UTF32_BE,
}
# Windows writes these wider encodings under the names on the left. WHATWG's labels, as Python libraries resolve
# them, would lose Big5's euro sign and GB18030's four-byte characters.
_WINDOWS_ENCODINGS = {
    "big5": ["cp950", "big5hkscs"],
    "gb2312": ["gb18030"],
    "gbk": ["gb18030"],
    "shift_jis": ["cp932"],
}
_DOS_END_OF_FILE = "\x1a"

# UTF-16 has a NUL beside each ASCII character, all on even or all on odd bytes. A few fall on the other side.
_UTF16_SAMPLE_BYTES = 4096
_UTF16_MIN_NUL_SHARE = 1 / 8
_UTF16_MAX_STRAY_NULS = 1 / 4


def decode(data: bytes, place: object, encoding: str | None = None) -> str:
    """Text with `\\n` line ends. A byte-order mark decides, then valid UTF-8, then `encoding`."""
    if not data or data in _BYTE_ORDER_MARKS:
        return ""
    _, marked = EncodingDetector.strip_byte_order_mark(data)
    certain = marked or _unmarked_utf16(data)
    allowed = [certain] if certain else ["utf-8", *_codec_names(encoding, place)]
    decoded = UnicodeDammit(data, user_encodings=allowed)
    is_guess = decoded.original_encoding not in allowed or decoded.contains_replacement_characters
    text = decoded.unicode_markup
    if is_guess or text is None:
        line = _first_invalid_line(decoded.markup, allowed[-1])
        raise InputError(
            f"{place}, line {line}: not valid {certain or encoding or 'UTF-8'}. "
            "Save it as UTF-8, or name its encoding: --encoding cp1252, big5, gb18030 or another."
        )
    if "\x00" in text:
        line = line_at(text, text.index("\x00"))
        raise InputError(f"{place}, line {line}: holds a NUL byte, so it is not text. Save it as UTF-8.")
    return _with_line_feeds(text.lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE))


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds the offset, from 1."""
    return text.count("\n", 0, offset) + 1


def _codec_names(encoding: str | None, place: object) -> list[str]:
    if encoding is None:
        return []
    try:
        # Unlike a look-up, this refuses codecs that give no text, such as `hex`.
        b"x".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(f"{place}: {encoding!r} is not an encoding. Try cp1252, big5 or gb18030.") from None
    name = codecs.lookup(encoding).name
    return _WINDOWS_ENCODINGS.get(name, [name])


def _unmarked_utf16(data: bytes) -> str | None:
    """The encoding of UTF-16 with no byte-order mark. Its ASCII is valid UTF-8, so a list of encodings misses it."""
    sample = data[:_UTF16_SAMPLE_BYTES]
    even_nuls = sample[0::2].count(0)
    odd_nuls = sample[1::2].count(0)
    stray_nuls, nuls = sorted((even_nuls, odd_nuls))
    if len(data) % 2 or nuls < len(sample) * _UTF16_MIN_NUL_SHARE or stray_nuls > nuls * _UTF16_MAX_STRAY_NULS:
        return None
    return "utf-16le" if odd_nuls > even_nuls else "utf-16be"


def _first_invalid_line(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return data[: error.start].decode(encoding, "replace").count("\n") + 1
    except UnicodeError:
        # A few codecs, such as `idna`, do not say where they fail.
        pass
    return 1


def _with_line_feeds(text: str) -> str:
    if "\r" not in text:
        return text
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # A lone carriage return ends a line only in a file that has no other line end.
    return text if "\n" in text else text.replace("\r", "\n")
