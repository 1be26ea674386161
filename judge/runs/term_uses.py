"""Where a document has each term, how often it is rendered as approved, and which entry an error is about.

It needs only what a run folder keeps. Lemmas are simplemma's, so that a folder opens on any machine.
"""

import hashlib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter

from rapidfuzz import fuzz

from judge.assessments import Assessment
from judge.documents import Document, Segment, Span, Term, Window, overlap
from judge.grouping import grouped
from judge.mqm import MqmError
from judge.passages import Passages
from judge.rules.renderings import PhraseSearch
from judge.segments import segments_in
from judge.version import __version__
from judge.windows.lemmas import lemmatizer
from judge.windows.structure import structures
from judge.windows.term_matching import (
    Occurrence,
    TermMatcher,
    as_one,
    outermost,
    spaced,
    starting_in,
    terms_of,
    without_ending,
)
from judge.windows.words import WORD, fold, size, squeeze

TermCounts = MutableMapping[str, list[int]]
"""The results of `_approved`, by a digest of all that decides them."""

_LEMMAS = "simplemma"
_LEAST_LIKENESS = 60
"""Out of 100, between a marked span and a name of the term."""
_LEAST_PART = 12
"""In English letters. An explanation can have a shorter part of a name by chance, such as "Hong Kong"."""
_CACHED_SOURCES = 256
_CACHED_NAMES = 2**14
_squeezed = lru_cache(_CACHED_NAMES)(squeeze)


@dataclass(frozen=True, slots=True)
class TermUse:
    """A term's places in the source of one stretch, and how many of them its translation has as approved."""

    term: Term
    places: tuple[Span, ...]
    approved: int

    @property
    def is_missed(self) -> bool:
        return self.approved < len(self.places)


def _uses(occurrences: Sequence[Occurrence], translation: str, language: str, counts: TermCounts) -> list[TermUse]:
    by_term = grouped(occurrences, lambda each: each.term)
    if not by_term:
        return []
    # A rendering that is part of a longer one, as in a compound, is first the longer one's.
    terms = sorted(by_term, key=lambda each: -min(map(len, each.approved), default=0))
    wanted = [(term, len(by_term[term])) for term in terms]
    key = hashlib.blake2s(ascii((__version__, language, translation, wanted)).encode(), digest_size=12).hexdigest()
    known = counts.get(key, [])
    counts[key] = known if len(known) == len(terms) else _approved(wanted, translation, language)
    found = zip(terms, counts[key], strict=True)
    return [TermUse(term, tuple(each.span for each in by_term[term]), approved) for term, approved in found]


def _approved(wanted: Sequence[tuple[Term, int]], translation: str, language: str) -> list[int]:
    """How many of each term's occurrences are. An entry that only forbids is followed unless it has what it forbids."""
    renderings = [text for term, _ in wanted for text in term.approved or (*term.forbidden, *term.deprecated)]
    times = PhraseSearch(language, _LEMMAS).times(translation, renderings)
    counts = []
    taken: list[tuple[list[str], int]] = []
    for term, occurrences in wanted:
        if not term.approved:
            approved = occurrences - _times_of_any((*term.forbidden, *term.deprecated), times)
        elif approved := _times_of_any(term.approved, times):
            own = list(map(_squeezed, term.approved))
            approved -= sum(count for longer, count in taken if _each_holds_one_of(longer, own))
            taken.append((own, max(0, min(occurrences, approved))))
        counts.append(max(0, min(occurrences, approved)))
    return counts


def _each_holds_one_of(longer: Sequence[str], shorter: Sequence[str]) -> bool:
    return all(any(map(text.__contains__, shorter)) for text in longer)


def _times_of_any(renderings: Sequence[str], times: Mapping[str, int]) -> int:
    """One that holds another would count the same words again."""
    distinct = {_squeezed(text): times[text] for text in renderings}
    shortest = [text for text in distinct if not _each_holds_one_of([text], list(distinct.keys() - {text}))]
    return max(sum(distinct[text] for text in shortest), *distinct.values(), 0)


def with_reference_terms(documents: Sequence[Document]) -> list[Document]:
    """A run folder keeps no reference, so what it does with each term is noted while it is at hand."""
    counts: dict[object, tuple[tuple[str, int, int], ...]] = {}
    noted = []
    for document in documents:
        key = document.source, document.reference, document.glossary
        if document.reference and key not in counts:
            uses = _uses(terms_of(document), document.reference, document.target_lang, {})
            counts[key] = tuple((use.term.source, len(use.places), use.approved) for use in uses)
        noted.append(replace(document, reference_terms=counts[key]) if counts.get(key) else document)
    return noted


