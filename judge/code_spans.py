"""The parts of a marked-up text that are no language: code, the numbers of lists, and wrapping."""

import zlib
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class CodeSpan:
    """Code must be the source's. `layout`, such as a list's number or a fence, may differ.

    So may a `wrap`, a line break that only wraps a paragraph.
    """

    start: int
    end: int
    kind: Literal["inline", "block", "layout", "wrap"]


@dataclass(frozen=True, slots=True)
class Code:
    """On each side the spans are in order, and do not overlap."""

    source: tuple[CodeSpan, ...]
    target: tuple[CodeSpan, ...]
    checksum: int
    """Of the texts that the spans are in. They say nothing of a copy of the document that has other text."""


def checksum_of(source: str, translation: str) -> int:
    return zlib.crc32(f"{source}\0{translation}".encode(errors="replace"))
