"""Find each reported error in the text, and doubt those that the text contradicts."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex
from rapidfuzz import fuzz

from judge.documents import Document, Span, Term, Window
from judge.judges.replies import Reply
from judge.judges.templates import restore
from judge.mqm import Judged, MqmError
from judge.segments import name_segment as name_segment
from judge.segments import segments_of as segments_of
from judge.windows.words import UNSPACED, fold, squeeze

NOT_IN_WINDOW = "its span is not in the window"
REPEATED = "it repeats another error"
APPROVED = "its span is an approved rendering"

_INSIDE_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]{{2}}", regex.V1)
_CHARACTER = regex.compile(r"\S\p{M}*")
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|(?<!\w)['‘](.+?)['’](?!\w)")
_TRIMMINGS = re.compile(r"^\W*(?:(?:the|an?)\s+)?|\W*$")


def locate(span: str, text: str) -> list[Span]:
    """Where `span` stands in `text`: exactly, else ignoring case, width, quotes and spaces, else a close match."""
    if exact := [(start, start + len(span)) for start in _starts(span, text)]:
        whole = [place for place in exact if not any(e and _INSIDE_WORD.match(text, e - 1) for e in place)]
        return whole or exact
    needle, _ = _loosen(span)
    haystack, origins = _loosen(text)
    if not needle or not haystack:
        return []
    places = [(start, start + len(needle)) for start in _starts(needle, haystack)]
    if not places and 6 <= len(needle) <= len(haystack) * 1.15:
        close = fuzz.partial_ratio_alignment(needle, haystack, score_cutoff=85)
        places = [(close.dest_start, close.dest_end)] if close else []
    return [(origins[start][0], origins[end - 1][1]) for start, end in places]


def _starts(needle: str, text: str) -> list[int]:
    starts, position = [], 0
    while needle and (position := text.find(needle, position)) >= 0:
        starts.append(position)
        position += len(needle)
    return starts


def _loosen(text: str) -> tuple[str, list[Span]]:
    """The folded text without quotes and spaces, and where each of its characters came from."""
    kept = [
        (folded, character.span())
        for character in _CHARACTER.finditer(text)
        for folded in fold(character[0])
        if folded not in "\"' "
    ]
    return "".join(folded for folded, _ in kept), [origin for _, origin in kept]


def ground(reply: Reply, raw: str, document: Document, window: Window) -> Judged:
    text, offset = document.translation[slice(*window.target)], window.target[0]
    used: Counter[Span] = Counter()
    seen: set[tuple[object, ...]] = set()
    errors = []
    for reported in reply.errors:
        span = restore(reported.error_span)
        category, type = reported.kind()
        # A stray space is an error too, so the span is trimmed only if it cannot be found as it is.
        places = (locate(span, text) if span in text else locate(span.strip(), text)) if span else []
        place = min(places, key=used.__getitem__, default=None)
        missing = _in_source(span, reported.explanation, document, window) if place is None else None
        identity = (type, place) if place else (type, span, fold(reported.explanation))
        doubt = None
        if span.strip() and not place and not (type == "omission" and missing):
            doubt = NOT_IN_WINDOW
        elif identity in seen:
            doubt = REPEATED
        elif type == "terminology_mismatch" and place and _is_approved(text[slice(*place)], window.terms):
            doubt = APPROVED
        seen.add(identity)
        if place:
            used[place] += 1
        error = MqmError(
            span=text[slice(*place)] if place else span,
            start=offset + place[0] if place else None,
            end=offset + place[1] if place else None,
            category=category,
            type=type,
            severity=reported.severity,
            explanation=reported.explanation,
            doubt=doubt,
            source_start=missing[0] if missing else None,
            source_end=missing[1] if missing else None,
        )
        errors.append(name_segment(error, document, window))
    return Judged(tuple(errors), None if reply.quality_score is None else round(reply.quality_score), raw)


def _in_source(span: str, explanation: str, document: Document, window: Window) -> Span | None:
    """The source words that an omission quotes. In a gap they are the whole gap unless it says otherwise."""
    text, offset = document.source[slice(*window.source)], window.source[0]
    quotes = [span] if span.strip() else ["".join(groups) for groups in _QUOTED.findall(explanation)]
    for quote in sorted(quotes, key=len, reverse=True):
        for start, end in locate(quote.strip(), text):
            return offset + start, offset + end
    return window.source if window.gap and not span.strip() else None


@lru_cache(maxsize=2**15)
def _bare(text: str) -> str:
    return squeeze(_TRIMMINGS.sub("", fold(text))).removesuffix("s")


def _is_approved(span: str, terms: Sequence[Term]) -> bool:
    ruled_out = {_bare(text) for term in terms for text in term.forbidden + term.deprecated}
    return _bare(span) in {_bare(text) for term in terms for text in term.approved} - ruled_out
