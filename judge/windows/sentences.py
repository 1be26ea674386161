"""Cut text into pieces for alignment, and say which of them end a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import sentencex

from judge import languages
from judge.documents import Span

MAX_SENTENCE = 1000
"""Characters. Longer text without closing punctuation is cut at a line end or a space."""

# A line end, unless the next line goes on in lower case as wrapped prose does.
_LINE_END = re.compile(r"\n(?![a-zß-öø-ÿа-я])\s*")
# After a semicolon, and before a heading or bullet whose line end was lost.
_CLAUSE = re.compile(r"[;；#*•](?:(?<=[;；])\s*+(?=\S)|(?<=\s.)#*(?=\s))")
_CLOSERS = "\"'”’»«“」』）)]】》*_"
_STOPS = tuple(".!?。！？｡．…؟۔।॥։።")
_INNER_STOP = re.compile(f"[{''.join(_STOPS)}]\\s*+\\S")
_LETTER = re.compile(r"[^\W\d_]")
_LEADING_CLOSERS = re.compile(r"[”’」』）)\]】》]+\s*")
_NO_END = re.compile(r"\b(U\.S|U\.K|Nos?|Nr|vs|approx|incl)\.\s*$")
_MAX_LINE = 20_000


class Piece(NamedTuple):
    """A sentence, a clause or a line, with the white space after it."""

    start: int
    end: int
    ends_sentence: bool
    ends_line: bool


def pieces(text: str, language: str) -> list[Piece]:
    """Pieces that cover the text exactly once, or none if it is blank."""
    found: list[Piece] = []
    position = 0
    for start, end in _lines(text):
        line = text[start:end]
        for stop in _stops(line, languages.base(language)):
            sentence = text[position : start + stop]
            if not sentence.strip():
                continue
            closed = sentence.rstrip().rstrip(_CLOSERS).rstrip().endswith(_STOPS)
            marks = _CLAUSE.finditer(sentence, len(sentence) - len(sentence.lstrip()) + 1)
            cuts = dict.fromkeys(position + (mark.end() if mark[0][0] in ";；" else mark.start()) for mark in marks)
            for cut in (*cuts, start + stop):
                while cut - position > MAX_SENTENCE and text[position + MAX_SENTENCE : cut].strip():
                    forced = _cut(text, position)
                    found.append(Piece(position, forced, True, False))
                    position = forced
                last = cut == start + stop
                found.append(Piece(position, cut, last and closed, cut == end))
                position = cut
    if found:
        found[-1] = Piece(found[-1].start, len(text), True, True)
    return found


def sentences(text: str, language: str) -> list[Span]:
    return group(pieces(text, language))


def group(parts: list[Piece]) -> list[Span]:
    """Sentences from pieces. A heading or a list item rides with the next sentence."""
    spans = []
    start = parts[0].start if parts else 0
    for piece in parts:
        if piece.end - start > MAX_SENTENCE and piece.start > start:
            spans.append((start, piece.start))
            start = piece.start
        if piece.ends_sentence or piece is parts[-1]:
            spans.append((start, piece.end))
            start = piece.end
    return spans


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for end in (*(found.end() for found in _LINE_END.finditer(text)), len(text)):
        if end > start:
            yield start, end
        start = end


def _stops(line: str, code: str) -> Iterator[int]:
    """Where the sentences of a line end. The splitter sees a bounded stretch at a time, to stay linear."""
    offset = last = 0
    while offset < len(line) and _INNER_STOP.search(line, offset):
        stretch = line[offset : offset + _MAX_LINE].replace("\n", " ")
        starts = [boundary["start_index"] for boundary in sentencex.get_sentence_boundaries(code, stretch)[1:]]
        for start in starts:
            stop = offset + start
            if closers := _LEADING_CLOSERS.match(line, stop):
                stop = closers.end()
            # A list's "1." is no sentence.
            if last < stop < len(line) and _LETTER.search(line, last, stop):
                if not _NO_END.search(line, max(last, stop - 12), stop):
                    yield stop
                    last = stop
        final = offset + _MAX_LINE >= len(line)
        offset += starts[-1] if starts and starts[-1] > _MAX_LINE // 2 and not final else len(stretch)
    yield len(line)


def _cut(text: str, start: int) -> int:
    limit = start + MAX_SENTENCE
    for mark in ("\n", " ", "，", "、"):
        if (found := text.rfind(mark, start + MAX_SENTENCE // 2, limit)) >= 0:
            return found + 1
    return limit
