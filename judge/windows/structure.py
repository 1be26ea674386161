"""Each side of a document with its blocks, its markup, and the language that is left without that."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from judge.documents import Document, Mark, MarkKind, Span, checksum_of
from judge.windows import markdown
from judge.windows.markdown import Block
from judge.windows.sentences import Piece, pieces
from judge.windows.words import has_words

_CACHED_TEXTS = 256
_NEXT_CELL = re.compile(r"(?<!\\)\|(?= *[^\s|])")
_NOT_A_LINE_END = re.compile(r"[^\n]")


@dataclass(frozen=True, slots=True)
class Structure:
    """Plain text has no marks and no blocks, and HTML no blocks."""

    text: str
    words: str
    """The text with its marks blanked out, and every offset as it was."""
    marks: tuple[Mark, ...] = ()
    blocks: tuple[Block, ...] = ()

    def marks_of(self, *kinds: MarkKind) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def pieces(self, language: str) -> list[Piece]:
        """Of its words. A block's first piece starts with the block, and so has its bullet or its fence."""
        found = pieces(self.words, language)
        if not self.blocks:
            return found
        for index in range(1, len(found)):
            before, piece = found[index - 1], found[index]
            for block in self.blocks_over((piece.start, piece.start + 1))[:1]:
                if before.start < block.start and not self.words[block.start : piece.start].strip():
                    found[index - 1], found[index] = before._replace(end=block.start), piece._replace(start=block.start)
        return [cell for piece in found for cell in self._cells(piece)]

    def _cells(self, piece: Piece) -> list[Piece]:
        """Each cell of a row is aligned by itself, as their sizes tell rows apart better than their sum does."""
        if not any(block.kind == "row" for block in self.blocks_over((piece.start, piece.start + 1))):
            return [piece]
        starts = [piece.start, *(cell.start() for cell in _NEXT_CELL.finditer(self.words, piece.start + 1, piece.end))]
        cells = [Piece(start, end, ends_sentence=False, ends_line=False) for start, end in pairwise(starts)]
        return [*cells, piece._replace(start=starts[-1])]

    def listings(self) -> list[str]:
        return [self.text[slice(*mark.span)] for mark in self.marks_of("block")]

    def marks_in(self, span: Span) -> Sequence[Mark]:
        """Those that start in it."""
        first, stop = (bisect_left(self.marks, offset, key=lambda mark: mark.start) for offset in span)
        return self.marks[first:stop]

    def blocks_in(self, span: Span) -> Sequence[Block]:
        """Those that end in it. A span of whole lines may lack the indent of its first."""
        first, stop = (bisect_left(self.blocks, offset + 1, key=lambda block: block.end) for offset in span)
        return self.blocks[first:stop]

    def blocks_over(self, span: Span) -> Sequence[Block]:
        first = bisect_left(self.blocks, span[0] + 1, key=lambda block: block.end)
        return self.blocks[first : bisect_left(self.blocks, span[1], key=lambda block: block.start)]

    def is_markup(self, span: Span) -> bool:
        """Whether it has letters or digits, and all of them are in marks."""
        return has_words(self.text[slice(*span)]) and not has_words(self.words[slice(*span)])


def structures(document: Document) -> tuple[Structure, Structure]:
    """Of its source and its translation."""
    if document.markdown:
        return _of_markdown(document.source), _of_markdown(document.translation)
    code = document.code
    if code and code.checksum == checksum_of(document.source, document.translation):
        return _marked(document.source, code.source), _marked(document.translation, code.target)
    return Structure(document.source, document.source), Structure(document.translation, document.translation)


@lru_cache(_CACHED_TEXTS)
def _of_markdown(text: str) -> Structure:
    blocks, marks = markdown.parse(text)
    return _marked(text, marks, blocks)


def _marked(text: str, marks: tuple[Mark, ...], blocks: tuple[Block, ...] = ()) -> Structure:
    parts = []
    position = 0
    for mark in marks:
        parts += [text[position : mark.start], _blank(mark, text[mark.start : mark.end])]
        position = mark.end
    return Structure(text, "".join([*parts, text[position:]]), marks, blocks)


def _blank(mark: Mark, written: str) -> str:
    """Code and what can open a sentence leave a line, as a placeholder does, and so stay with their sentence."""
    if mark.kind == "attribute":
        return written
    if mark.kind in ("inline", "bracket"):
        return "_" * len(written)
    if mark.kind == "block":
        return "_".ljust(len(written))
    return " " * len(written) if mark.kind == "wrap" else _NOT_A_LINE_END.sub(" ", written)
