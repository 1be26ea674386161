"""Cut text into pieces for alignment, and say which of them end a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sentencex

from judge import languages
from judge.documents import Span
from judge.passages import SEMICOLONS

MAX_SENTENCE = 1000
"""Characters. Longer text without closing punctuation is cut at a line end or a space."""

# Where to cut such text, best first.
_CUT_MARKS = ("\n", " ", "，", "、")
# The splitter sees this many characters at a time, which keeps its time linear.
_MAX_STRETCH = 20_000

# A line end, unless the next line goes on in lower case as wrapped prose does.
_LINE_END = re.compile(r"\n(?![a-zß-öø-ÿа-я])\s*")
# A semicolon with the space after it, or the mark of a heading or bullet whose line end was lost.
_CLAUSE_MARK = re.compile(r"[;；#*•](?:(?<=[;；])\s*+(?=\S)|(?<=\s.)#*(?=\s))")
_FULL_STOPS = tuple(".!?。！？｡．…؟۔।॥։።។။།")
_FULL_STOP_BEFORE_TEXT = re.compile(rf"[{''.join(_FULL_STOPS)}]\s*+\S")
# What may follow a sentence's full stop: quotes, brackets, and Markdown's emphasis and the end of its row.
_CLOSERS = "\"'”’»«“」』）)]】》*_|"
# The splitter gives these to the next sentence.
_LEADING_CLOSERS = re.compile(r"(?:[”’」』）)\]】》]+|(?<=\S)\**_?\**(?=\s))?\s*(?:\|\s*\Z)?")
# It does not know the full stops of Khmer, Burmese and Tibetan.
_FOR_THE_SPLITTER = str.maketrans("\n។။།", " 。。。")
# The splitter gives this to the sentence before, as if it were punctuation.
_BLANK_TO_FILL = re.compile(r"__+|_(?=\w)")
_LETTER = re.compile(r"[^\W\d_]")
# The splitter takes these for the end of a sentence.
_ABBREVIATION = re.compile(r"\b(U\.S|U\.K|Nos?|Nr|vs|approx|incl)\.\s*$")
_ORDINALS_WITH_A_STOP = frozenset("bs cs da de et fi fo gsw hr hu is lb lv nb nn no pl sk sl sr tr".split())
_NUMBER_AT_THE_END = re.compile(r"(?:\b(?P<before>\w+) )?(?<![\w.,:/-])\d{1,3}\.\s*$")
# Characters at the end of a sentence in which to look for these.
_TAIL = 30
# The splitter passes over these in what it takes for brackets.
_WIDE_FULL_STOP = re.compile("[。！？]")
# Thai and Lao have a space where other scripts have a comma or a full stop.
_PAUSE = re.compile(r"[,;:.،]\s+|[，；：、。]|(?<=[\u0e01-\u0e45\u0e47-\u0eff])\s+(?=[\u0e01-\u0e45\u0e81-\u0ec5])")
# How far a cut may move to reach one, as a share of what is cut.
_PAUSE_REACH = 0.25
_SPACE = re.compile(r"\s+")


class Piece(NamedTuple):
    """A sentence, a clause or a line, with the white space after it."""

    start: int
    end: int
    ends_sentence: bool
    ends_line: bool


def pieces(text: str, language: str) -> list[Piece]:
    """Pieces that cover the text exactly once, or none if it is blank."""
    code = languages.base(language)
    found: list[Piece] = []
    start = 0
    for line_start, line_end in _lines(text):
        for offset in _sentence_ends(text[line_start:line_end], code):
            end = line_start + offset
            if text[start:end].strip():
                found += _clauses(text, start, end, ends_line=end == line_end)
                start = end
    if found:
        found[-1] = Piece(found[-1].start, len(text), ends_sentence=True, ends_line=True)
    return found


def sentences(text: str, language: str) -> list[Span]:
    return join_pieces(pieces(text, language))


def join_pieces(parts: Sequence[Piece]) -> list[Span]:
    """Sentences from pieces. A heading or a list item belongs to the next sentence."""
    if not parts:
        return []
    spans = []
    start = parts[0].start
    for piece in parts:
        if piece.end - start > MAX_SENTENCE and piece.start > start:
            spans.append((start, piece.start))
            start = piece.start
        if piece.ends_sentence or piece is parts[-1]:
            spans.append((start, piece.end))
            start = piece.end
    return spans


def parts_of(text: str, piece: Piece, count: int) -> list[Piece]:
    """A piece that holds about so many sentences, cut at its pauses. If those are too few, it is cut evenly."""
    written = text[piece.start : piece.end].rstrip()
    for marks in (_WIDE_FULL_STOP, _PAUSE):
        cuts = [mark.end() for mark in marks.finditer(written) if mark.end() < len(written)]
        if 2 * len(cuts) >= count:
            break
    else:
        step = len(written) // count
        cuts = [break_near(written, (at - step, at + step), at) for at in range(step, step * count, step)]
    edges = sorted({piece.start, *(piece.start + cut for cut in cuts)})
    parts = [Piece(start, end, ends_sentence=True, ends_line=False) for start, end in pairwise(edges)]
    return [*parts, Piece(edges[-1], piece.end, ends_sentence=True, ends_line=piece.ends_line)]


def break_near(text: str, span: Span, position: int) -> int:
    """The nearest pause in the span, else space, else the position itself."""
    start, end = span
    for pattern in (_PAUSE, _SPACE):
        breaks = [each.end() for each in pattern.finditer(text, start, end)]
        near = [each for each in breaks if each < end and abs(each - position) <= (end - start) * _PAUSE_REACH]
        if near:
            return min(near, key=lambda each: abs(each - position))
    return position


def ends_with_full_stop(text: str) -> bool:
    return text.rstrip().rstrip(_CLOSERS).rstrip().endswith(_FULL_STOPS)


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for line_end in _LINE_END.finditer(text):
        yield start, line_end.end()
        start = line_end.end()
    if start < len(text):
        yield start, len(text)


def _sentence_ends(line: str, code: str) -> Iterator[int]:
    """The offsets at which the sentences of a line end. The last is the line's length."""
    start = 0
    for end in _proposed_ends(line, code):
        if closers := _LEADING_CLOSERS.match(line, end):
            end = closers.end()
        if start < end < len(line) and _is_sentence(line, start, end, code):
            yield end
            start = end
    yield len(line)


