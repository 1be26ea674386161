"""A translator's file as text that can be written back to the same bytes."""

from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from judge.problems import InputError
from judge.readers.bilingual.po import declared_charset
from judge.readers.files import read_bytes


@dataclass(frozen=True, slots=True)
class Note:
    """For the unit that starts on `line` and has the segment of this id. `text` is one line."""

    line: int
    segment: str
    text: str
    wording: str = ""
    """The segment's source and translation, which tell it from a namesake on the same line."""


@dataclass(frozen=True, slots=True)
class OwnFile:
    """`text` has the file's own line ends."""

    byte_order_mark: bytes
    encoding: str
    text: str
    is_xml: bool

    @classmethod
    def read(cls, path: Path, encoding: str | None) -> "OwnFile":
        data = read_bytes(path)
        is_xml = path.suffix.lower() != ".po"
        content, marked = EncodingDetector.strip_byte_order_mark(data)
        declared = EncodingDetector.find_declared_encoding(content) if is_xml else declared_charset(content)
        allowed = [marked] if marked else list(filter(None, ("utf-8", encoding, declared)))
        # A file that is all ASCII is also valid in the encoding that it declares, which its notes must then have.
        if content.isascii() and declared and not declared.lower().startswith("utf"):
            allowed = [declared]
        decoded = UnicodeDammit(content, known_definite_encodings=allowed)
        text, found = decoded.unicode_markup, decoded.original_encoding
        if text is None or found is None or text.encode(found, "replace") != content:
            raise InputError(f"{path}: its encoding cannot be kept in a copy. Save it as UTF-8, and run it again.")
        return cls(data[: len(data) - len(content)], found, text, is_xml)

    def encoded(self, text: str) -> bytes:
        """A note can hold characters that the file's encoding lacks."""
        return self.byte_order_mark + text.encode(self.encoding, "xmlcharrefreplace" if self.is_xml else "replace")


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n" if "\n" in text or "\r" not in text else "\r"
