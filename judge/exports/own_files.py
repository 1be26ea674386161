"""A translator's file as text that can be written back to the same bytes."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from judge.problems import InputError
from judge.readers.bilingual.po import declared_charset
from judge.readers.files import read_bytes, text_and_encoding
from judge.readers.markup import declared_encoding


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
        declaration = declared_encoding if is_xml else declared_charset
        _, found = text_and_encoding(data, path, encoding, declaration)
        # A file that is all ASCII is also valid in the encoding that it declares, which its notes must then have.
        if data.isascii() and (declared := declaration(data)) and not declared.lower().startswith("utf"):
            found = declared
        with suppress(LookupError, UnicodeError):
            text = data.decode(found).removeprefix("\ufeff")
            if data.endswith(content := text.encode(found)):
                return cls(data[: len(data) - len(content)], found, text, is_xml)
        raise InputError(f"{path}: its encoding cannot be kept in a copy. Save it as UTF-8, and run it again.")

    def encoded(self, text: str) -> bytes:
        """A note can hold characters that the file's encoding lacks."""
        return self.byte_order_mark + text.encode(self.encoding, "xmlcharrefreplace" if self.is_xml else "replace")


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n" if "\n" in text or "\r" not in text else "\r"