def _proposed_ends(line: str, code: str) -> Iterator[int]:
    """Where the splitter sees a new sentence start."""
    offset = 0
    while offset < len(line) and _FULL_STOP_BEFORE_TEXT.search(line, offset):
        stretch = line[offset : offset + _MAX_STRETCH].translate(_FOR_THE_SPLITTER)
        stretch = _BLANK_TO_FILL.sub(lambda blank: "X" * len(blank[0]), stretch)
        boundaries = sentencex.get_sentence_boundaries(code, stretch)
        starts = [boundary["start_index"] for boundary in boundaries[1:]]
        for start in starts:
            yield offset + start
        line_goes_on = offset + _MAX_STRETCH < len(line)
        if line_goes_on and starts and starts[-1] > _MAX_STRETCH // 2:
            # The stretch ends inside a sentence, so the next one starts with that sentence.
            offset += starts[-1]
        else:
            offset += len(stretch)


def _is_sentence(line: str, start: int, end: int, code: str) -> bool:
    # A list's "1." has no letter.
    if not _LETTER.search(line, start, end):
        return False
    tail = max(start, end - _TAIL), end
    if code in _ORDINALS_WITH_A_STOP and (number := _NUMBER_AT_THE_END.search(line, *tail)):
        # "Platz 3." and "Es waren 25. Die" end a sentence, and "im 20. Jahrhundert" does not.
        before, after = number["before"] or "", "".join(line[end : end + _TAIL].split()[:1])
        common = languages.stop_words_of(code)
        return (before.istitle() and before.lower() not in common) or after.lower() in common
    return not _ABBREVIATION.search(line, *tail)


def _clauses(text: str, start: int, end: int, ends_line: bool) -> Iterator[Piece]:
    """The pieces of one sentence, or of a line that has no full stop."""
    sentence = text[start:end]
    has_full_stop = ends_with_full_stop(sentence)
    clause_ends = [start + offset for offset in _clause_breaks(sentence)]
    for clause_end in (*clause_ends, end):
        while clause_end - start > MAX_SENTENCE and text[start + MAX_SENTENCE : clause_end].strip():
            cut = _forced_cut(text, start)
            yield Piece(start, cut, ends_sentence=True, ends_line=False)
            start = cut
        is_last = clause_end == end
        yield Piece(start, clause_end, is_last and has_full_stop, is_last and ends_line)
        start = clause_end


def _clause_breaks(sentence: str) -> list[int]:
    """The offsets after each semicolon and before each heading or bullet, but for one that opens the sentence."""
    indent = len(sentence) - len(sentence.lstrip())
    breaks: list[int] = []
    for mark in _CLAUSE_MARK.finditer(sentence, indent + 1):
        offset = mark.end() if mark[0].startswith(SEMICOLONS) else mark.start()
        if not breaks or offset != breaks[-1]:
            breaks.append(offset)
    return breaks


def _forced_cut(text: str, start: int) -> int:
    """Where a piece that is too long ends: after the best mark in its second half."""
    limit = start + MAX_SENTENCE
    for mark in _CUT_MARKS:
        position = text.rfind(mark, start + MAX_SENTENCE // 2, limit)
        if position >= 0:
            return position + 1
    return limit
