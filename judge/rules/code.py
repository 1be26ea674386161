"""How a piece of code differs from its source's, beyond its comments and strings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence, Set as AbstractSet

import regex
from rapidfuzz.distance import Indel, Opcode

from judge.documents import Span
from judge.mqm import Severity
from judge.rules.lexing import CodeToken, is_known, tokens_of
from judge.rules.stretches import Fault, quote

_MOST_TOKENS_OF_A_DETAIL = 2
_UNSPACED = regex.compile(r"\S{1,40}")
_UNSPACED_END = regex.compile(r"(?r)\S{1,40}")


class _Listing:
    def __init__(self, code: str, language: str) -> None:
        self.code = code
        self._all = tokens_of(code, language)
        self.tokens = [token for token in self._all if token.kind != "text"]

    def span(self, first: int, stop: int) -> Span | None:
        return (self.tokens[first].span[0], self.tokens[stop - 1].span[1]) if first < stop else None

    def words(self, first: int, stop: int) -> Span | None:
        """These tokens with all that touches them, such as `remove(all)` for `all`."""
        if (span := self.span(first, stop)) is None:
            return None
        before, after = _UNSPACED_END.match(self.code, 0, span[0]), _UNSPACED.match(self.code, span[1])
        return before.start() if before else span[0], after.end() if after else span[1]

    def lines(self, first: int, stop: int) -> Span:
        """Those of these tokens. With none, that of the token before."""
        before = self.tokens[first - 1].span if first else (0, 0)
        start, end = self.span(first, stop) or before
        line_end = self.code.find("\n", end)
        return self.code.rfind("\n", 0, start) + 1, line_end if line_end >= 0 else len(self.code)

    def on_one_line(self, first: int, stop: int) -> bool:
        """Whether no line ends before, among or after these tokens. That holds where there are none."""
        around = self.span(max(0, first - 1), min(stop + 1, len(self.tokens)))
        return first == stop or around is None or "\n" not in self.code[slice(*around)]

    def within(self, lines: Span) -> Sequence[CodeToken]:
        first, stop = (bisect_left(self._all, offset, key=lambda token: token.span[0]) for offset in lines)
        return self._all[first:stop]


def faults(source_code: str, target_code: str, language: str) -> list[Fault]:
    """One for each run of lines that differ, at offsets into the two pieces."""
    if source_code == target_code:
        return []
    source, target = _Listing(source_code, language), _Listing(target_code, language)
    steps = Indel.opcodes(list(map(_key, source.tokens)), list(map(_key, target.tokens)))
    changes = [step for step in steps if step.tag != "equal"]
    if changes and not is_known(language) and not _changes_a_detail(source.tokens, target.tokens):
        explanation = f"This differs from the source's code, {quote(source_code)}."
        return [Fault("code", explanation, (0, len(target_code)), (0, len(source_code)), severity="minor")]
    old_code, new_code = _code_in(source.tokens), _code_in(target.tokens)
    changed = set((old_code - new_code) + (new_code - old_code))
    found = []
    for run in _by_line(changes, source):
        old, new = (run[0].src_start, run[-1].src_end), (run[0].dest_start, run[-1].dest_end)
        old_lines, new_lines = source.lines(*old), target.lines(*new)
        written = source_code[slice(*old_lines)].strip()
        if not target.span(*new) and len(source.within(old_lines)) == old[1] - old[0]:
            found.append(Fault("code", f"The translation lacks the code {quote(written)}.", None, source.span(*old)))
        elif severity := _severity(source.within(old_lines), target.within(new_lines), changed):
            explanation = f"Code differs from the source's, {quote(written)}."
            found.append(
                Fault("code", explanation, target.words(*new) or new_lines, source.words(*old), severity=severity)
            )
    return found


def _changes_a_detail(old: Sequence[CodeToken], new: Sequence[CodeToken]) -> bool:
    """Code in an unknown language may be prose, a diagram or a program's output, which is translated or glossed."""
    words = sum(token.written.isalpha() for token in old)
    lost = (Counter(map(_key, old)) - Counter(map(_key, new))).total()
    return 0 < lost <= min(_MOST_TOKENS_OF_A_DETAIL, words / 2)


def _key(token: CodeToken) -> tuple[str, int]:
    return token.written if token.kind == "code" else "", token.indent


def _code_in(tokens: Sequence[CodeToken]) -> Counter[str]:
    return Counter(token.written for token in tokens if token.kind == "code")


def _by_line(changes: Sequence[Opcode], source: _Listing) -> list[list[Opcode]]:
    """A change joins the one before it unless a line ends between them."""
    runs: list[list[Opcode]] = []
    for change in changes:
        if runs and source.on_one_line(runs[-1][-1].src_end, change.src_start):
            runs[-1].append(change)
        else:
            runs.append([change])
    return runs


def _severity(old: Sequence[CodeToken], new: Sequence[CodeToken], changed: AbstractSet[str]) -> Severity | None:
    """Of the change from some lines to others. None if it only follows the word order of a translated message.

    `changed` is the code that the whole piece has more or less often than its source.
    """
    lost, added = set(_code_in(old) - _code_in(new)), set(_code_in(new) - _code_in(old))
    old_text, new_text = ([token.written for token in side if token.kind != "code"] for side in (old, new))
    if old_text != new_text and new_text and not lost & changed - {"+"}:
        return "minor" if added & changed - {"+"} else None
    return "minor" if lost | added == {";"} else "major"
