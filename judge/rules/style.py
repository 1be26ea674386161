"""Doubled words and spaces, and the punctuation at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from judge import languages
from judge.documents import Document, Span
from judge.mqm import MqmError
from judge.rules.checks import CheckName
from judge.rules.finding import finding, quote
from judge.rules.stretches import Stretch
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
_GERMAN_RELATIVES = {"der", "die", "das", "den", "dem"}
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
# Quotes, brackets, tags and direction marks can stand after the mark.
_AFTER_THE_MARK = regex.compile(r"(?r)(?:[\s\p{Pe}\p{Pi}\p{Pf}\p{Cf}\"'*]|</\w{1,20}>)*+\Z")
_MNEMONIC_AT_END = regex.compile(r"(?r)[(（][&_~]\w[)）]\Z")


def check(document: Document, stretches: Sequence[Stretch]) -> Iterator[MqmError]:
    codes = languages.base(document.source_lang), languages.base(document.target_lang)
    for stretch in stretches:
        yield from _doubled_words(document, stretch, codes[1])
        yield from _doubled_spaces(document, stretch)
        # In prose a translator may join and split sentences.
        if stretch.segment and not icu.has_choice(stretch.target):
            yield from _end_punctuation(document, stretch, *codes)


def _error(document: Document, stretch: Stretch, check: CheckName, explanation: str, span: Span) -> MqmError:
    type = "grammar" if check == "doubled-word" else "punctuation"
    return finding(document, check, type, "minor", explanation, target=stretch.in_translation(span))


def _doubled_words(document: Document, stretch: Stretch, code: str) -> Iterator[MqmError]:
    if code in _REDUPLICATING or not _DOUBLED_WORD.search(stretch.target) or _DOUBLED_WORD.search(stretch.source):
        return
    text = blank_out(stretch.target, code)
    for match in _DOUBLED_WORD.finditer(text):
        word, second = match[1], match[0].split()[-1]
        starts_clause = code == "de" and word in _GERMAN_RELATIVES and text[: match.start()].endswith(", ")
        # German has "das Essen essen" and "Sie können Fragen fragen".
        is_noun_and_verb = (
            code == "de" and word != second and text[max(0, match.start() - 2) : match.start()][:1].isalpha()
        )
        if word.lower() not in _RIGHTLY_DOUBLED.get(code, ()) and not starts_clause and not is_noun_and_verb:
            error = _error(document, stretch, "doubled-word", f"{quote(word)} stands twice.", match.span())
            yield replace(error, suggestion=word)


def _doubled_spaces(document: Document, stretch: Stretch) -> Iterator[MqmError]:
    """The span has the words around the spaces, so that it can be seen. A tag may have stood between two."""
    text = stretch.target
    if (
        _DOUBLED_SPACE.search(stretch.source)
        or (stretch.segment and stretch.segment.target_tags)
        or icu.has_choice(text)
    ):
        return
    for spaces in _DOUBLED_SPACE.finditer(text):
        before, after = _WORD_BEFORE.match(text, 0, spaces.start()), _WORD_AFTER.match(text, spaces.end())
        if before and after:
            error = _error(document, stretch, "doubled-space", "The space is doubled.", (before.start(), after.end()))
            yield replace(error, suggestion=f"{before[0]} {after[0]}")


def _end_punctuation(document: Document, stretch: Stretch, source_code: str, code: str) -> Iterator[MqmError]:
    if source_code in _WITHOUT_END_MARKS:
        return
    source, target = _up_to_mark(stretch.source), _up_to_mark(stretch.target)
    wanted, given = _kind_of_end(source, source_code), _kind_of_end(target, code)
    if wanted == given or not source or not target or _is_usual(wanted, given, source_code, code, target):
        return
    explanation = f"The source ends with {wanted or 'no mark'}, and the translation with {given or 'none'}."
    word = _WORD_BEFORE.match(target)
    if word is None:
        return
    error = _error(document, stretch, "end-punctuation", explanation, word.span())
    bare = word[0].rstrip("".join(_KIND_OF_MARK) + ";") if given else word[0]
    plain_mark = _MARKS[wanted][0] if wanted else ""
    yield replace(error, suggestion=bare + _OWN_MARKS.get(code, {}).get(plain_mark, plain_mark))


def _up_to_mark(text: str) -> str:
    return _AFTER_THE_MARK.sub("", _MNEMONIC_AT_END.sub("", text), count=1)


def _kind_of_end(text: str, code: str) -> str:
    if text.endswith(("...", "。。。", "・・・")):
        return "an ellipsis"
    if code == "el" and text.endswith(";"):
        return "a question mark"
    if code == "hy" and text.endswith(":"):
        return "a full stop"
    return _KIND_OF_MARK.get(text[-1:], "")


def _is_usual(wanted: str, given: str, source_code: str, code: str, target: str) -> bool:
    """Armenian marks a question inside a word, Japanese with か, and Thai ends a sentence with nothing."""
    if code in _WITHOUT_END_MARKS:
        return not given and wanted != "an ellipsis"
    if "hy" in (source_code, code) or source_code == "ja":
        return "a full stop" in (wanted, given) and bool(wanted and given)
    if (wanted, given) == ("a colon", "a full stop") or (wanted, given) == ("a question mark", "a full stop"):
        return code == "ja" and (wanted == "a colon" or target[:-1].endswith("か"))
    return False
