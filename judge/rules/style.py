"""Doubled words and spaces, the punctuation at the end, and strings that are translated inconsistently."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import regex

from judge import languages
from judge.documents import Document, Segment
from judge.grouping import grouped
from judge.mqm import MqmError
from judge.rules.renderings import MNEMONIC
from judge.rules.stretches import Fault, Stretch, quote
from judge.rules.syntax import icu
from judge.rules.syntax.blanking import blank_out

_DOUBLED_WORD = regex.compile(r"(?<![\w'’-])([\p{L}\p{M}]{2,40}) +\1(?![\w'’-])", regex.IGNORECASE)
_DOUBLED_SPACE = regex.compile(r"(?<=\S)[ \u00a0]{2,}+(?=\S)")
_WORD_BEFORE = regex.compile(r"(?r)\S{1,40}")
_WORD_AFTER = regex.compile(r"\S{1,40}")
# Grammar doubles these: "nous nous levons", "Sie sie".
_RIGHTLY_DOUBLED = {
    "de": {"sie"},
    "en": {"had", "that"},
    "fr": {"nous", "vous", "faire"},
    "nl": {"je", "dat", "die", "het", "zijn"},
}
# German has a relative pronoun before an article, and a noun before its verb: "das Essen essen".
_GERMAN_PAIR = regex.compile(r"(?<=, )d(?:er|ie|as|en|em) |(?<=\p{L} )\p{Lu}\p{L}+ +\p{Ll}")
# These form plurals, adverbs and emphasis by saying a word twice.
_REDUPLICATING = frozenset("id ms tl fil tr az hi ur bn mr ne pa gu ta te kn ml vi th sw yo ig".split())

_MARKS = {
    "an ellipsis": "…⋯",
    "a full stop": ".。．｡।॥۔։።។။།᠃",
    "a question mark": "?？؟፧\u037e",
    "an exclamation mark": "!！",
    "a colon": ":：៖፦",
}
_KIND_OF_MARK = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_KEYBOARD_MARKS = {("el", ";"): "a question mark", ("hy", ":"): "a full stop"}
_OWN_MARKS = {
    **{code: {".": "。", "?": "？", "!": "！", ":": "："} for code in ("zh", "ja", "yue")},
    **{code: {".": "।"} for code in ("hi", "bn", "ne", "pa")},
    **{code: {"?": "؟"} for code in ("ar", "fa")},
    "ur": {".": "۔", "?": "؟"},
    "el": {"?": ";"},
    "hy": {".": "։", "?": "։", "!": "։"},
    "am": {".": "።"},
    "km": {".": "។"},
    "my": {".": "။"},
    "fr": {"?": "\u202f?", "!": "\u202f!", ":": "\u00a0:"},
}
_WITHOUT_END_MARKS = ("th", "lo")
# Quotes, brackets, tags, direction marks and a mnemonic can stand after the mark.
_AFTER_THE_MARK = regex.compile(r"(?r)(?:[(（][&_~]\w[)）]|[\s\p{Pe}\p{Pi}\p{Pf}\p{Cf}\"'*]|</\w{1,20}>)*+\Z")
_NOT_OF_A_WORD = regex.compile(r"[\p{P}\s]+")


def faults(stretch: Stretch) -> Iterator[Fault]:
    code = languages.base(stretch.target_lang)
    if code not in _REDUPLICATING and _DOUBLED_WORD.search(stretch.target) and not _DOUBLED_WORD.search(stretch.source):
        yield from _doubled_words(blank_out(stretch.target, code), code)
    if icu.has_choice(stretch.target):
        return
    # A tag may have stood between two spaces.
    if not _DOUBLED_SPACE.search(stretch.source) and not (stretch.segment and stretch.segment.target_tags):
        yield from _doubled_spaces(stretch.target)
    # In prose a translator may join and split sentences.
    if stretch.segment:
        yield from _end_punctuation(stretch, languages.base(stretch.source_lang), code)


def _doubled_words(text: str, code: str) -> Iterator[Fault]:
    for match in _DOUBLED_WORD.finditer(text):
        is_german_pair = code == "de" and _GERMAN_PAIR.match(text, match.start())
        if match[1].lower() not in _RIGHTLY_DOUBLED.get(code, ()) and not is_german_pair:
            yield Fault("doubled-word", f"{quote(match[1])} stands twice.", match.span(), suggestion=match[1])


def _doubled_spaces(text: str) -> Iterator[Fault]:
    """The span has the words around the spaces, so that it can be seen."""
    for spaces in _DOUBLED_SPACE.finditer(text):
        before, after = _WORD_BEFORE.match(text, 0, spaces.start()), _WORD_AFTER.match(text, spaces.end())
        if before and after:
            span = before.start(), after.end()
            yield Fault("doubled-space", "The space is doubled.", span, suggestion=f"{before[0]} {after[0]}")


def _end_punctuation(stretch: Stretch, source_code: str, code: str) -> Iterator[Fault]:
    source, target = (_AFTER_THE_MARK.sub("", text, count=1) for text in (stretch.source, stretch.target))
    wanted, given = _kind_of_end(source, source_code), _kind_of_end(target, code)
    word = _WORD_BEFORE.match(target)
    if wanted == given or not source or not word or _is_usual(wanted, given, source_code, code, target):
        return
    explanation = f"The source ends with {wanted or 'no mark'}, and the translation with {given or 'none'}."
    bare = word[0].rstrip("".join(_KIND_OF_MARK) + ";") if given else word[0]
    mark = _MARKS[wanted][0] if wanted else ""
    yield Fault("end-punctuation", explanation, word.span(), suggestion=bare + _OWN_MARKS.get(code, {}).get(mark, mark))


def _kind_of_end(text: str, code: str) -> str:
    if text.endswith(("...", "。。。", "・・・")):
        return "an ellipsis"
    return _KEYBOARD_MARKS.get((code, text[-1:])) or _KIND_OF_MARK.get(text[-1:], "")


def _is_usual(wanted: str, given: str, source_code: str, code: str, target: str) -> bool:
    """Armenian marks a question inside a word, Japanese with か, and Thai ends a sentence with nothing."""
    if source_code in _WITHOUT_END_MARKS or (code in _WITHOUT_END_MARKS and not given and wanted != "an ellipsis"):
        return True
    if "hy" in (source_code, code) or source_code == "ja":
        return "a full stop" in (wanted, given) and bool(wanted and given)
    is_question = wanted == "a question mark" and target[:-1].endswith("か")
    return code == "ja" and given == "a full stop" and (wanted == "a colon" or is_question)


@dataclass(frozen=True, slots=True)
class _Use:
    """A segment, in the document at this index."""

    index: int
    segment: Segment
    source: str
    target: str


def inconsistencies(documents: Sequence[Document]) -> list[list[MqmError]]:
    """The errors of each document. Those of one system, mode and language pair are compared with each other."""
    deliveries: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    for index, document in enumerate(documents):
        for segment in document.segments:
            use = _Use(index, segment, *document.texts_of(segment))
            # The forms of a plural share sources and translations by right.
            if use.source and use.target and not segment.plural and segment.state not in ("new", "fuzzy"):
                deliveries[document.system, document.mode, document.source_lang, document.target_lang].append(use)
    errors: list[list[MqmError]] = [[] for _ in documents]

    def report(check: str, use: _Use, usual: _Use, statement: str, suggestion: str | None = None) -> None:
        elsewhere = "" if usual.index == use.index else f" of {documents[usual.index].doc}"
        explanation = f"{statement} in segment {usual.segment.id}{elsewhere}."
        fault = Fault(check, explanation, use.segment.target, suggestion=suggestion)
        errors[use.index].append(fault.error_in(documents[use.index]))

    for uses in deliveries.values():
        for use, usual in _departures(uses, lambda use: use.source, lambda use: MNEMONIC.sub("", use.target)):
            report("inconsistent", use, usual, f"The same source is {quote(usual.target)}", usual.target)
        for use, usual in _departures(uses, lambda use: use.target, _wording_of_source):
            report("same-translation", use, usual, f"This also translates {quote(usual.source)},")
    return errors


def _wording_of_source(use: _Use) -> str:
    """One for "Save", "save…" and "&Save"."""
    return _NOT_OF_A_WORD.sub("", MNEMONIC.sub("", use.source)).casefold()


def _departures(
    uses: Sequence[_Use], shared: Callable[[_Use], str], compared: Callable[[_Use], str]
) -> Iterator[tuple[_Use, _Use]]:
    """Among uses that share one side: each whose other side is not the most frequent, with the first that has that."""
    for group in grouped(uses, shared).values():
        if len(group) > 1:
            sides = list(map(compared, group))
            ((usual_side, _),) = Counter(sides).most_common(1)
            usual = group[sides.index(usual_side)]
            yield from ((use, usual) for use, side in zip(group, sides, strict=True) if side != usual_side)
