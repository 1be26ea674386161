"""Find each reported error in the text, and doubt those that the text contradicts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from judge.documents import Document, Span, Term, Window
from judge.methods.error_labels import names_an_omission, plain_words
from judge.methods.quotes import as_meant, as_quoted, as_whole_words
from judge.methods.templates import unescape_tags
from judge.mqm import MqmError, Typology
from judge.segments import name_segment, segments_in
from judge.windows.words import fold, size, squeeze

# A quote is bounded, so that an opening mark that is never closed costs no search to the end.
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]{1,2500})”|「([^」]{1,2500})」|(?<!\w)['‘](.{1,2500}?)['’](?!\w)")
_SHORTEST_TELLING_QUOTE = 10
"""In English letters. A shorter run of the source, such as a number or `in`, can be the target language too."""

_Search = Callable[[str, str], list[Span]]


@dataclass(frozen=True, slots=True)
class Placement:
    """Offsets into the whole texts. `is_foreign` says that the quote should be in the window, and is not."""

    target: Span | None = None
    source: Span | None = None
    is_foreign: bool = False


class _Side:
    """A window's source or translation. A repeated quote takes the place that has been taken least."""

    def __init__(self, whole_text: str, extent: Span) -> None:
        self.text = whole_text[slice(*extent)]
        self._offset = extent[0]
        self._times_taken: Counter[Span] = Counter()

    def places(self, quote: str, search: _Search) -> list[Span]:
        # A stray space is an error too, so the quote is trimmed only if it cannot be found as it is.
        found = search(quote if quote in self.text else quote.strip(), self.text)
        return [(self._offset + start, self._offset + end) for start, end in found]

    def find(self, quote: str, search: _Search) -> Span | None:
        place = min(self.places(quote, search), key=self._times_taken.__getitem__, default=None)
        return self.take(place) if place else None

    def take(self, place: Span) -> Span:
        self._times_taken[place] += 1
        return place


class Placer:
    """Places the errors of one window, in their order."""

    def __init__(self, document: Document, window: Window) -> None:
        self._document = document
        self._window = window
        self._target = _Side(document.translation, window.target)
        self._source = _Side(document.source, window.source)

    def at(self, place: Span) -> Placement:
        """For an error that has its offsets."""
        return Placement(target=self._target.take(place))

    def of_fault(self, quote: str, explanation: str) -> Placement:
        """The translation comes before the source, and a true quote of either before a close match."""
        if place := self._target.find(quote, as_quoted):
            return Placement(target=place)
        if not quote.strip():
            return self._explained(explanation)
        if place := self._source.find(quote, as_whole_words):
            return Placement(source=place)
        if place := self._target.find(quote, as_meant):
            return Placement(target=place)
        place = self._source.find(quote, as_meant)
        return Placement(source=place, is_foreign=place is None)

    def of_omission(self, quote: str, explanation: str) -> Placement:
        """Its quote is the source's words, or the words beside the hole, or the missing words in the target language.

        What is like the missing words, or stands in several places, says nothing of where the hole is.
        """
        quote = quote.strip()
        if not quote:
            return self._explained(explanation)
        if place := self._source.find(quote, as_whole_words):
            return Placement(source=place)
        beside_the_hole = self._target.places(quote, as_whole_words)
        if len(beside_the_hole) == 1:
            return Placement(target=beside_the_hole[0], source=self._quoted_source(explanation))
        if not beside_the_hole:
            if place := self._source.find(quote, as_meant):
                return Placement(source=place)
            if self._is_other_source_text(quote):
                return Placement(is_foreign=True)
        return self._explained(explanation)

    def _explained(self, explanation: str) -> Placement:
        """In a gap, an error is about the whole gap unless it says otherwise."""
        whole_gap = self._window.source if self._window.gap else None
        return Placement(source=self._quoted_source(explanation) or whole_gap)

    def _quoted_source(self, explanation: str) -> Span | None:
        quotes = ["".join(groups).strip() for groups in _QUOTED.findall(explanation)]
        for longest in sorted(quotes, key=len, reverse=True):
            if places := self._source.places(longest, as_whole_words) or self._source.places(longest, as_meant):
                return places[0]
        return None

    def _is_other_source_text(self, quote: str) -> bool:
        """Whether the quote is from another window's source, or in a script that only the source has."""
        if size(quote) >= _SHORTEST_TELLING_QUOTE and quote in self._document.source:
            return True
        scripts, target_scripts = _scripts(quote), _scripts(self._target.text)
        return bool(scripts and target_scripts) and scripts <= _scripts(self._source.text) - target_scripts


def _scripts(text: str) -> set[str]:
    """A letter's name starts with its script: `LATIN`, `CJK`, `CYRILLIC`."""
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(text) if letter.isalpha()}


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
