"""Give each reported error its place, its segment and any doubt that the text casts on it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from judge.documents import Document, Link, Segment, Term, Window, lies_within
from judge.methods.error_labels import plain_words
from judge.methods.placing import Placement, Placer
from judge.methods.quotes import as_whole_words
from judge.methods.reported_errors import QuotedError
from judge.methods.templates import unescape_tags
from judge.mqm import MqmError, Typology
from judge.segments import name_segment, segments_in
from judge.windows.words import fold, squeeze

REPEATED = "it repeats another error"
APPROVED = "its span is an approved rendering"
NO_PLACE = "it quotes no words of the text"
AMBIGUOUS = "its span fits several segments"

_FIELDS = [field.name for field in fields(MqmError)]
_LEADING_TRIMMINGS = re.compile(r"\W*(?:(?:the|an?)\s+)?")
_UP_TO_LAST_LETTER = re.compile(r".*\w", re.DOTALL)


def ground(
    reported: Sequence[MqmError], document: Document, window: Window, typology: Typology
) -> tuple[MqmError, ...]:
    """The errors with their places, doubts, categories and segments. Offsets that fit the text are kept."""
    if not reported:
        return ()
    quotes = list(map(_quote_of, reported))
    grounder = _Grounder(document, window, typology, quotes)
    return tuple(map(grounder.grounded, quotes))


def has_words_in(reported: Sequence[MqmError], document: Document, window: Window) -> bool:
    """Whether any of the errors quotes words of the two texts."""
    placer = Placer.of(document, Link(window.source, window.target))
    return any(found.target or found.source for found in map(placer.place, map(_quote_of, reported)))


def _quote_of(error: MqmError) -> QuotedError:
    """With the words as the texts have them."""
    quote = error if isinstance(error, QuotedError) else QuotedError(**_values(error))
    source_span = unescape_tags(quote.source_span).strip()
    # An omission is known by what is missing, and not by the words beside the hole.
    span = source_span if quote.is_omission and source_span else unescape_tags(quote.span)
    return replace(quote, span=span, source_span=source_span)


def _values(error: MqmError) -> dict[str, Any]:
    return {name: getattr(error, name) for name in _FIELDS}


class _Grounder:
    """Goes through the errors of one window in order."""

    def __init__(self, document: Document, window: Window, typology: Typology, quotes: Sequence[QuotedError]) -> None:
        self._document = document
        self._window = window
        self._typology = typology
        self._segments = segments_in(document, window)
        self._placer = Placer.of(document, Link(window.source, window.target))
        self._times_quoted = Counter((quote.span, quote.type) for quote in quotes)
        self._seen: set[tuple[object, ...]] = set()

    def grounded(self, quote: QuotedError) -> MqmError:
        placement = self._placement(quote)
        if quote.source_place and lies_within(quote.source_place, self._window.source):
            placement = replace(placement, source=quote.source_place)
        place, source_place = placement.target, placement.source
        # In a gap, an error is about the whole gap unless it says otherwise.
        if self._window.gap and not (place or source_place or placement.doubt):
            source_place = self._window.source
        found = _values(quote)
        found["span"] = self._document.translation[slice(*place)] if place else quote.span
        found["start"], found["end"] = place or (None, None)
        found["source_start"], found["source_end"] = source_place or (None, None)
        found["category"] = quote.category or self._typology.category_of(quote.type)
        found["doubt"] = self._doubt(quote, placement) or quote.doubt
        return name_segment(MqmError(**found), self._document, self._window)

    def _placement(self, quote: QuotedError) -> Placement:
        given = quote.place
        if given and lies_within(given, self._window.target):
            if quote.span in ("", self._document.translation[slice(*given)]):
                return Placement(target=self._placer.target.take(given, quote))
        if quote.source_place:
            return self._placer.place(quote)
        if named := next((each for each in self._segments if each.id == quote.segment), None):
            return self._in_named_segment(named, quote)
        return self._in_any_segment(quote)

    def _placer_in(self, segment: Segment) -> Placer:
        return self._placer.within(Link(segment.source, segment.target))

    def _in_named_segment(self, segment: Segment, quote: QuotedError) -> Placement:
        """The words outweigh the id, and an error that has no words is about the whole segment."""
        placement = self._placer_in(segment).place(quote)
        if placement.doubt and any(self._placer_in(each).holds(quote) for each in self._segments if each != segment):
            return self._in_any_segment(replace(quote, occurrence=None))
        if placement.target or placement.source or segment.source[0] == segment.source[1]:
            return placement
        return replace(placement, source=segment.source)

    def _in_any_segment(self, quote: QuotedError) -> Placement:
        """Short strings repeat their words. An error that is given for each segment that has them needs no choice."""
        fitting = self._fitting_segments(quote)
        if len(fitting) < 2:
            return self._placer.place(quote)
        if meant := self._segment_meant(fitting, quote):
            return self._placer_in(meant).place(quote)
        placement = self._placer.place(quote)
        is_told = (quote.occurrence or 0) > 1 or self._times_quoted[quote.span, quote.type] >= len(fitting)
        return placement if is_told else replace(placement, doubt=AMBIGUOUS)

    def _fitting_segments(self, quote: QuotedError) -> list[Segment]:
        """A close match counts only where no segment has the very words."""
        if len(self._segments) < 2:
            return []
        fitting = [each for each in self._segments if self._placer_in(each).holds(quote)]
        exact = [each for each in fitting if as_whole_words(quote.span, self._document.texts_of(each)[1])]
        return fitting if quote.is_omission else exact or fitting

    def _segment_meant(self, fitting: Sequence[Segment], quote: QuotedError) -> Segment | None:
        """The only one whose source has all that is quoted from any of them, or else is just what is quoted."""
        sources = {each: self._document.texts_of(each)[0] for each in fitting}
        quoted = [
            words for words in quote.source_words if any(as_whole_words(words, each) for each in sources.values())
        ]
        holders = [each for each in fitting if all(as_whole_words(words, sources[each]) for words in quoted)]
        meant = [each for each in holders if fold(sources[each]) in map(fold, quoted)] or holders
        return meant[0] if len(meant) == 1 else None

    def _doubt(self, quote: QuotedError, placement: Placement) -> str | None:
        place = placement.target
        identity = (quote.type, place or (placement, quote.span, fold(quote.explanation)))
        is_repeated = identity in self._seen
        self._seen.add(identity)
        if placement.doubt:
            return placement.doubt
        if is_repeated:
            return REPEATED
        if not (place or placement.source or quote.is_omission):
            return NO_PLACE
        if place and plain_words(quote.type) == "terminology mismatch":
            return APPROVED if _is_approved(self._document.translation[slice(*place)], self._window.terms) else None
        return None


def _is_approved(text: str, terms: Sequence[Term]) -> bool:
    approved = {_bare(rendering) for term in terms for rendering in term.approved}
    ruled_out = {_bare(rendering) for term in terms for rendering in term.forbidden + term.deprecated}
    return _bare(text) in approved - ruled_out


@lru_cache(maxsize=2**15)
def _bare(text: str) -> str:
    """Without case, spaces, outer punctuation, an English article or a plural s."""
    rest = _LEADING_TRIMMINGS.sub("", fold(text), count=1)
    words = _UP_TO_LAST_LETTER.match(rest)
    return squeeze(words[0] if words else "").removesuffix("s")
