"""Where windows start under the methods that do not count our own sentences."""

import re
from collections.abc import Sequence

from judge import languages
from judge.documents import Document, Link, Span
from judge.windows.sentences import Piece, ends_with_full_stop

_AFTER_A_CHINESE_MARK = re.compile("[。！？；]")
_SEMICOLONS = (";", "；")


def wmt25_starts(document: Document, pieces: Sequence[Piece], span: Span) -> list[int]:
    """Where the organisers' script starts the sentences of this stretch of translation, however long they are.

    It cuts Chinese after each of four marks. It cuts English with NLTK's punkt, for which our own full stops stand in.
    """
    start, end = span
    text = document.translation
    if languages.base(document.target_lang) == "zh":
        ends = [mark.end() for mark in _AFTER_A_CHINESE_MARK.finditer(text, start, end)]
    else:
        ends = [piece.end for piece in pieces if ends_with_full_stop(text[piece.start : piece.end])]
    end_of_text = start + len(text[start:end].rstrip())
    return [start, *(offset for offset in ends if offset < end_of_text)]


def aligned_starts(document: Document, links: Sequence[Link]) -> list[int]:
    """Where a sentence starts on both sides at once, so that each window has just its own source.

    Text that only one side has stays with the sentence before it.
    """
    starts = [links[0].target[0]]
    ends_sentence = False
    for link in links:
        source, target = document.source[slice(*link.source)].strip(), document.translation[slice(*link.target)].strip()
        if ends_sentence and source and target:
            starts.append(link.target[0])
        if target:
            ends_sentence = not (source.endswith(_SEMICOLONS) or target.endswith(_SEMICOLONS))
    return starts