@lru_cache(_CACHED_SOURCES)
def _occurrences(source: str, terms: tuple[str, ...], language: str) -> tuple[Occurrence, ...]:
    return outermost(TermMatcher(list(map(Term, terms)), lemmatizer(_LEMMAS, language)).find(source))


class DocumentTerms:
    """Judges that have the same windows can share it."""

    def __init__(self, assessment: Assessment, counts: TermCounts) -> None:
        self._counts = counts
        self._assessment = assessment
        self._document = document = assessment.document
        windows = [each.window for each in assessment.judgements]
        terms = tuple({term.source: None for window in windows for term in window.terms})
        found = _occurrences(structures(document)[0].words, terms, document.source_lang) if terms else ()
        self.by_window = [self._uses_in(window, starting_in(found, window.source)) for window in windows]

    def _uses_in(self, window: Window, found: Sequence[Occurrence]) -> list[TermUse]:
        """With the entries as this window was shown them, and in each segment its own."""
        shown = {term.source: term for term in window.terms} if found else {}
        parts: Sequence[Segment | Window] = segments_in(self._document, window) or [window]
        uses = []
        for part in parts if shown else ():
            entries = shown | {term.source: term for term in part.terms}
            own = (
                (each.span, [entries[term.source] for term in each.terms if term.source in entries])
                for each in starting_in(found, part.source)
            )
            occurrences = [Occurrence(span, (as_one(terms),)) for span, terms in own if terms]
            uses += _uses(occurrences, self._document.texts_of(part)[1], self._document.target_lang, self._counts)
        return uses

    def terms_of(self, errors: Sequence[MqmError], window: Window) -> list[str | None]:
        """The entry that each is about. None for an error of another category, or one that fits no entry."""
        # In prose, the alignment can have given an error's source to the next window.
        reach = 0 if self._document.segments else 1
        around = self.by_window[max(0, window.index - reach) : window.index + reach + 1]
        near = [*self.by_window[window.index], *chain.from_iterable(around)]
        named = [_likeliest(error, near) if error.category == "terminology" else None for error in errors]
        return [term or self._only_term_at(error, window, named) for error, term in zip(errors, named, strict=True)]

    def _only_term_at(self, error: MqmError, window: Window, claimed: Sequence[str | None]) -> str | None:
        """For an error that says nothing of its term: that of its sentence, if it has one, missed and unclaimed."""
        if error.category != "terminology" or not self.by_window[window.index]:
            return None
        source = self._passages.extent(self._passages.under_error(error, window)).source
        here = [use for use in self.by_window[window.index] if any(overlap(place, source) for place in use.places)]
        fits = len(here) == 1 and here[0].is_missed and here[0].term.source not in claimed
        return here[0].term.source if fits else None

    @cached_property
    def _passages(self) -> Passages:
        return self._assessment.passages()


def _likeliest(error: MqmError, uses: Sequence[TermUse]) -> str | None:
    span, said = squeeze(error.span), spaced(WORD.findall(fold(f"{error.explanation} {error.suggestion or ''}")))

    def evidence(use: TermUse) -> tuple[bool, float, float]:
        """That it is at the term's place, the size of the most that it quotes of it, and how like it its span is."""
        is_at_it = any(error.source_place and overlap(error.source_place, place) for place in use.places)
        names = use.term.source, *use.term.approved, *use.term.forbidden, *use.term.deprecated
        likeness = max(fuzz.ratio(span, _squeezed(name), score_cutoff=_LEAST_LIKENESS) for name in names)
        # A name that is no entry can hold a term which is right.
        quoted = [each for name in names for each in _quoted_sizes(name, said)] if use.is_missed or likeness else []
        return is_at_it, max(quoted, default=0), likeness

    best, term = max(((evidence(use), use.term.source) for use in uses), key=itemgetter(0), default=((), None))
    return term if any(best) else None


def _quoted_sizes(name: str, said: str) -> Iterator[float]:
    """Of the name, if that is said, and of the longer runs of its words that are."""
    words = _words(name)
    whole = (words, _words(without_ending(name)))
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            if (part := spaced(words[start:end])) not in said:
                break
            if words[start:end] in whole or size(part) >= _LEAST_PART:
                yield size(part)


@lru_cache(_CACHED_NAMES)
def _words(name: str) -> list[str]:
    return WORD.findall(fold(name))
