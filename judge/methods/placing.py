"""Decide which side of a window an error quotes, and where."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from judge.documents import Document, Span, Window
from judge.methods.locating import as_meant, as_quoted, as_whole_words
from judge.windows.words import size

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
