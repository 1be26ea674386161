"""Markdown: prose as it is written, with the places of its code and of its lists' numbers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from judge.documents import Code, CodeSpan, Document, checksum_of
from judge.readers.prose import plain_text
from judge.readers.prose.pairing import PairedFile

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?:[\w-]+ *[:=].*\n)(?:.*\n){0,200}?\1 *(?=\n|\Z)")
_LIST_NUMBERS = re.compile(r"(?:[\s>]*+(?:\d{1,9}[.)]|[-+*])(?=\s|$))+")
_WRAP = re.compile(r"(?<!  )(?<!\\)\n[ \t>]*")
_PUNCTUATION_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp);")
_BACKTICKS = re.compile(r"\\*+`+|\\++")
_CODE_ELEMENT = re.compile(r"\s*<(?:script|pre|style)\b", re.IGNORECASE)
_NOT_BLANK = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def read(file: PairedFile) -> list[Document]:
    [document] = plain_text.read_prose(file)
    checksum = checksum_of(document.source, document.translation)
    code = Code(code_in(document.source), code_in(document.translation), checksum)
    return [replace(document, code=code) if code.source or code.target else document]


def code_in(text: str) -> tuple[CodeSpan, ...]:
    """Of two spans that overlap, as a list's number does with a block on its line, the second gives way."""
    spans: list[CodeSpan] = []
    for span in sorted(_spans(text), key=lambda span: span.start):
        start = max(span.start, spans[-1].end if spans else 0)
        if start < span.end:
            spans.append(replace(span, start=start))
    return tuple(spans)


def _spans(text: str) -> Iterator[CodeSpan]:
    # Slow to import, and most runs have no Markdown.
    from markdown_it import MarkdownIt

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    starts[-1] = len(text)
    body = text.replace("\r", " ")
    if front_matter := _FRONT_MATTER.match(text):
        # Its keys and most of its values are settings.
        yield CodeSpan(0, front_matter.end(), "layout")
        body = "\n" * front_matter[0].count("\n") + body[front_matter.end() :]
    last_inline_line = last_numbered_line = None
    for token in MarkdownIt("commonmark").enable("table").disable("inline").parse(body):
        if token.map is None:
            continue
        first, last = token.map
        start, end = starts[first], starts[last]
        if token.type == "fence":
            yield from _fenced(text, starts[first : last + 1], token.markup, token.content.count("\n"))
        elif token.type == "code_block" or (token.type == "html_block" and _CODE_ELEMENT.match(token.content)):
            yield from _block(text, start, end)
        elif token.type == "inline" and first != last_inline_line:
            # Each cell of a table has its whole row as its place.
            last_inline_line = first
            yield from _inline(text, start, end)
            yield from (CodeSpan(*wrap.span(), "wrap") for wrap in _WRAP.finditer(text, start, end - 1))
            yield from (CodeSpan(*each.span(), "layout") for each in _PUNCTUATION_ENTITY.finditer(text, start, end))
        elif token.type == "list_item_open" and token.info and first != last_numbered_line:
            last_numbered_line = first
            if numbers := _LIST_NUMBERS.match(text, start, starts[first + 1]):
                yield CodeSpan(start, numbers.end(), "layout")


def _fenced(text: str, line_starts: list[int], fence: str, lines_of_code: int) -> Iterator[CodeSpan]:
    """`line_starts` has those of the block's lines, and its end."""
    code_start = line_starts[1]
    code_end = line_starts[min(1 + lines_of_code, len(line_starts) - 1)]
    yield CodeSpan(text.index(fence, line_starts[0]), code_start, "layout")
    yield from _block(text, code_start, code_end)
    if code_end < line_starts[-1]:
        yield CodeSpan(code_end, line_starts[-1], "layout")


def _block(text: str, start: int, end: int) -> Iterator[CodeSpan]:
    if filled := _NOT_BLANK.search(text, start, end):
        yield CodeSpan(filled.start(), filled.end(), "block")


def _inline(text: str, start: int, end: int) -> Iterator[CodeSpan]:
    """The parser gives no offsets within a line. A code span runs from backticks to the next run of as many."""
    runs = [run for run in _BACKTICKS.finditer(text, start, end) if run[0].endswith("`")]
    ends_by_length: dict[int, list[int]] = defaultdict(list)
    for run in runs:
        ends_by_length[run[0].count("`")].append(run.end())
    position = start
    for run in runs:
        is_escaped = run[0].count("\\") % 2
        length = run[0].count("`") - is_escaped
        closers = ends_by_length[length]
        index = bisect_right(closers, run.end())
        if run.end() > position and index < len(closers):
            position = closers[index]
            yield CodeSpan(run.end() - length, position, "inline")
