"""Text without what may come and go inside a term: a mnemonic's mark, vowel marks and a joined article."""

from bisect import bisect_left, bisect_right

import regex

from judge.documents import Span

# `&File`, `Da~tei`, and `ファイル(&F)`. A character reference is none.
_MNEMONIC = regex.compile(r"[(（][&_~][A-Za-z\d][)）]|(?<!&)&(?=\p{L})(?!\w{2,8};)|~(?=\p{L})")
# GTK's mark. Text with several has names from code.
_LONE_UNDERSCORE = regex.compile(r"\A[^_]{0,80}\K_(?=\p{L}[^_]{0,80}\Z)")
# Arabic's and Hebrew's vowel marks, Arabic's stroke that stretches a word, and Cyrillic's stress.
_VOWEL_MARKS = r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\u0640"
_MARKS = rf"[{_VOWEL_MARKS}]*"
_OPTIONAL = regex.compile(
    rf"""
      (?<![\p{{L}}\p{{M}}]) (?: (?:[وفبك]{_MARKS})? ا{_MARKS}ل | ل{_MARKS}ل | ה ) {_MARKS} (?=(?:\p{{L}}{_MARKS}){{2}})
    | [{_VOWEL_MARKS}]+
    | (?<=\p{{Cyrillic}}) \u0301
    """,
    regex.VERBOSE,
)
_MAY_CHANGE = regex.compile(r"[&~_\u0301\u0591-\u0670]")


class PlainSpelling:
    def __init__(self, written: str) -> None:
        self.text = written
        self._cuts: list[int] = []
        """Where something was taken out, as offsets into `text`."""
        self._shifts = [0]
        if _MAY_CHANGE.search(written):
            self._take_out(written)

    def _take_out(self, written: str) -> None:
        spans = sorted(
            match.span() for each in (_MNEMONIC, _LONE_UNDERSCORE, _OPTIONAL) for match in each.finditer(written)
        )
        parts, position = [], 0
        for start, end in spans:
            if start >= position:
                parts.append(written[position:start])
                self._cuts.append(start - self._shifts[-1])
                self._shifts.append(self._shifts[-1] + end - start)
                position = end
        self.text = "".join(parts) + written[position:]

    def as_written(self, span: Span) -> Span:
        """With what was taken out at its start and inside it."""
        start, end = span
        return start + self._shifts[bisect_left(self._cuts, start)], end + self._shifts[
            bisect_right(self._cuts, end - 1)
        ]


def without_mnemonics(text: str) -> str:
    return _LONE_UNDERSCORE.sub("", _MNEMONIC.sub("", text)) if _MAY_CHANGE.search(text) else text
