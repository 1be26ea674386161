"""Find each reported error in the text, and doubt those that the text contradicts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from judge.documents import Document, Span, Term, Window
from judge.methods.error_labels import names_an_omission, plain_words
from judge.methods.placing import Placement, Placer
from judge.methods.templates import unescape_tags
from judge.mqm import MqmError, Typology
from judge.segments import name_segment, segments_in
from judge.windows.words import fold, squeeze

NOT_IN_WINDOW = "its span is not in the window"
REPEATED = "it repeats another error"
APPROVED = "its span is an approved rendering"

_LEADING_TRIMMINGS = re.compile(r"\W*(?:(?:the|an?)\s+)?")
_UP_TO_LAST_LETTER = re.compile(r".*\w", re.DOTALL)


def ground(
    reported: Sequence[MqmError], document: Document, window: Window, typology: Typology
) -> tuple[MqmError, ...]:
    """The errors with their places, doubts, categories and segments. Offsets that fit the text are kept."""
    grounder = _Grounder(document, window, typology)
    named = {error.segment for error in reported if not (error.place or error.source_place)}
    segments = [each for each in segments_in(document, window) if each.id in named] if any(named) else []
    in_segment = {
        each.id: _Grounder(document, replace(window, source=each.source, target=each.target), typology)
        for each in segments
    }
    errors = []
    for error in reported:
        own = in_segment.get(error.segment or "") if not (error.place or error.source_place) else None
        errors.append(_in_its_segment(error, own, grounder) if own else grounder.grounded(error))
    return tuple(errors)


def _in_its_segment(reported: MqmError, in_segment: "_Grounder", in_window: "_Grounder") -> MqmError:
    """Short strings repeat their words, so the segment that a judge names is searched first."""
    error = in_segment.grounded(reported)
    if error.doubt == NOT_IN_WINDOW and (elsewhere := in_window.grounded(reported)).place:
        return elsewhere
    source_start, source_end = in_segment.window.source
    if error.place or error.source_place or source_start == source_end:
        return error
    return replace(error, source_start=source_start, source_end=source_end)


class _Grounder:
    """Goes through the errors of one window in order, as a repeated span takes the next place that is free."""

    def __init__(self, document: Document, window: Window, typology: Typology) -> None:
        self._document = document
        self.window = window
        self._typology = typology
        self._placer = Placer(document, window)
        self._seen: set[tuple[object, ...]] = set()

    def grounded(self, reported: MqmError) -> MqmError:
        quote = unescape_tags(reported.span)
        placement = self._placement(reported, quote)
        place, source_place = placement.target, placement.source
        error = replace(
            reported,
            span=self._document.translation[slice(*place)] if place else quote,
            start=place[0] if place else None,
            end=place[1] if place else None,
            category=reported.category or self._typology.category_of(reported.type),
            doubt=self._doubt(reported, quote, placement) or reported.doubt,
            source_start=source_place[0] if source_place else None,
            source_end=source_place[1] if source_place else None,
        )
        return name_segment(error, self._document, self.window)

    def _placement(self, reported: MqmError, quote: str) -> Placement:
        if given_place := self._given_place(reported):
            placement = self._placer.at(given_place)
        elif names_an_omission(reported.type):
            placement = self._placer.of_omission(quote, reported.explanation)
        else:
            placement = self._placer.of_fault(quote, reported.explanation)
        return replace(placement, source=self._given_source_place(reported) or placement.source)

    def _given_place(self, reported: MqmError) -> Span | None:
        place = reported.place
        if not place or not _is_within(place, self.window.target):
            return None
        return place if reported.span in ("", self._document.translation[slice(*place)]) else None

    def _given_source_place(self, reported: MqmError) -> Span | None:
        place = reported.source_place
        return place if place and _is_within(place, self.window.source) else None

    def _doubt(self, reported: MqmError, quote: str, placement: Placement) -> str | None:
        place = placement.target
        identity = (reported.type, place or (placement.source, quote, fold(reported.explanation)))
        is_repeated = identity in self._seen
        self._seen.add(identity)
        if placement.is_foreign:
            return NOT_IN_WINDOW
        if is_repeated:
            return REPEATED
        if place and plain_words(reported.type) == "terminology mismatch":
            if _is_approved(self._document.translation[slice(*place)], self.window.terms):
                return APPROVED
        return None


def _is_within(span: Span, outer: Span) -> bool:
    return outer[0] <= span[0] < span[1] <= outer[1]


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
