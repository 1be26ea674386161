"""Find the words that an error quotes in the two texts of its window."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from judge.documents import Document, Link, Span, overlap, shifted
from judge.methods.near_quotes import changes_meaning
from judge.methods.quotes import as_meant, as_quoted, as_whole_words
from judge.methods.reported_errors import QuotedError
from judge.windows.words import size

NOT_IN_WINDOW = "its span is not in the window"
MISQUOTED = "its span differs from the text in a number or a negation"

_SHORTEST_TELLING_QUOTE = 10
"""In English letters. A shorter run of the source, such as a number or `in`, can be the target language too."""

_REACH = 20_000
"""Characters on each side of a window, which is about the source that its prompt shows."""

_Search = Callable[[str, str], list[Span]]


@dataclass(frozen=True, slots=True)
class Placement:
    """Offsets into the whole texts."""

    target: Span | None = None
    source: Span | None = None
    doubt: str | None = None


@dataclass(frozen=True, slots=True)
class _Side:
    """A stretch of the source or the translation, and the types of the errors that have taken places in it."""

    whole_text: str
    language: str
    extent: Span
    taken: dict[Span, Counter[str]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.whole_text[slice(*self.extent)]

    def places(self, words: str, search: _Search) -> list[Span]:
        # A stray space is an error too, so the quote is trimmed only if it cannot be found as it is.
        found = search(words if words in self.text else words.strip(), self.text)
        return [shifted(place, self.extent[0]) for place in found]

    def find(self, words: str, search: _Search, quote: QuotedError) -> Span | None:
        """The occurrence that the quote names, unless the same error has it, or else the place taken least."""
        places = self.places(words, search)
        if not places:
            return None
        named = places[quote.occurrence - 1] if quote.occurrence and quote.occurrence <= len(places) else None
        if named and quote.type not in self.taken.get(named, ()):
            return self.take(named, quote)
        return self.take(min(places, key=lambda place: self.taken.get(place, Counter()).total()), quote)

    def take(self, place: Span, quote: QuotedError) -> Span:
        self.taken.setdefault(place, Counter())[quote.type] += 1
        return place

    def doubt_of_close_match(self, words: str, place: Span) -> str | None:
        return MISQUOTED if changes_meaning(words, self.whole_text, place, self.language) else None


@dataclass(frozen=True, slots=True)
class Placer:
    """Places the errors of one window in their order, as a repeated quote takes the next place that is free."""

    target: _Side
    source: _Side

    @classmethod
    def of(cls, document: Document, window: Link) -> "Placer":
        target = _Side(document.translation, document.target_lang, window.target)
        return cls(target, _Side(document.source, document.source_lang, window.source))

    def within(self, part: Link) -> "Placer":
        """It shares what has been taken."""
        return Placer(replace(self.target, extent=part.target), replace(self.source, extent=part.source))

    def holds(self, quote: QuotedError) -> bool:
        """Whether the words that decide the error's place stand here."""
        if quote.is_omission:
            words = quote.span.strip() or next(iter(quote.source_words), "")
            return bool(self.source.places(words, as_whole_words))
        return bool(self.target.places(quote.span, as_quoted) or self.target.places(quote.span, as_meant))

    def place(self, quote: QuotedError) -> Placement:
        return self._of_omission(quote) if quote.is_omission else self._of_fault(quote)

    def _of_fault(self, quote: QuotedError) -> Placement:
        """The translation comes before the source, and a true quote of either before a close match."""
        if place := self.target.find(quote.span, as_quoted, quote):
            return Placement(target=place)
        if not quote.span.strip():
            return self._in_source(quote.source_words, quote)
        if place := self.source.find(quote.span, as_whole_words, quote):
            return Placement(source=place)
        if place := self.target.find(quote.span, as_meant, quote):
            return Placement(target=place, doubt=self.target.doubt_of_close_match(quote.span, place))
        if place := self.source.find(quote.span, as_meant, quote):
            return Placement(source=place, doubt=self.source.doubt_of_close_match(quote.span, place))
        return Placement(doubt=NOT_IN_WINDOW)

    def _of_omission(self, quote: QuotedError) -> Placement:
        """Its span is the source's words, or the words beside the hole, or the missing words in the target language.

        What is like the missing words, or stands in several places, says nothing of where the hole is.
        """
        span = quote.span.strip()
        if not span:
            return self._in_source(quote.source_words, quote)
        if place := self.source.find(span, as_whole_words, quote):
            return Placement(source=place)
        beside_the_hole = [] if quote.source_span else self.target.places(span, as_whole_words)
        if not beside_the_hole:
            as_source = self._in_source([span], quote)
            if as_source.source:
                return as_source
            if quote.source_span or self._is_in_the_sources_script(span):
                return Placement(doubt=NOT_IN_WINDOW)
        missing = self._in_source(quote.source_words, quote)
        return replace(missing, target=beside_the_hole[0]) if len(beside_the_hole) == 1 else missing

    def _in_source(self, candidates: list[str], quote: QuotedError) -> Placement:
        """A true quote of the window comes first, then one of the source around it, and a close match last."""
        for words in candidates:
            if place := self.source.find(words, as_whole_words, quote):
                return Placement(source=place)
        for words in candidates:
            if place := self._nearest_in_the_source_around(words):
                return Placement(source=place, doubt=None if overlap(place, self.source.extent) else NOT_IN_WINDOW)
        for words in candidates:
            if place := self.source.find(words, as_meant, quote):
                return Placement(source=place, doubt=self.source.doubt_of_close_match(words, place))
        return Placement()

    def _nearest_in_the_source_around(self, words: str) -> Span | None:
        if size(words) < _SHORTEST_TELLING_QUOTE:
            return None
        start, end = self.source.extent
        places = replace(self.source, extent=(max(0, start - _REACH), end + _REACH)).places(words, as_whole_words)
        return min(places, key=lambda place: max(start - place[1], place[0] - end), default=None)

    def _is_in_the_sources_script(self, words: str) -> bool:
        """One that the translation lacks."""
        scripts, target_scripts = _scripts(words), _scripts(self.target.text)
        return bool(scripts and target_scripts) and scripts <= _scripts(self.source.text) - target_scripts


def _scripts(text: str) -> set[str]:
    """A letter's name starts with its script: `LATIN`, `CJK`, `CYRILLIC`."""
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(text) if letter.isalpha()}
